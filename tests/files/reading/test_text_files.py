"""Warnings are errors here, so each test also shows that a sure guess is a silent one."""

import csv
import gzip
import random
import warnings

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from dtutils import datasets, read_table
from dtutils.files.reading import grid, source
from dtutils.tables import DataWarning

pytestmark = pytest.mark.filterwarnings("error")

TABLES = {
    "melons": lambda: datasets.load_watermelon("3.0", language="zh"),
    "gappy melons": lambda: datasets.load_watermelon("2.0a", language="zh"),
    "pets": datasets.load_pets,
    "penguins": datasets.load_penguins,
    "hobbies": datasets.load_hobbies,
    "weather": datasets.load_weather,
}


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode("utf-8"))
        return read_table(path, **options)

    return write_and_read


def bundled(name):
    return pd.concat(TABLES[name](), axis=1).reset_index(drop=True)


def lists(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


@pytest.mark.parametrize("name", TABLES)
def test_seeded_ways_of_saving_give_the_same_table(read, name):
    table, rng = bundled(name), random.Random(0)
    for _ in range(30):
        sep = rng.choice(",;\t，|")
        text = table.to_csv(
            index=False,
            sep=sep,
            decimal=rng.choice(".,") if sep in ";\t" else ".",
            na_rep=rng.choice(["", "?", "-", "NA", "N/A", "NaN", "null"]),
            quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
            lineterminator="\n",
        )
        lines = text.splitlines()
        if rng.random() < 0.3:
            lines = [sep + line + sep for line in lines]
        if rng.random() < 0.3:
            lines = [line.replace(sep, f" {sep} ") if '"' not in line else line for line in lines]
        lines.insert(rng.randrange(len(lines)), rng.choice(["", sep * 3]))
        lines = rng.choice([[], ["Survey"], ["Survey" + sep * 2, ""], [f"sep={sep}"]]) + lines
        text = rng.choice(["\n", "\r\n", "\r", "\r\r\n"]).join(lines)
        data = text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gbk"]))
        if "，" in text and name not in ("melons", "gappy melons"):
            data = text.encode("utf-8")  # one character cannot prove an encoding
        assert_frame_equal(read(gzip.compress(data) if rng.random() < 0.2 else data), table)


@pytest.mark.parametrize("name", ["melons", "pets", "penguins", "weather"])
@pytest.mark.parametrize("blank", ["", "NA"])
@pytest.mark.parametrize("title", ["", "A table of ours\n\n"])
def test_aligned_columns(read, name, blank, title):
    table = bundled(name)
    rows = [list(table.columns), *table.astype(object).fillna(blank).to_numpy()]
    text = "\n".join("".join(f"{cell!s:<20}" for cell in row) for row in rows)
    assert_frame_equal(read(title + text), table)


@pytest.mark.parametrize("name", ["melons", "penguins", "weather"])
def test_a_printed_dataframe(read, name):
    assert_frame_equal(read(bundled(name).to_string(index=False)), bundled(name))


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["Adélie", "Größe", "São João", "20 °C", "5 €"]),
        ("gbk", ["青绿", "乌黑", "蜷缩", "是", "质量"]),
        ("big5", ["青綠", "烏黑", "清晰", "是", "紋理"]),
        ("shift_jis", ["りんご", "東京", "はい"]),
    ],
)
def test_older_encodings_are_told_apart(read, encoding, words):
    data = "\n".join(["word,n", *(f"{word},1" for word in words)]).encode(encoding)
    assert read(data)["word"].tolist() == words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('a,b\n"1,234.5",x\n7,y', [1234.5, 7]),
        ("a;b\n1.234,5;x\n7;y", [1234.5, 7]),
        ("a;b\n1 234,5;x\n−7;y", [1234.5, -7]),
        ("a,b\n1.234,x\n2.345,y", [1.234, 2.345]),
        ('a,b\n"1,234",0.5\n7,0.5', [1234, 7]),
        ("a;b\n1,234;0,5\n7;0,5", [1.234, 7]),
        ("a;b\n1.234;0,5\n7;0,5", [1234, 7]),
        ("a,b\n7.1%,x\n100 %,y", [0.071, 1]),
        ('a,b\n"$1,200.50",x\n-$3,y', [1200.5, -3]),
        ("a,b\n１２,x\n1e-3,y", [12, 0.001]),
        ("a,b\n1.0000000000000002,x\n2e-9,y", [np.nextafter(1, 2), 2e-9]),
        ("a,b\n2024.10,x\n2024.25,y", [2024.1, 2024.25]),
        ('a,b\n"($1,200.50)",x\n$3,y', [-1200.5, 3]),
        ("a,b\n(12),x\n3,y", [-12, 3]),
        ("a;b\n1,50-;x\n3;y", [-1.5, 3]),
        ("a,b\n2-,1\n3-,2\n3,3", ["2-", "3-", "3"]),
        ('a,b\n"1.200,5",x', [1200.5]),
        ("a,b\n20240315,x\n20240316,y", [20240315, 20240316]),
        ("a,b\nNone,1\n无,2\n?,3", ["None", "无", None]),
        ("a,b\n$5-$10,1\n<b>,2\nmen's,3", ["$5-$10", "<b>", "men's"]),
        ("a,b\nTRUE,1\nfalse,2\n,3", [True, False, None]),
        ('a,b\n"two\r\nlines, ""quoted""",1\n5" nail,2', ['two\nlines, "quoted"', '5" nail']),
        ('a，b\n"x，y"，1\nz，2', ["x，y", "z"]),
        ("a,b\nx;y,1\nx;z,2", ["x;y", "x;z"]),
        ("a,b\ne\u0301\xa0x,1\né x,2", ["é x", "é x"]),
        ("a,b\n,1\n,2", [None, None]),
        ("a,b\n2024/1/2,1\n2024年1月3日,2", list(pd.date_range("2024-01-02", periods=2))),
        ("a,b\n12.01.2024,1\n13.01.2024,2", list(pd.date_range("2024-01-12", periods=2))),
        (
            "a,b\n1/12/2024,1\n13-Jan-2024,2\n1/14/2024,3",
            list(pd.date_range("2024-01-12", periods=3)),
        ),
        ("a\n2024-01-02 10:30\nNA", [pd.Timestamp("2024-01-02 10:30"), None]),
        ("a\n1\n2", [1, 2]),
        ("a\nLi Ming\nAnn Lee\nBo Chen", ["Li Ming", "Ann Lee", "Bo Chen"]),
        ("a b\n1 2\n3 4", [1, 3]),
        ("| a | b |\n|---|---|\n| 1 | x |", [1]),
        ("# made by a, b and c\na,b\n1,2", [1]),
    ],
)
def test_sure_readings(read, text, expected):
    assert lists(read(text))["a"] == expected


