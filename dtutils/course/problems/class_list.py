"""The names on a class list."""

import warnings
from collections.abc import Sequence
from functools import partial
from itertools import chain, count
from pathlib import Path

from dtutils.files.reading import read_table
from dtutils.language import listed, tr

HEADINGS = ("name", "names", "full name", "student name", "student", "姓名", "学生姓名", "名字")


def read_names(path: Path, columns: Sequence[str] = ()) -> list[str]:
    """A name a line, or the cells under a heading. Several `columns` are joined by spaces."""
    rows = _cells(path)
    for wanted in [columns] if columns else [[heading] for heading in HEADINGS]:
        for line, row in enumerate(rows):
            headings = [_plain(cell) for cell in row]
            if all(_plain(name) in headings for name in wanted):
                places = [headings.index(_plain(name)) for name in wanted]
                return _distinct([" ".join(row[k] for k in places) for row in rows[line + 1 :]])
    if columns or len(rows[0]) > 1:
        raise ValueError(
            tr(
                "Say which column of {file} holds the names, with --column HEADING. "
                "Its first row has: {headings}. A .txt file is read as one name a line.",
                file=path.name,
                headings=listed(rows[0]),
            )
        )
    return _distinct([name for (name,) in rows])


def _cells(path: Path) -> list[list[str]]:
    """All as text: 007 is a student's number, and Nan is a name."""
    suffix = path.suffix.lower()
    # Excel saves one column with no commas, and the space in "Li Na" separates nothing.
    is_one_column = suffix == ".csv" and not set(path.read_bytes()) & set(b",;\t")
    sep = "\n" if suffix == ".txt" or is_one_column else None
    read = partial(read_table, path, sep=sep, header=None, na_values=[])
    with warnings.catch_warnings(action="ignore"):  # of guesses that the second reading undoes
        as_text = dict.fromkeys(read().columns, str)
    return read(dtype=as_text).fillna("").to_numpy().tolist()


def _plain(heading: str) -> str:
    return "".join(heading.split()).casefold()


def _distinct(cells: list[str]) -> list[str]:
    """The second 张伟 becomes "张伟 (2)", and gets problems of their own."""
    names: dict[str, None] = {}
    for name in filter(None, (" ".join(cell.split()) for cell in cells)):
        numbered = chain([name], (f"{name} ({k})" for k in count(2)))
        names[next(each for each in numbered if each not in names)] = None
    return list(names)
