"""Finding the table in a grid: titles above it, its header, notes and totals below it."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from dtutils.files.reading.grid import Grid
from dtutils.tables.dates import looks_like_date
from dtutils.tables.numbers import looks_numeric
from dtutils.tables.texts import BLANKS

SAMPLE_ROWS = 200
MAX_MARGIN_ROWS = 30
TOTAL = re.compile(
    r"(?i)((grand |sub)?totals?|sum|average|mean|总[分和]|汇总|平均[值分数]?|均值"
    r"|[合总小共]\s*计\s*([(（]共?\d+\w[)）])?)[:：]?"  # 合  计（10人）
)
SIGNATURE = re.compile(r"(制表|填表|填报|审核|复核|负责)人?[:：]")
RULE = re.compile(r":?[-=]{3,}:?|")


def find_table(
    grid: Grid,
    *,
    header: bool | None,
    find_title: bool,
    find_footer: bool,
    seldom_has_header: bool,
    expected_names: set[str],
    doubts: list[str],
) -> tuple[list[str], Grid]:
    """The column names and the rows under them. ``header=None`` means guess if there is one."""
    grid = grid[(grid.cells != "").any(axis=1)]
    if not len(grid):
        raise ValueError("It has no rows.")
    if find_title:
        grid = _drop_title(grid, doubts)
    if len(grid) > 1 and all(RULE.fullmatch(cell) for cell in grid.cells[1]):
        grid = grid[np.arange(len(grid)) != 1]  # the header's underline
    if find_footer:
        grid = _drop_footer(grid, doubts)
    _check_widths(grid)
    used = (grid.cells != "").any(axis=0)
    grid = Grid(grid.cells[:, used], grid.lines, grid.widths)
    if used.sum() == 1 and (np.diff(grid.lines[1:]) > 1).any():
        doubts.append("Empty lines in its one column were skipped. Write NA for a blank value.")
    if header is None and expected_names & set(grid.cells[0]):
        header = True
    if header is None and expected_names and all(n.startswith("column_") for n in expected_names):
        header = False
    if not (_has_header(grid, seldom_has_header, doubts) if header is None else header):
        return [f"column_{number + 1}" for number in range(used.sum())], grid
    if len(grid) == 1:
        raise ValueError("It has a header but no rows. If that line is data, pass header=None.")
    return _name_columns(list(grid.cells[0]), doubts), _drop_repeated_headers(grid, doubts)


def _is_value(cell: str) -> bool:
    return looks_numeric(cell) or looks_like_date(cell)


def _drop_title(grid: Grid, doubts: list[str]) -> Grid:
    filled = grid.cells[:SAMPLE_ROWS] != ""
    counts = filled.sum(axis=1)
    fullest = counts.max()
    usual_width = Counter(grid.widths[:SAMPLE_ROWS][::-1].tolist()).most_common(1)[0][0]
    first_column = filled.any(axis=0).argmax()
    start = 0
    while start < min(MAX_MARGIN_ROWS, len(grid) - 2):
        row = grid.cells[start]
        # ",x" is a header with its first name missing, as pandas writes an index.
        lone = counts[start] == 1 < fullest and (fullest > 2 or filled[start, first_column])
        sparse = counts[start] <= fullest / 2 and fullest > 2
        narrow = grid.widths[start] < usual_width and counts[start] < fullest
        # "# of rooms" may begin a header.
        comment = re.match(r"#\s", row[0]) and (
            grid.widths[start] != usual_width
            or grid.cells[start + 1, 0].startswith("#")
            or _is_clear_header(grid, start + 1)
        )
        if not (lone or sparse or narrow or comment):
            break
        start += 1
    doubtful = [
        row for row in range(start) if counts[row] > 1 and not grid.cells[row, 0].startswith("#")
    ]
    if start and any(_is_value(cell) for cell in grid.cells[start]):
        # No header follows, so the last of these rows may be one, or they may be gappy data.
        if doubtful:
            return grid[doubtful[-1] :] if _is_wordy(grid, doubtful[-1]) else grid
        doubtful = [start - 1]
    elif start and grid.lines[start] == grid.lines[start - 1] + 1:
        doubtful = doubtful if _is_clear_header(grid, start) else [start - 1]
    if doubtful:
        doubts.append(
            f"Line {grid.quote(doubtful[-1])} was skipped as a title, and the table taken to "
            f"start on line {grid.lines[start]}. Pass skiprows= to say where it starts."
        )
    return grid[start:]


def _is_clear_header(grid: Grid, row: int) -> bool:
    """Whether a row is words above numbers, or above columns of a few other words repeated."""
    names, columns = grid.cells[row], grid.cells[row + 1 : row + SAMPLE_ROWS].T
    if any(map(_is_value, names)):
        return False
    if any(_is_value(cell) for column in columns for cell in column[:5]):
        return True
    pairs = [(name, set(column)) for name, column in zip(names, columns, strict=True) if name]
    repeats = any(len(values) <= columns.shape[1] / 2 for _, values in pairs)
    return repeats and not any(name in values for name, values in pairs)


def _is_wordy(grid: Grid, row: int) -> bool:
    """Whether a row could be a header, with nothing above it worth keeping."""
    return row == 0 or (
        not any(map(_is_value, grid.cells[row]))
        and bool(((grid.cells[:row] != "").sum(axis=1) == 1).all())
    )


def _drop_footer(grid: Grid, doubts: list[str]) -> Grid:
    end = len(grid)
    while end > max(2, len(grid) - MAX_MARGIN_ROWS) and _is_footer(grid, end - 1):
        end -= 1
    if end < len(grid):
        doubts.append(
            f"The table was taken to end before line {grid.quote(end)}, which looks like a note "
            "or a total. Pass skipfooter= to say how many lines to drop (0 for none)."
        )
    return grid[:end]


def _is_footer(grid: Grid, row: int) -> bool:
    width = np.count_nonzero(grid.cells[0] != "")
    columns = np.flatnonzero(grid.cells[row] != "")
    first, *rest = grid.cells[row, columns]
    if width < 2 or _is_value(first) or first in BLANKS:
        return False
    if first in grid.cells[:row, columns[0]]:
        return False  # one of the column's own categories
    if TOTAL.fullmatch(first) and all(looks_numeric(c) or c in {*BLANKS, first} for c in rest):
        return True
    if SIGNATURE.match(first) and not SIGNATURE.match(grid.cells[1, columns[0]]):
        return True
    is_short = grid.widths[row] < width
    follows_gap = grid.lines[row] - grid.lines[row - 1] > 1
    if rest:
        return bool(is_short and (follows_gap or first.startswith("#")))
    return bool(is_short or follows_gap or width > 2)


def _check_widths(grid: Grid) -> None:
    """A row with a cell too few or too many would put values under the wrong names."""
    needed = np.flatnonzero(grid.cells[0] != "")[-1] + 1
    allowed = grid.widths[0]
    ragged = (grid.widths < needed) | (grid.cells[:, allowed:] != "").any(axis=1)
    # A separator at the end of every line must not hide the one line that has a cell too many.
    ragged |= (grid.widths > allowed) & (grid.cells[:, needed:] != "").any(axis=1)
    if ragged.any():
        row = int(ragged.argmax())
        raise ValueError(
            f"Line {grid.quote(row)} has {grid.widths[row]} cell(s), but line {grid.quote(0)} has "
            f"{allowed}. Give every row the same number, and put quotation marks round any cell "
            "that holds the separator; or pass sep=, skiprows= or skipfooter=."
        )


def _has_header(grid: Grid, seldom: bool, doubts: list[str]) -> bool:
    first, below = grid.cells[0], grid.cells[1:SAMPLE_ROWS]
    value_columns, repeated = [], 0
    for cell, column in zip(first, below.T, strict=True):
        known = [value for value in column if value not in BLANKS]
        if known and cell not in BLANKS and sum(map(_is_value, known)) > len(known) / 2:
            value_columns.append(cell)
        repeated += cell in known
    if any(not _is_value(cell) for cell in value_columns):
        return True  # a word above numbers
    if seldom and (value_columns or repeated):
        return False
    if not value_columns and repeated < len(first) / 2 and not seldom:
        if repeated:
            doubts.append(
                f"Line {grid.quote(0)} was taken as the header, though its words also occur "
                "below. Pass header=0 if it is one, or header=None if it is data."
            )
        return True
    # Years, or pandas' 0, 1, 2, ...
    counts_up = len(value_columns) > 1 and all(
        a.isdecimal() and b.isdecimal() and int(a) + 1 == int(b) for a, b in pairwise(value_columns)
    )
    taken = "the header" if counts_up else "data, and the columns named column_1, column_2, ..."
    doubts.append(
        f"Line {grid.quote(0)} could be a header or data; it was taken as {taken}. Pass header=0 "
        "if it is a header, or header=None if it is data."
    )
    return counts_up


def _name_columns(header: list[str], doubts: list[str]) -> list[str]:
    taken = set(header)
    names: dict[str, None] = {}
    changes = []
    for position, given in enumerate(header, start=1):
        name = given
        if not given or given in names:
            stem, number = (given, 2) if given else ("column", position)
            while (name := f"{stem}_{number}") in taken:
                number += 1
            taken.add(name)
            changes.append(name)
        names[name] = None
    if changes:
        doubts.append(
            f"Columns with a missing or repeated name were named {changes[:10]}. Name them in the "
            "file; drop any that only numbers the rows."
        )
    return list(names)


def _drop_repeated_headers(grid: Grid, doubts: list[str]) -> Grid:
    body = grid[1:]
    repeats = (body.cells == grid.cells[0]).all(axis=1)
    # Only a column of numbers proves that the repeat is no ordinary row.
    if not repeats.any() or not any(map(_is_value, body.cells[repeats.argmin()])):
        return body
    if any(map(_is_value, grid.cells[0])):
        return body
    doubts.append(f"Line {body.lines[repeats][0]} repeats the header; such lines were dropped.")
    return body[~repeats]
