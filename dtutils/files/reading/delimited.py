"""Text to cells: find the separator, and cut along it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from dtutils.files.reading.aligned import split_aligned, split_words
from dtutils.files.reading.dialects import has_row_names
from dtutils.files.reading.grid import Grid, check_shape, make_grid

# Rarest in ordinary text first, since that one wins a tie.
SEPARATORS = ("\t", ";", "|", ",", "，", "；")
SPACES = " "
ONE_COLUMN = "\n"
# Decoding has refused any text that holds this control character, so it is free for our use.
UNUSED = "\x1f"
SAMPLE_ROWS = 200
MAY_BE_SEVERAL_CELLS = re.compile(r'[,;\t|，]|\S  +\S|" +"| [-\d.]+ .*\d| \d+\.\d+ ')


class Fit(NamedTuple):
    """How well a separator cuts the first rows into a table."""

    sep: str
    share: float  # of rows that have the usual number of cells
    from_first_row: bool

    @property
    def score(self) -> float:
        # A header seldom holds a separator by accident, as lists and decimal commas below it do.
        return self.share + 0.2 * self.from_first_row


def read_delimited(
    text: str, sep: str | None, skiprows: int, skipfooter: int, doubts: list[str]
) -> tuple[Grid, str]:
    """The cells of a text file, and the separator between them."""
    lines = text.rstrip("\n").split("\n")
    if hint := re.fullmatch(r'"?sep=(.)"?[,;\t ]*', lines[0], flags=re.IGNORECASE):
        sep, skiprows = sep or hint[1], max(skiprows, 1)
    lines = lines[skiprows : max(len(lines) - skipfooter, 0)]
    if not any(line.strip("".join(SEPARATORS) + SPACES) for line in lines):
        raise ValueError("It has no rows.")
    text = "\n".join(lines) + "\n"
    if re.fullmatch(r'"[^"]*"( "[^"]*")+', lines[0]):  # R's header, whatever its cells hold
        sep = sep or SPACES
    sep = sep or _guess_separator(text, doubts)
    if sep is None or sep == SPACES:
        if rows := _split_at_spaces(lines, doubts, insist=sep == SPACES):
            return make_grid(rows, range(skiprows + 1, skiprows + len(rows) + 1)), SPACES
        if any(MAY_BE_SEVERAL_CELLS.search(line) for line in lines[:SAMPLE_ROWS]):
            doubts.append(
                "No separator cuts the lines evenly, so they were read as one column. Pass sep= "
                r"to name the separator, or sep='\n' if one column is right."
            )
        sep = ONE_COLUMN
    rows, numbers = _cut(text, UNUSED if sep == ONE_COLUMN else sep, skiprows, doubts)
    if has_row_names(rows, lines, sep):
        rows[0].insert(0, "")
    return make_grid(rows, numbers), sep


def _split_at_spaces(lines: list[str], doubts: list[str], insist: bool) -> list[list[str]] | None:
    if has_row_names([split_words(line) for line in lines[:SAMPLE_ROWS]], lines, SPACES):
        return [["", *split_words(lines[0])], *map(split_words, lines[1:])]
    return split_aligned(lines, doubts, insist=insist)


def _guess_separator(text: str, doubts: list[str]) -> str | None:
    fits = [fit for sep in SEPARATORS if (fit := _try_separator(text, sep))]
    if not fits:
        return None
    best, *others = sorted(fits, key=lambda fit: -fit.score)
    if others and others[0].score == best.score:
        doubts.append(
            f"Both {best.sep!r} and {others[0].sep!r} cut the lines evenly; {best.sep!r} was "
            "taken as the separator. Pass sep= to choose."
        )
    return best.sep


def _try_separator(text: str, sep: str) -> Fit | None:
    reader = csv.reader(_lines(text), delimiter=sep, skipinitialspace=True)
    try:
        rows = list(islice((row for row in reader if "".join(row).strip()), SAMPLE_ROWS))
    except csv.Error:  # an endless quotation; _cut will report its line
        rows = [line.split(sep) for line in islice(_lines(text), SAMPLE_ROWS)]
    counts = Counter(len(row) for row in rows if len(row) > 1)
    if not counts:
        return None
    width, count = counts.most_common(1)[0]
    if len(rows[0]) > 1:
        return Fit(sep, count / len(rows), len(rows[0]) == width)
    first_cut = sep.join(next(row for row in rows if len(row) > 1))
    only_inside_numbers = sep == "," and not re.search(r"(?<!\d),|,(?!\d)", first_cut)
    if only_inside_numbers or counts.total() < len(rows) / 3:
        return None
    return Fit(sep, count / len(rows), False)


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(r".*\n", text))


def _cut(text: str, sep: str, skipped: int, doubts: list[str]) -> tuple[list[list[str]], list[int]]:
    """The rows, and the line on which each begins."""
    # The extra line is a row of its own only if every quotation mark before it was closed.
    reader = csv.reader(_lines(text + "end\n"), delimiter=sep, skipinitialspace=True)
    rows, lines, swallowed = [], [], []
    shared: dict[str, str] = {}  # equal cells as one string, to save memory
    line, row = skipped + 1, []
    try:
        for row in reader:
            rows.append(list(map(shared.setdefault, row, row)))
            lines.append(line)
            check_shape(len(rows), len(row))
            if skipped + reader.line_num > line and _holds_whole_rows(row, sep):
                swallowed.append(line)
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"Line {line} has a quotation mark that is never closed, or a cell of over "
            f"{csv.field_size_limit():,} characters. Mend that line."
        ) from error
    if row != ["end"]:
        raise ValueError(f'Line {lines[-1]} opens a quotation mark (") and never closes it.')
    if swallowed:
        doubts.append(
            f"A quoted cell on line {swallowed[0]} runs on over what look like further rows. "
            "Check that line for a stray quotation mark."
        )
    return rows[:-1], lines[:-1]


def _holds_whole_rows(row: list[str], sep: str) -> bool:
    return len(row) > 1 and all(
        part.count(sep) >= len(row) - 1 for part in sep.join(row).split("\n")
    )