# text, words of the warning, what is guessed, the settling arguments, what they give
DOUBTS = [
    ("a;b\n1,234;x", "'1,234' was read as 1.234", [1.234], {"decimal": "."}, [1234]),
    ("a\tb\n1.234\tx", "'1.234' was read as 1.234", [1.234], {"thousands": "."}, [1234]),
    ('a,b\n"1,234",x', "'1,234' was read as 1234", [1234], {"decimal": ","}, [1.234]),
    ('a,b\n"1,3",x', "'1,3' was read as 1.3", [1.3], {"dtype": {"a": str}}, ["1,3"]),
    ("a,b\n007,x\n12,y", "'007' looks like a code", ["007", "12"], {"dtype": {"a": int}}, [7, 12]),
    ('a,b\n="07",1', "'07' looks like a code", ["07"], {"dtype": {"a": "category"}}, ["07"]),
    (
        "a,b\n110101199003070011,x",
        "looks like a code",
        ["110101199003070011"],
        {"dtype": {"a": int}},
        [110101199003070011],
    ),
    ("a,b\n+,1\n-,2", "'-' was read as a category", ["+", "-"], {"na_values": "-"}, ["+", None]),
    ("a,b\n1,1\n2,1\nx,1", "line 4 has 'x'", ["1", "2", "x"], {"na_values": ["x"]}, [1, 2, None]),
    ("a,b\nAa,1\nAA,2", "both 'Aa' and 'AA'", ["Aa", "AA"], {"dtype": {"a": str}}, ["Aa", "AA"]),
    ("a,b\n1/2/2024,1", "dayfirst", ["1/2/2024"], {"dayfirst": True}, [pd.Timestamp("2024-02-01")]),
    ("a,b\n2024-13-01,1", "no valid date", ["2024-13-01"], {"dtype": {"a": str}}, ["2024-13-01"]),
    (
        "a,b\n2024.1,1\n2024.10,2",
        "months",
        ["2024.1", "2024.10"],
        {"dtype": {"a": float}},
        [2024.1, 2024.1],
    ),
    (
        "a,b\n2024.9,1\n2024.10,2",
        "months",
        ["2024.9", "2024.10"],
        {"dtype": {"a": float}},
        [2024.9, 2024.1],
    ),
    ("a,b\n3.1,1\n3.10,2", "one number", [3.1, 3.1], {"dtype": {"a": str}}, ["3.1", "3.10"]),
    (
        "a,b\n2024-01-14 9:00-10:30,1",
        "range of times",
        ["2024-01-14 9:00-10:30"],
        {"dtype": {"a": str}},
        ["2024-01-14 9:00-10:30"],
    ),
    ("a\tb\n1,3\t0.5", "'1,3' was read as 1.3", [1.3], {"dtype": {"a": str}}, ["1,3"]),
    ("a,b\nx,1\nTotal,1", "line 3.*Total", ["x"], {"skipfooter": 0}, ["x", "Total"]),
    ("a,b,c\n1,2,3\n\nSource: us", "line 4", [1], {"skipfooter": 1}, [1]),
    ("By,me\na,b,c\n1,2,3\n4,5,6", "skipped as a title", [1, 4], {"skiprows": 1}, [1, 4]),
    ("By,me\na,b,c\n1,2,3\n4,5,6", "skipped as a title", [1, 4], {"header": 1}, [1, 4]),
    ("a,2019,2020\nx,5,6\ny,7,9", "taken as the header", ["x", "y"], {"header": 0}, ["x", "y"]),
    ("a\nx, y\nu, v\nz, w", "as a title", None, {"sep": "\n"}, ["x, y", "u, v", "z, w"]),
    ("a;b,c\nx;y,z", "Both ';' and ','", ["x"], {"sep": ";"}, ["x"]),
    ("a\n7,2\n8,8", "one column", [7.2, 8.8], {"sep": "\n"}, [7.2, 8.8]),
    ("a b\nLi Ming", "Spaces were taken", ["Li"], {"sep": " "}, ["Li"]),
    ("a,b\n男,1".encode("gbk"), "encoding is uncertain", ["男"], {"encoding": "gbk"}, ["男"]),
]


