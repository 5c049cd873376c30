"""Reading a table from a file.

bytes (``source``) -> text (``encodings``) -> a grid of cells (``delimited``, ``aligned``,
``excel`` or ``dialects``) -> header and body (``layout``) -> typed columns (``values``, ``like``).

Each stage that has to guess adds a sentence to a list of ``doubts``, which become warnings.
"""

from dtutils.files.reading.reader import read_table

__all__ = ["read_table"]
