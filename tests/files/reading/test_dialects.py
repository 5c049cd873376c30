"""The files of Weka, Orange, C4.5 and R."""

import pytest

from dtutils import DataWarning, DecisionTreeClassifier, read_table

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, name="table.txt", **options):
        (tmp_path / name).write_bytes(text.encode())
        return read_table(tmp_path / name, **options)

    return write_and_read


def lists(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


ARFF = """% The weather, with a comma
@RELATION weather
@attribute outlook {sunny, NA}
@attribute 'wind speed' {low, 'very high'}
@attribute\tdate\tREAL
@attribute n integer
@attribute doors {2, 4}
@attribute seen date "yyyy-MM-dd"

@data
sunny, 'very high', ?, 1, 2, 2024-01-02
% between the rows
NA,low,1.234,2.5,4,?
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_arff(read, newline):
    table = read(ARFF.replace("\n", newline))
    assert table["seen"].dt.day[0] == 2
    assert lists(table.drop(columns="seen")) == {
        "outlook": ["sunny", "NA"],
        "wind speed": ["very high", "low"],
        "date": [None, 1.234],
        "n": [1, 2.5],
        "doors": ["2", "4"],
    }
    model = DecisionTreeClassifier().fit(table[["doors"]], ["p", "q"])  # with no warning
    assert model.predict(read(ARFF, like=model)).tolist() == ["p", "q"]


def test_sparse_arff(read):
    text = "@relation r\n@attribute a real\n@attribute b {x,y}\n@data\n{0 3}\n{1 y}"
    assert lists(read(text)) == {"a": [3, 0], "b": ["x", "y"]}


@pytest.mark.parametrize("row", ["rainy,low,1,1,2,?", "sunny,5%", "sunny,low,x,1,2,?"])
def test_a_bad_arff_row_is_named(read, row):
    with pytest.raises(ValueError, match=r"Line 14 .* is not valid ARFF"):
        read(ARFF + row)


@pytest.mark.parametrize("kinds", ["d\tc\td", "discrete\tcontinuous\tno yes", "1 2\tc\t"])
@pytest.mark.parametrize("roles", ["\t\tclass", "meta\t\tclass", "\t\t", ""])
def test_orange(read, kinds, roles):
    table = read(f"grade\tkg\tok\n{kinds}\n{roles}\n1\t7.5\tno\n2\t?\tyes\n")
    assert lists(table) == {"grade": ["1", "2"], "kg": [7.5, None], "ok": ["no", "yes"]}
    assert table["grade"].dtype == "category"


def test_rows_of_letters_are_not_oranges_header(read):
    assert len(read("one\ttwo\nd\tc\nc\tc\na\tb\nb\td")) == 4


@pytest.mark.parametrize("padding", ["", "\x00" * 500, "\x1a", "\x1a\r\n"], ids=len)
@pytest.mark.parametrize("name", ["golf.data", "golf.txt"])
def test_c45(read, name, padding):
    text = "| Golf, as played\nsunny, 85, no.\nrain, ?, yes. | odd, this\nrain, 70.5, yes\n"
    assert lists(read(text + padding, name)) == {
        "column_1": ["sunny", "rain", "rain"],
        "column_2": [85, None, 70.5],
        "column_3": ["no", "yes", "yes"],
    }


def test_a_data_file_may_be_of_another_kind(read):
    for text in ("a,b\nx,1\ny,2", "a|b\nx|1\ny|2"):
        assert lists(read(text, "t.data")) == {"a": ["x", "y"], "b": [1, 2]}
    with pytest.warns(DataWarning, match="taken as data"):
        assert len(read("sunny,no.\nrain,yes.", "t.data")) == 2


@pytest.mark.parametrize(
    "text",
    [
        '"len" "kind"\n"1" 1.5 "x"\n"2" NA "y, z"',
        '"len"\t"kind"\n"3"\t1.5\t"x"\n"7"\tNA\t"y, z"',
        '"len","kind"\n"Mazda RX4",1.5,"x"\n"Fiat",NA,"y, z"',
        '"len" "kind"\n"Mazda RX4" 1,5 "x"\n"Fiat" NA "y, z"',
        "len\tkind\n1\t1.5\tx\n2\tNA\ty, z",
    ],
)
def test_r_leaves_the_row_names_without_a_heading(read, text):
    with pytest.warns(DataWarning, match=r"named \['column_1'\]"):
        assert lists(read(text).iloc[:, 1:]) == {"len": [1.5, None], "kind": ["x", "y, z"]}


def test_row_names_that_cannot_be_told_are_never_silent(read):
    with pytest.warns(DataWarning, match="one column"):
        read("len kind\nMazda RX4 1.5 x\nFiat 2.5 y")
    with pytest.raises(ValueError, match="has 3 cell"):
        read("id,kg\n1,2,5\n2,3,5\n3,4,1")


def test_what_only_looks_like_row_names(read):
    assert list(read('"Title"\n\n"a","b"\n"x","1"\n"y","2"')) == ["a", "b"]
    assert lists(read("a\tb\n1\t5\t\n2\t6\t")) == {"a": [1, 2], "b": [5, 6]}
