import datetime
import zipfile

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
