"""A file's cells as text, before anything is known about headers or types."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

MAX_COLUMNS = 20_000
MAX_CELLS = 50_000_000


@dataclass(frozen=True)
class Grid:
    """Rows of stripped text, padded with "" to one width."""

    cells: NDArray[np.object_]
    lines: NDArray[np.int64]  # each row's line in the file, from 1, for messages
    widths: NDArray[np.int64]  # how many cells each row had before padding

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, rows: slice | NDArray[np.bool_]) -> "Grid":
        return Grid(self.cells[rows], self.lines[rows], self.widths[rows])

    def quote(self, row: int) -> str:
        """A row's line number and beginning, for a message."""
        text = " | ".join(cell for cell in self.cells[row] if cell)
        return f"{self.lines[row]} ({text[:50]!r})"


def check_shape(n_rows: int, n_columns: int) -> None:
    """Refuse a grid too large to hold; one stray cell far from the table is enough for that."""
    if n_columns > MAX_COLUMNS or n_rows * n_columns > MAX_CELLS:
        raise ValueError(
            f"It spans at least {n_rows:,} rows and {n_columns:,} columns; the limits are "
            f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Delete stray cells, or use pandas."
        )


def _tidy(cell: str) -> str:
    """Remove differences that nobody can see, which would split one category in two."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).replace("\xa0", " ").replace("\u200b", "")
    return cell.replace("\r\n", "\n").strip()


def make_grid(rows: list[list[str]], lines: Iterable[int] | None = None) -> Grid:
    """Tidy and pad rows of text. By default they stand on lines 1, 2, 3, ..."""
    widths = [len(row) for row in rows]
    check_shape(len(rows), max(widths))
    cells = np.full((len(rows), max(widths)), "", dtype=object)
    for position, row in enumerate(rows):
        cells[position, : len(row)] = list(map(_tidy, row))
    return Grid(cells, np.array(list(lines or range(1, len(rows) + 1))), np.array(widths))