@pytest.mark.parametrize(("text", "message", "guessed", "options", "settled"), DOUBTS)
def test_a_doubt_is_told_and_can_be_settled(read, text, message, guessed, options, settled):
    with pytest.warns(DataWarning, match=message) as caught:
        assert lists(read(text)).get("a") == guessed
    assert caught[0].filename == __file__
    assert lists(read(text, **options))["a"] == settled


@pytest.mark.parametrize("name", ["pets", "weather", "gappy melons", "penguins"])
def test_a_headerless_file_loses_no_row(read, name):
    table = bundled(name)
    text = table.to_csv(index=False, header=False)
    expected = table.set_axis([f"column_{i + 1}" for i in range(table.shape[1])], axis=1)
    with pytest.warns(DataWarning, match="taken as data"):
        assert_frame_equal(read(text), expected)
    assert_frame_equal(read(text, header=None), expected)


@pytest.mark.parametrize(
    ("text", "message", "expected"),
    [
        (",a,a,a_2\n0,1,2,3", "repeated name", {"column_1": [0], "a": [1], "a_3": [2], "a_2": [3]}),
        (",a\n0,5\n1,6", "missing", {"column_1": [0, 1], "a": [5, 6]}),
        ("a,b\n1,2\na,b\n3,4", "repeats the header", {"a": [1, 3], "b": [2, 4]}),
        ("a,b\n-,?\n1,2", "nothing but blanks", {"a": [None, 1], "b": [None, 2]}),
        ("a\n1\n\n2", "Empty lines", {"a": [1, 2]}),
        ('a,b\n"x,1\ny",2', "stray quotation", {"a": ["x,1\ny"], "b": [2]}),
        (
            "a,b\n(kg),-\n1,2\n3,4",
            r"line 2 has '\(kg\)'",
            {"a": ["(kg)", "1", "3"], "b": [None, 2, 4]},
        ),
    ],
)
def test_faults_in_the_file_are_told(read, text, message, expected):
    with pytest.warns(DataWarning, match=message):
        assert lists(read(text)) == expected


@pytest.mark.parametrize("text", ["Привет мир", "서울 부산"])
def test_an_unfamiliar_encoding_is_never_silent(read, text):
    data = f"a,b\n{text},1".encode("cp1251" if "мир" in text else "cp949")
    with pytest.warns(DataWarning, match="encoding is uncertain"):
        read(data)


def test_a_header_may_begin_like_a_comment(read):
    assert list(read("# of rooms,town\n1,x\n2,y\n3,z")) == ["# of rooms", "town"]


def test_times_with_and_without_a_zone_are_not_mixed(read):
    with pytest.warns(DataWarning, match="only some of its times"):
        read("a,b\n2024-01-02T10:00+08:00,1\n2024-01-02 10:00,2")


def test_many_columns_with_one_trouble_give_one_warning(read):
    names = [f"q{number}" for number in range(35)]
    with pytest.warns(DataWarning) as caught:
        read(",".join(names) + "".join("\n" + ",".join([cell] * 35) for cell in "12x"))
    assert len(caught) == 1
    assert all(repr(name) in str(caught[0].message) for name in names)


