"""Writing a workbook in which people's text stays text."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell, WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from wcwidth import wcswidth

from dtutils.tables.cells import cell_text, plain

MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384  # Excel's
FIRST_YEAR = 1900  # Excel has no earlier dates
ROWS_MEASURED = 1000  # for the columns' widths


@dataclass(frozen=True)
class Formula:
    """One of ours, which Excel is to calculate. Any other text stays text."""

    text: str


def spreadsheet(title: str, rows: Sequence[Sequence[Any]]) -> bytes:
    """An .xlsx file of one sheet. The first row is the header."""
    if len(rows) > MAX_ROWS or len(rows[0]) > MAX_COLUMNS:
        raise ValueError(
            f"A sheet holds {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns, but this table has "
            f"{len(rows):,} and {len(rows[0]):,}. Divide it into several files."
        )
    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "B2"
    for number, column in enumerate(zip(*rows[:ROWS_MEASURED], strict=True), 1):
        width = max(wcswidth(cell_text(_storable(value) or "")) for value in column)
        sheet.column_dimensions[get_column_letter(number)].width = min(width, 100) + 3
    header = [_cell(sheet, value) for value in rows[0]]
    for cell in header:
        cell.font = Font(bold=True)
    sheet.append(header)
    for row in rows[1:]:
        sheet.append([_cell(sheet, value) for value in row])
    file = BytesIO()
    book.save(file)
    return file.getvalue()


def _cell(sheet: Any, value: Any) -> Cell:
    if isinstance(value, Formula):
        return WriteOnlyCell(sheet, value.text)
    value = _storable(value)
    cell = WriteOnlyCell(sheet, value)
    if isinstance(value, str):
        cell.data_type, cell.quotePrefix = "s", True  # even if it starts with "="
    return cell


def _storable(value: Any) -> Any:
    """A blank, a number or a date if Excel can hold it as one, and otherwise text."""
    value = plain(value)
    if isinstance(value, Formula) or pd.isna(value) is True:
        return None
    if isinstance(value, int) and abs(value) < 10**15:
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, datetime.datetime) and value.year >= FIRST_YEAR:
        return value.replace(tzinfo=None) if value.time() != datetime.time() else value.date()
    text = value if isinstance(value, str) else cell_text(value)
    return ILLEGAL_CHARACTERS_RE.sub("?", text).encode(errors="replace").decode()
