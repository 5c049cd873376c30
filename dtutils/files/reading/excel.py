"""A sheet of a workbook as cells of text, so that it is read as its CSV would be."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from dtutils.files.reading.grid import Grid, check_shape, make_grid
from dtutils.files.reading.source import SAVE_AGAIN, ZIP_MAGIC, check_size
from dtutils.tables.cells import cell_text

DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, KeyError, SyntaxError, OSError)
# A cell with an error, or with a formula that has never been calculated.
NO_RESULT = re.compile(
    rb'<c r="(\w+)"(?:[^>]*t="e"[^>]*>(?![^v]*<v>#N/A)'
    rb'|(?![^>]*t="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>)'
)


def read_sheet(data: bytes, sheet_name: str | int | None, decimal: str, doubts: list[str]) -> Grid:
    """The cells of one sheet; numbers are written with the given decimal mark."""
    try:
        archive = _open_xlsx(data) if data.startswith(ZIP_MAGIC) else None
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheet = _choose_sheet(book, sheet_name, doubts)
        if sheet.end is None:
            raise ValueError("It has no rows.")
        check_shape(sheet.end[0] + 1, sheet.end[1] + 1)
        rows = [[_as_text(v, decimal) for v in row] for row in sheet.to_python(False)]
        grid = make_grid(rows)
        if archive:
            _add_what_calamine_omits(grid, archive, sheet.name, doubts)
    except DAMAGE as error:
        if "Cell limit" in str(error):
            raise ValueError(
                "One of its sheets spans too many cells. Delete stray cells, or pass sheet_name=."
            ) from error
        raise ValueError(
            "It is a damaged or incomplete workbook, a very old .xls, or one with a password. "
            f"{SAVE_AGAIN}"
        ) from error
    _fill_merged_cells(grid, sheet.merged_cell_ranges or [])
    return grid


def _open_xlsx(data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    # calamine reads .ods and .xlsb too, but would leave their merged cells blank without a word.
    if "xl/workbook.xml" not in archive.namelist():
        raise ValueError(
            "It is a zip archive, or an .ods, .numbers or .xlsb file. Unpack an archive. "
            f"Otherwise: {SAVE_AGAIN}"
        )
    check_size(sum(part.file_size for part in archive.infolist()), unpacked=True)
    return archive


def _choose_sheet(
    book: CalamineWorkbook, wanted: str | int | None, doubts: list[str]
) -> CalamineSheet:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted is not None:
        for position, name in enumerate(names):
            if wanted in (position, name):
                return book.get_sheet_by_name(name)
        raise ValueError(f"It has no sheet {wanted!r}. Pass one of {names} as sheet_name=.")
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    for candidates in (visible, names):
        if filled := [sheet for sheet in map(book.get_sheet_by_name, candidates) if sheet.end]:
            if len(filled) > 1:
                doubts.append(
                    f"It has several sheets, {[sheet.name for sheet in filled]}, and the first "
                    "was read. Pass sheet_name= to choose."
                )
            return filled[0]
    raise ValueError("It has no rows.")


def _as_text(value: Any, decimal: str) -> str:
    if isinstance(value, float):
        return cell_text(value).replace(".", decimal)
    return str(value) if isinstance(value, str | bool) else cell_text(value)


def _fill_merged_cells(grid: Grid, blocks: list[Any]) -> None:
    """A merged block belongs to each of its cells, but is stored in the first.

    Only in the table's body is it spread across: a title or a note would turn into a row.
    """
    counts = (grid.cells != "").sum(axis=1)
    header = np.argmax(counts >= max(counts.max() - 1, 2))
    last = np.flatnonzero(counts >= min(counts.max(), 2))[-1]
    for (top, left), (bottom, right) in blocks:
        block = grid.cells[top : bottom + 1, left : right + 1]
        if block.size and (left == right or header < top <= last):
            block[counts[top : bottom + 1] > 0] = block[0, 0]


def _add_what_calamine_omits(
    grid: Grid, archive: zipfile.ZipFile, name: str, doubts: list[str]
) -> None:
    """calamine tells no number format, and gives "" for a formula that has no result."""

    def find(part: str, path: str) -> Iterator[dict[str, str]]:
        if f"xl/{part}" in archive.namelist():
            for element in ElementTree.fromstring(archive.read(f"xl/{part}")).iterfind(path):
                yield {key.rpartition("}")[2]: value for key, value in element.items()}

    sheets = {sheet["name"]: sheet["id"] for sheet in find("workbook.xml", "{*}sheets/*")}
    parts = {link["Id"]: link["Target"] for link in find("_rels/workbook.xml.rels", "*")}
    xml = archive.read("xl/" + parts[sheets[name]].removeprefix("/").removeprefix("xl/"))
    if match := NO_RESULT.search(xml):
        doubts.append(
            f"Formulas with an error or no stored result, the first in {match[1].decode()}, were "
            "read as blanks. Open the workbook in a spreadsheet program, check them and save it."
        )
    # A postcode formatted as 00000 is read as the sheet shows it.
    formats = {form["numFmtId"]: form["formatCode"] for form in find("styles.xml", "{*}numFmts/*")}
    for style, settings in enumerate(find("styles.xml", "{*}cellXfs/*")):
        if re.fullmatch("00+", zeros := formats.get(settings.get("numFmtId", ""), "")):
            for letters, line in re.findall(rb'<c r="([A-Z]+)(\d+)"[^>]* s="%d"' % style, xml):
                column = sum((c - 64) * 26**i for i, c in enumerate(reversed(letters)))
                cell = grid.cells[int(line) - 1 : int(line), column - 1 : column]
                if cell.size and cell[0, 0].isdecimal():
                    cell[0, 0] = cell[0, 0].zfill(len(zeros))
