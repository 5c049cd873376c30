"""Saving and loading models as JSON, in the format that docs/saving.md sets out.

``files`` turns a file into a document (plain dicts and lists) and back. ``pipelines``, ``models``
and ``trees`` turn a document into a model, trusting nothing in it; ``values`` and ``fields`` handle
the pieces. ``refusals`` says what to do with a model that no file can hold.
"""

from dtutils.files.saving.files import load, save

__all__ = ["load", "save"]
