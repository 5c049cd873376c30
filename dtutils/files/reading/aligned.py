"""Tables whose columns are set apart by spaces, where a space may also be part of a cell."""

import re
import unicodedata

import numpy as np

from dtutils.files.reading.grid import check_shape
from dtutils.tables.numbers import looks_numeric

Rows = list[list[str]]

MAX_TITLE_LINES = 5
FILLER = "\x00"


def split_aligned(lines: list[str], doubts: list[str], *, insist: bool) -> Rows | None:
    """One list of cells for each line, or None if spaces do not make a table of them."""
    lines = [line.replace("\u3000", "  ").expandtabs().rstrip() for line in lines]
    filled = [number for number, line in enumerate(lines) if line]
    for n_titles in range(min(MAX_TITLE_LINES + 1, max(len(filled) - 1, 1))):
        start = filled[n_titles]
        notes: list[str] = []
        rows = _split([lines[number] for number in filled[n_titles:]], notes)
        if rows is None:
            continue
        # One heading above "2024-01-02 10:30" or "Li Ming" is one column, not a title.
        if n_titles and not insist and not _is_header_over_numbers(rows) and lines[start - 1]:
            continue
        if not insist:
            doubts.extend(notes)
        by_line = dict(zip(filled[n_titles:], rows, strict=True))
        return [by_line.get(number, [line]) for number, line in enumerate(lines)]
    return [split_words(line) for line in lines] if insist else None


def _split(lines: list[str], doubts: list[str]) -> Rows | None:
    unsure = r"Spaces were taken to separate the columns: check them. Pass sep=' ' if they are "
    unsure += r"right, or sep='\n' for one column; or else save the table with commas."
    by_gaps = _if_even([[_unquote(cell) for cell in re.split(" {2,}", s.strip())] for s in lines])
    by_words = _if_even([split_words(line) for line in lines])
    if by_gaps and by_words and by_gaps != by_words:
        doubts.append(unsure)
        return max(by_gaps, by_words, key=_count_numbers)
    if by_gaps:
        return by_gaps
    if by_words:
        if len(by_words[0]) <= 3 and not _count_numbers(by_words):
            doubts.append(unsure)
        return by_words
    # Empty cells, or spaces inside cells: only position can tell the columns apart.
    if not any("  " in line for line in lines):
        return None
    for candidate in ([_as_displayed(line) for line in lines], lines):
        if rows := _by_position(candidate, min_gap=2):
            return rows
    for candidate in ([_as_displayed(line) for line in lines], lines):
        if rows := _by_position(candidate, min_gap=1):
            doubts.append(unsure)
            return rows
    return None


def split_words(line: str) -> list[str]:
    return [_unquote(word) for word in re.findall(r'"(?:[^"]|"")*"(?!\S)|[^ ]+', line)]


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', cell) else cell


def _if_even(rows: Rows) -> Rows | None:
    return rows if len(rows[0]) > 1 and all(len(row) == len(rows[0]) for row in rows) else None


def _count_numbers(rows: Rows) -> int:
    return sum(looks_numeric(cell) for row in rows[:20] for cell in row)


def _is_header_over_numbers(rows: Rows) -> bool:
    return not _count_numbers(rows[:1]) and _count_numbers(rows) > 0


def _as_displayed(line: str) -> str:
    """Pad Chinese characters to the two places they take on screen."""
    if line.isascii():
        return line
    return "".join(c + FILLER * (unicodedata.east_asian_width(c) in "WF") for c in line)


def _by_position(lines: list[str], min_gap: int) -> Rows | None:
    """Cut wherever every line has at least ``min_gap`` spaces."""
    width = max(map(len, lines))
    check_shape(len(lines), width // 10)
    inked = np.zeros(width, dtype=bool)
    for line in lines:
        inked[: len(line)] |= np.frombuffer(line.encode("utf-32-le"), dtype="<u4") != ord(" ")
    outline = "".join("x" if ink else " " for ink in inked)
    spans = [match.span() for match in re.finditer(f"x+(?: {{0,{min_gap - 1}}}x+)*", outline)]
    rows = [[line[a:b].replace(FILLER, "").strip() for a, b in spans] for line in lines]
    merged_columns = any("  " in cell for row in rows for cell in row)
    if len(spans) < 2 or merged_columns or not all(rows[0][1:]):
        return None
    return [[_unquote(cell) for cell in row] for row in rows]
