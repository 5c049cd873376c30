"""A sheet of an .xlsx workbook as cells of text, so that it is read as its CSV would be."""

import datetime
import io
import re
import warnings
import zipfile
import zlib
from contextlib import closing
from typing import Any

import pandas as pd

from dtutils.files.reading.grid import Grid, check_shape, make_grid
from dtutils.files.reading.source import SAVE_AGAIN, check_size

MAX_SHEET_ROWS = 1_048_576  # Excel's own limit
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, SyntaxError, TypeError, OSError)


def read_sheet(data: bytes, sheet_name: str | int | None, decimal: str, doubts: list[str]) -> Grid:
    """The cells of one sheet; numbers are written with the given decimal mark."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            # openpyxl warns of styles and extensions it drops, which hold no data.
            warnings.filterwarnings("ignore", module="openpyxl")
            if "xl/workbook.xml" not in archive.namelist():
                raise ValueError(
                    "It is a zip archive, or an .ods, .numbers or .xlsb file. Unpack an archive. "
                    f"Otherwise: {SAVE_AGAIN}"
                )
            check_size(sum(part.file_size for part in archive.infolist()), unpacked=True)
            with closing(_open(data)) as book:
                sheet = _choose_sheet(book, sheet_name, doubts)
                rows = _read_rows(sheet, decimal)
                # In read-only mode openpyxl reports neither merged cells nor formulas.
                xml = archive.read(sheet._worksheet_path)
    except DAMAGE as error:
        raise ValueError(f"It is a damaged or incomplete workbook. {SAVE_AGAIN}") from error
    _check_formulas(xml, doubts)
    _fill_merged_cells(rows, xml)
    table = pd.DataFrame(rows, dtype=object)
    return make_grid(table, list(range(1, len(rows) + 1)), [table.shape[1]] * len(rows))


def _open(data: bytes) -> Any:
    try:
        import openpyxl
    except ImportError as error:
        raise ImportError(
            "Reading .xlsx needs openpyxl, which comes with the 'course' extra of dtutils. "
            "Run `pip install openpyxl`, or save the sheet as CSV."
        ) from error
    return openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)


def _choose_sheet(book: Any, wanted: str | int | None, doubts: list[str]) -> Any:
    sheets = book.worksheets
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs record a wrong extent
    if wanted is not None:
        for position, sheet in enumerate(sheets):
            if wanted in (position, sheet.title):
                return sheet
        names = [sheet.title for sheet in sheets]
        raise ValueError(f"It has no sheet {wanted!r}. Pass one of {names} as sheet_name=.")
    filled = [sheet for sheet in sheets if _has_values(sheet)]
    filled = [sheet for sheet in filled if sheet.sheet_state == "visible"] or filled
    if not filled:
        raise ValueError("It has no rows.")
    if len(filled) > 1:
        doubts.append(
            f"It has several sheets, {[sheet.title for sheet in filled]}, and the first was read. "
            "Pass sheet_name= to choose."
        )
    return filled[0]


def _has_values(sheet: Any) -> bool:
    rows = sheet.iter_rows(max_row=MAX_SHEET_ROWS, values_only=True)
    return any(value is not None for row in rows for value in row)


def _read_rows(sheet: Any, decimal: str) -> list[list[str]]:
    rows, width = [], 0
    for cells in sheet.iter_rows(max_row=MAX_SHEET_ROWS):
        row = [_as_text(cell, decimal) for cell in cells]
        while row and not row[-1]:
            row.pop()
        rows.append(row)
        if row:
            width = max(width, len(row))
            check_shape(len(rows), width)
    while rows and not rows[-1]:
        rows.pop()
    return rows


def _as_text(cell: Any, decimal: str) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, float):
        return repr(value).replace(".", decimal)
    if isinstance(value, datetime.datetime):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))  # a postcode, as the sheet shows it
    return str(value)


def _check_formulas(xml: bytes, doubts: list[str]) -> None:
    formula_without_result = (
        rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
    )
    if match := re.search(formula_without_result, xml):
        doubts.append(
            f"Formulas with no stored result, the first in {match[1].decode()}, were read as "
            "blanks. Open the workbook in a spreadsheet program and save it, to calculate them."
        )


def _fill_merged_cells(rows: list[list[str]], xml: bytes) -> None:
    """A cell merged down a column belongs to each of its rows, but is stored in the first."""
    from openpyxl.utils import column_index_from_string

    for letters, first, last in re.findall(rb'mergeCell ref="([A-Z]+)(\d+):\1(\d+)"', xml):
        column = column_index_from_string(letters.decode()) - 1
        merged = rows[int(first) - 1 : int(last)]
        if merged and column < len(merged[0]):
            for row in filter(None, merged[1:]):
                row.extend([""] * (column + 1 - len(row)))
                row[column] = merged[0][column]
