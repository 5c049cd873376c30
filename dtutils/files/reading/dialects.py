"""The files of Weka, Orange, C4.5 and R, in which the textbooks' tables are passed round."""

import re
from typing import Any

import arff
import numpy as np

from dtutils.files.reading.grid import Grid, make_grid
from dtutils.tables.cells import cell_text

C45_SUFFIXES = (".data", ".test")
# liac-arff knows no dates, and would cut the fraction off a value that is declared an integer.
ARFF_OWN_READING = re.compile(
    r"""(?i)^(@attribute +(?:'.*?'|".*?"|\S+) +)(?:date\b|integer\b|real *\[).*"""
)
ORANGE_DTYPES = {"d": "category", "discrete": "category", "s": str, "string": str, "text": str}
ORANGE_KINDS = {*ORANGE_DTYPES, "c", "continuous", "t", "time"}
ORANGE_ROLES = {"class", "meta", "ignore", "weight"}


def is_arff(text: str) -> bool:
    first = re.search(r"(?m)^[ \t]*([^%\s].*)", text)
    return first is not None and first[1].lower().startswith("@relation")


def read_arff(text: str) -> tuple[list[str], Grid, dict[str, Any]]:
    """The names, the rows, and the dtypes that the file declares."""
    lines = [line.replace("\t", " ").strip() for line in text.split("\n")]
    try:
        content = arff.load(ARFF_OWN_READING.sub(r"\1string", line) for line in lines)
    except arff.ArffException as error:
        raise ValueError(
            f"Line {error.line} ({lines[error.line - 1][:50]!r}) is not valid ARFF. Check that "
            "each row has a declared value for every attribute, in quotes if it holds a space."
        ) from error
    except ValueError as error:
        raise ValueError(f"It is not valid ARFF: {error}.") from error
    if not content["data"]:
        raise ValueError("It has no rows.")
    rows = [["" if value is None else cell_text(value) for value in row] for row in content["data"]]
    numbers = [n for n, line in enumerate(lines, start=1) if line and not line.startswith("%")]
    attributes = dict(content["attributes"])
    nominal = {name: "category" for name, kind in attributes.items() if isinstance(kind, list)}
    return list(attributes), make_grid(rows, numbers[-len(rows) :]), nominal


def without_orange_header(grid: Grid) -> tuple[Grid, dict[str, Any]]:
    """Drop the rows of kinds and of roles under the names, and give the dtypes they declare."""
    if len(grid) < 4:
        return grid, {}
    names, kinds, roles = grid.cells[:3]
    words = {word for role in roles for word in role.split() if "=" not in word}
    are_roles = words <= ORANGE_ROLES | set("cmiw") and (words & ORANGE_ROLES or "" in roles)
    are_kinds = all(kind in ORANGE_KINDS or " " in kind or not kind for kind in kinds)
    if not (are_roles and are_kinds and (words & ORANGE_ROLES or ORANGE_KINDS & set(kinds))):
        return grid, {}
    dtypes = {
        name: ORANGE_DTYPES.get(kind, "category")  # a kind with spaces lists the values
        for name, kind in zip(names, kinds, strict=True)
        if name and (kind in ORANGE_DTYPES or " " in kind)
    }
    return grid[~np.isin(np.arange(len(grid)), (1, 2))], dtypes


def is_c45(text: str, suffix: str) -> bool:
    """Whether a file is comma-separated, and called .data or opened by a comment after a bar."""
    lines = [line for line in text[:100_000].split("\n") if line.strip()]
    rows = [row for line in lines if (row := line.partition("|")[0].strip())]
    has_commas = sum("," in row and not re.search("[;\t]", row) for row in rows) > len(rows) / 2
    return has_commas and (suffix in C45_SUFFIXES or text.startswith("|"))


def without_c45_marks(text: str) -> str:
    """Drop comments, and the full stop that may end a row."""
    return "\n".join(line.partition("|")[0].rstrip().removesuffix(".") for line in text.split("\n"))


def has_row_names(rows: list[list[str]], lines: list[str], sep: str) -> bool:
    """Whether the header lacks a cell for the names of the rows, as R's write.table leaves it."""
    header, body = rows[0], [row for row in rows[1:] if row]
    if not any(row[-1] for row in body) or any(len(row) != len(header) + 1 for row in body):
        return False
    firsts = [row[0] for row in body]
    if lines[0].startswith('"') and lines[1].startswith('"'):
        # A header under a title has quotation marks round every cell, and no number at its start.
        is_data = firsts[0].isdecimal() or lines[1].count('"') < 2 * len(body[0])
        return is_data and len(set(firsts)) == len(firsts)
    counts_up = firsts == [str(number + 1) for number in range(len(firsts))]
    return counts_up and len(header) > 1 and sep != ","  # there, it may be a decimal comma