def test_na_values_replaces_the_usual_blanks(read):
    assert lists(read("a,b\nNA,1\n,2\nZA,-999", na_values=[-999])) == {
        "a": ["NA", None, "ZA"],
        "b": [1, 2, None],
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,c\n1,2,3\n4,5\n6,7,8", "Line 3 .* has 2 cell"),
        ("a,b,c\n1,2,3\n4,5", "Line 3 .* has 2 cell"),
        ('a,b\n"x\ny",1\nz,2,5\nw,3', "Line 4 .* has 3 cell"),
        ("a,b,\n1,2,\n3,4,5,\n6,7,", "Line 3 .* has 4 cell"),
        ("a,b\n1,2,3\n4,5,6\n7,8,9", "Line 2 .* has 3 cell"),
        ('a,b\n1,2\n"x,3\n4,5', "Line 3 opens a quotation"),
        ('a,b\n"' + "x,1\n" * 50_000, "Line 2 has a quotation"),
        ("", "no rows"),
        (",,\n,,\n", "no rows"),
        ("a,b\n", "header but no rows"),
        ("色泽,根蒂\n青绿,蜷缩\n".encode() + b"\xff,x", "Line 3 is not valid utf-8"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", r"old \.xls"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\x89PNG\r\n\x1a\n\x00\x01", "Cannot read"),
        ("<html><table>", "HTML"),
        ('[{"a": 1}]', "JSON"),
        # mtime=0: the bytes go into the test's name, which parallel workers must agree on.
        (gzip.compress(b"a,b\n1,2\n", mtime=0)[:-6], "incomplete gzip"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_refusals(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize(
    "options",
    [
        {"sep": ";;"},
        {"header": False},
        {"skiprows": -1},
        {"decimal": ";"},
        {"decimal": ",", "thousands": ","},
        {"encoding": "chinese simplified"},
        {"dtype": str},
        {"dtype": {"c": str}},
    ],
)
def test_bad_arguments_are_named(read, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        read("a,b\n1,2", **options)


@pytest.mark.parametrize(("cell", "dtype"), [("1.5", int), ("300", "int8"), ("x", float)])
def test_a_requested_type_never_changes_a_value(read, cell, dtype):
    with pytest.raises(ValueError, match="Column 'a' cannot be read"):
        read(f"a,b\n{cell},1", dtype={"a": dtype})


def test_limits(read, monkeypatch):
    text = "a,b\n" + "1,2\n" * 1000
    monkeypatch.setattr(grid, "MAX_CELLS", 2000)
    with pytest.raises(ValueError, match="2,000 cells"):
        read(text)
    monkeypatch.setattr(source, "MAX_BYTES", 1000)
    with pytest.raises(ValueError, match="over the limit"):
        read(text)
    with pytest.raises(ValueError, match="once unpacked"):
        read(gzip.compress(text.encode()))


def test_paths_that_are_no_files(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.csv"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(ValueError, match="folder"):
        read_table(tmp_path)


def test_seeded_scraps_give_a_table_or_our_own_refusal(read):
    rng = random.Random(0)
    pieces = [*',,,;\t\n\n\n" .-%$，', "  ", "a", "b", "1", "07", "是", "NA", "1/2/2024", "Total"]
    outcomes = set()
    warnings.simplefilter("ignore", DataWarning)
    for _ in range(400):
        try:
            outcomes.add(len(read("".join(rng.choices(pieces, k=rng.randrange(25))))) > 0)
        except ValueError as error:
            assert str(error).startswith(("Cannot read table.csv. It ", "Cannot read table.csv. L"))
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


@pytest.mark.parametrize("label", ["合 计", "合　　计", "合计（2人）", "平均分", "Grand total"])
@pytest.mark.parametrize("below", ["", "\n制表人：张三,,审核：李四"])
def test_totals_and_signatures_are_no_rows(read, label, below):
    with pytest.warns(DataWarning, match="end before line 4"):
        table = read(f"姓名,语文,数学\n甲,60,70\n乙,61,71\n{label},121,141{below}")
    assert table["语文"].tolist() == [60, 61]


@pytest.mark.parametrize(
    "last", ["Dune: Part One,Dune: Part Two", "Average (40-70),4", "Total (France),260", "Su M,4"]
)
def test_a_last_row_that_only_resembles_a_footer_stays(read, last):
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        assert len(read(f"a,b\nx,1\ny,2\nz,3\n{last}")) == 4


@pytest.mark.parametrize("result", ["+", "＋", "++", "1+", "±"])
def test_a_negative_result_is_no_blank(read, result):
    with pytest.warns(DataWarning, match="'-' was read as a category"):
        assert read(f"a,b\n-,1\n{result},2")["a"].tolist() == ["-", result]
