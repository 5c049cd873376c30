import datetime
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from dtutils import datasets, read_table
from dtutils.files.reading import source
from dtutils.tables import DataWarning

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "数据.xlsx"


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


@pytest.mark.parametrize("load", [datasets.load_penguins, datasets.load_weather])
def test_a_table_away_from_the_corner_under_a_title(path, load):
    table = pd.concat(load(), axis=1).reset_index(drop=True)
    with pd.ExcelWriter(path) as writer:
        table.to_excel(writer, index=False, startrow=3, startcol=2)
        writer.book.active["A1"] = "Our survey"
    assert_frame_equal(read_table(path), table)
    assert_frame_equal(read_table(path, header=3), table)


def test_cells_keep_their_values(path):
    day = datetime.datetime(2024, 1, 2)
    book = workbook(data=[["x", "day", "text", "zip", "group"], [1.234, day, "0,5", 501, "g"]])
    book["data"].append([2.345, day, "1,5", 10001])
    book["data"]["D2"].number_format = "00000"
    book["data"].merge_cells("E2:E3")
    book.save(path)
    assert read_table(path, decimal=",", dtype={"zip": str}).to_dict("list") == {
        "x": [1.234, 2.345],
        "day": [day, day],
        "text": [0.5, 1.5],
        "zip": ["00501", "10001"],
        "group": ["g", "g"],
    }
    with pytest.warns(DataWarning):
        assert read_table(path)["x"].tolist() == [1.234, 2.345]


def test_several_sheets(path):
    workbook(one=[["a"], [1]], two=[["a"], [2]]).save(path)
    with pytest.warns(DataWarning, match=r"\['one', 'two'\]"):
        assert read_table(path)["a"].tolist() == [1]
    assert read_table(path, sheet_name="two")["a"].tolist() == [2]
    assert read_table(path, sheet_name=2)["a"].tolist() == [2]
    with pytest.raises(ValueError, match="no sheet 'three'"):
        read_table(path, sheet_name="three")
    with pytest.raises(ValueError, match="no rows"):
        read_table(path, sheet_name=0)


def test_formulas_never_calculated_are_told(path):
    workbook(data=[["a", "b"], [1, "=A2*2"]]).save(path)
    with pytest.warns(DataWarning, match="no stored result, the first in B2"):
        read_table(path)


def test_limits(path, monkeypatch):
    book = workbook(data=[["a"], [1]])
    book["data"]["XFD100000"] = "stray"
    book.save(path)
    with pytest.raises(ValueError, match="stray cells"):
        read_table(path)
    monkeypatch.setattr(source, "MAX_BYTES", path.stat().st_size)
    with pytest.raises(ValueError, match="once unpacked"):
        read_table(path)


def test_another_kind_of_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("content.xml", "")
    with pytest.raises(ValueError, match=r"\.ods"):
        read_table(path)


def rewrite(path, changes):
    """Edit the XML inside a workbook, as another program would have written it."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for old, new in changes.items():
        assert any(old in part for part in parts.values()), old
        parts = {name: part.replace(old, new) for name, part in parts.items()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)


STRICT = {
    b"schemas.openxmlformats.org/spreadsheetml/2006": b"purl.oclc.org/ooxml/spreadsheetml",
    b"schemas.openxmlformats.org/officeDocument/2006": b"purl.oclc.org/ooxml/officeDocument",
    b't="n"><v>45292</v>': b't="d"><v>2024-01-01</v>',
}
EMPTY_FILL = {b'<fills count="2">': b'<fills count="3"><fill/>'}
XLS = Path(__file__).parent / "data" / "melons.xls"  # the table below, written by xlwt


@pytest.mark.parametrize("changes", [STRICT, EMPTY_FILL, None], ids=["strict", "fill", "xls"])
def test_other_workbooks_read_as_the_plain_one(path, changes):
    book = workbook(data=[["色泽", "密度", "n", "day", "ok"]])
    book["data"].append(["青绿", 0.697, 1, datetime.date(2024, 1, 1), True])
    book["data"].append([None, 0.774, 2, datetime.date(2024, 1, 2), False])
    book["data"].merge_cells("A2:A3")
    book.save(path)
    plain = read_table(path)
    assert [dtype.kind for dtype in plain.dtypes] == list("OfiMb")
    rewrite(path, changes or {})
    assert_frame_equal(read_table(path if changes else XLS), plain)


@pytest.mark.parametrize("size", [8, 600, 2000])
def test_half_an_xls_is_refused(path, size):
    path.write_bytes(XLS.read_bytes()[:size])
    with pytest.raises(ValueError, match="damaged or incomplete"):
        read_table(path)


def test_a_carriage_return_leaves_no_trace(path):
    workbook(data=[["a", "b"], ["a_x000D_\nb", 1]]).save(path)
    assert read_table(path)["a"].tolist() == ["a\nb"]


@pytest.mark.parametrize("top", [2, 3, 4])
def test_a_merged_block_fills_its_cells_but_a_title_or_a_total_does_not(path, top):
    rows = [["a", "b", "c", "d"], *([1, 2, 3, n] for n in range(4))]
    book = workbook(data=[["Title"], *rows, ["Total", None, 12, 6], ["Source: us"]])
    for block in ("A1:D1", f"A{top + 1}:C{top + 2}", "A7:B7", "A8:D8"):
        book["data"].merge_cells(block)
    book.save(path)
    for row in rows[top - 1 : top + 1]:
        row[:3] = [1, 1, 1]
    with pytest.warns(DataWarning, match="end before line 7"):
        assert_frame_equal(read_table(path), pd.DataFrame(rows[1:], columns=rows[0]))


def test_a_heading_over_several_columns_is_not_the_header(path):
    book = workbook(data=[["name", "marks"], [None, "x", "y", "z"], ["a", 1, 2, 3], ["b", 4, 5, 6]])
    book["data"].merge_cells("A1:A2")
    book["data"].merge_cells("B1:D1")
    book.save(path)
    with pytest.warns(DataWarning, match="skipped as a title"):
        assert list(read_table(path)) == ["name", "x", "y", "z"]


def test_an_error_is_blank_and_is_told_unless_it_means_blank(path):
    workbook(data=[["a", "b"], [1, "#N/A"], [2, "#DIV/0!"], [3, 4]]).save(path)
    with pytest.warns(DataWarning, match="the first in B3"):
        assert read_table(path)["b"].count() == 1
