"""New rows are read as training's were. Warnings are errors, unless a test expects one."""

import datetime
import pickle
import warnings

import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline

import dtutils as dt
from dtutils import DataWarning, TableCleaner

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, **options):
        path = tmp_path / "table.xlsx"
        if isinstance(content, str):
            path.write_text(content, encoding="utf-8")
        else:
            pd.DataFrame(content).to_excel(path, index=False)
        return dt.read_table(path, **options)

    return write_and_read


@pytest.fixture
def train(read):
    """Fit on a file whose last column is the target, by the way that an assignment takes."""

    def fit(content, model=None, **options):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DataWarning)
            table = read(content, **options)
            table = pd.concat([table] * 4, ignore_index=True)
            y = table.pop(table.columns[-1])
            X, _, y, _ = train_test_split(table, y, test_size=1, random_state=0)
            if model is None:
                model = make_pipeline(TableCleaner(), dt.DecisionTreeClassifier())
            return pickle.loads(pickle.dumps(clone(model).fit(X, y)))

    return fit


def cells(column):
    return column.astype(object).where(column.notna(), None).tolist()


JULY, JANUARY = pd.Timestamp("2023-07-01"), pd.Timestamp("2023-01-07")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("a,y\n13/01/2023,p\n02/03/2023,q", "a,z\n01/07/2023,0", [JULY]),
        ("a,y\n01/13/2023,p\n02/03/2023,q", "a,z\n01/07/2023,0", [JANUARY]),
        ("a,y\n13/01/2023,p\nunknown,q" + "\n1/2/2023,p" * 4, "a,z\n01/07/2023,0", [JULY]),
        ("a,y\n13/01/2023,p", "a,z\n01/07/2023,1/31/2023", [JANUARY]),
        ("a,y\n13/01/2023,p", "a\n01/07/2023\n01/31/2023", [JANUARY, pd.Timestamp("2023-01-31")]),
        ("a,y\n13/01/2023,p", "a,z\n,0", [None]),
        ("a,y\n2023.1,p\n2023.10,q", "a,z\n2023.7,0", [JULY]),
        ("a;y\n0,5;p\n2;q", "a\tz\n1,200\t0", [1.2]),
        ("a;y\n0,5;p\n2;q", "a;z\n1.200;0", [1200]),
        ("a;y\n0,5;p\n2;q", "a;z\n1.200;0.5", [1.2]),
        ("a;y\n0,5;p\n2;q", "a,z\n1.200,0", [1.2]),
        ("a;y\n0,5;p\n2;q", {"a": [1.234]}, [1.234]),
        ('a,y\n"1,200",p\n2,q', 'a,z\n"4,800",0', [4800]),
        ('a,y\n"1,200",p\nunknown,q' + "\n2,p" * 4, 'a,z\n"4,800",0\nunknown,0', [4800, None]),
        ("a,y\n01,p\n10,q\n11,p", "a,z\n10,0\n11,0", ["10", "11"]),
        ("a,y\n01,p\n10,q", {"a": [1, 10, None], "z": 0}, ["01", "10", None]),
        ("a,y\n1,p\n2,q\n3,p\n4,q\n5,p\n未知,q", "a,z\n1,0\n5,0", [1, 5]),
        ("a,y\n+,p\n-,q", "a,z\n-,0", ["-"]),
        ("a,y\nTRUE,p\nFALSE,q", "a,z\nfalse,0", ["false"]),
        ("a,y\n7%,p\n9%,q", {"a": [0.08]}, [0.08]),
        ({"a": [0.07, 0.09], "y": "p"}, "a,z\n8%,0", [0.08]),
        ({"a": [datetime.date(2023, 1, 2)], "y": "p"}, "a,z\n2023/7/1,0", [JULY]),
        ("a,y\nx,p\nz,q", "a,y\nx,a\nx,a", ["x", "x"]),
    ],
)
def test_the_new_file_settles_what_it_can_and_training_the_rest(read, train, old, new, expected):
    model = train(old)
    table = read(new, like=model)
    assert cells(table["a"]) == expected
    assert len(model.predict(table)) == len(expected)


@pytest.mark.parametrize(
    ("options", "old", "new", "expected"),
    [
        ({"dayfirst": True}, "a,y\n01/02/2023,p", "a,z\n01/07/2023,0", [JULY]),
        ({"decimal": ","}, 'a,y\n"1,200",p', 'a,z\n"4,800",0', [4.8]),
        ({"na_values": [-9]}, "a,y\n-9,p\n1,q", "a,z\n-9,0\n2,0", [None, 2]),
        ({"na_values": []}, "a,y\nNA,p\nZA,q", "a,z\nNA,0", ["NA"]),
        ({"dtype": {"a": "category"}}, "a,y\n1.1,p\n1.10,q", "a,z\n1.10,0", ["1.10"]),
        ({"header": None}, "x,u,p\nz,v,q", "x,v", ["x"]),
    ],
)
def test_trainings_arguments_need_not_be_repeated(read, train, options, old, new, expected):
    assert cells(read(new, like=train(old, **options)).iloc[:, 0]) == expected


@pytest.mark.parametrize("odd", [[], ["unknown"]])
def test_a_workbook_has_no_spelling_to_hand_on(read, train, odd):
    rows = {"a": [0.5, 1.5, 2.5, 3.5, 4.5, *odd], "day": datetime.date(2023, 1, 2), "y": "p"}
    model = train(rows)
    with pytest.warns(DataWarning, match="could mean something else"):
        assert read("a;day\n1,234;2023-07-01", like=model)["a"].tolist() == [1.234]
    with pytest.raises(ValueError, match=r"'day' must hold dates.*dayfirst"):
        read("a,day\n1,01/07/2023", like=model)
    assert read("a,day\n1,01/07/2023", like=model, dayfirst=True)["day"].tolist() == [JULY]


@pytest.mark.parametrize("model", [None, dt.DecisionTreeClassifier()])
def test_a_bad_cell_is_blank_and_is_named(read, train, model):
    model = train("a,y\n1,p\n5,q", model)
    with pytest.warns(DataWarning, match="'a' held numbers.*line 3 has 'unknown'"):
        table = read("a,z\n1,0\nunknown,0\n5,0", like=model)
    assert cells(table["a"]) == [1, None, 5]
    assert model.predict(table)[[0, 2]].tolist() == ["p", "q"]
    with pytest.raises(ValueError, match=r"lacks the training column.*'a'.*\['A', 'z'\]"):
        read("A,z\n1,0", like=model)


@pytest.mark.parametrize(
    "model",
    [
        dt.DecisionTreeClassifier(categorical_features=["n"]),
        make_pipeline(dt.OneHotEncoder(), dt.DecisionTreeClassifier()),
        make_pipeline(dt.MultiHotEncoder(), dt.DecisionTreeClassifier()),
        GridSearchCV(dt.DecisionTreeClassifier(), {"max_depth": [2]}, cv=2),
    ],
)
def test_a_model_without_a_cleaner_gets_its_own_columns(read, train, model):
    model = train("code,n,ok,y\n01,1,true,p\n10,1,true,q\n未知,2,false,p", model)
    table = read("y,ok,n,code\nq,TRUE,1,10\np,TRUE,1,1", like=model)
    assert table.to_dict("list") == {"code": ["10", "01"], "n": [1, 1], "ok": [True, True]}
    assert model.predict(table).tolist() == ["q", "p"]


def test_a_model_fitted_without_names_takes_columns_by_position(read):
    model = dt.DecisionTreeClassifier().fit([[1, "a"], [2, "b"]], ["p", "q"])
    assert model.predict(read("u,v\n2,b", like=model)).tolist() == ["q"]
    with pytest.raises(ValueError, match="has 3 columns"):
        read("u,v,w\n2,b,0", like=model)


def test_the_target_is_read_as_the_model_gives_it(read, train):
    assert read("a,y\n1,1", like=train("a,y\n1,01\n2,02"))["y"].tolist() == ["01"]
    assert read("a,y\n1,2", like=train("a,y\n1,1\n2,2"))["y"].dtype == "int64"
    regressor = train('a,y\n1,"1,200"', make_pipeline(TableCleaner(), dt.DecisionTreeRegressor()))
    with pytest.warns(DataWarning, match="'y' held numbers.*'unknown'"):
        assert cells(read('a,y\n1,"4,800"\n1,unknown', like=regressor)["y"]) == [4800, None]


def test_a_target_with_thousands_and_a_note_loses_one_cell(read):
    with pytest.warns(DataWarning, match="line 5 has 'unknown'"):
        table = read('a,y\n0.5,200\n1,"1,200"\n2,"4,800"\n3,unknown')
    y = TableCleaner(leave_out=[]).fit_transform(table[["y"]])["y"]
    assert cells(y) == [200, 1200, 4800, None]
    with pytest.raises(ValueError, match=r"row 3 holds 'unknown'.*TableCleaner"):
        dt.DecisionTreeRegressor().fit(table[["a"]], table["y"])


@pytest.mark.parametrize("model", [TableCleaner(), dt.DecisionTreeClassifier(), "model.json"])
def test_like_must_be_fitted(read, model):
    with pytest.raises(ValueError, match="like must be a fitted"):
        read("a,b\n1,2", like=model)


def test_a_saved_model_remembers_its_spelling(read, train, tmp_path):
    dt.save(train("day;kg;y\n13/01/2023;0,5;p\n14/07/2023;0,5;q"), tmp_path / "model.json")
    model = dt.load(tmp_path / "model.json")
    table = read("kg\tday\n1,200\t01/07/2023", like=model)
    assert table.to_dict("list") == {"kg": [1.2], "day": [JULY]}
    assert model.predict(table).tolist() == ["q"]


def test_a_saved_model_remembers_units(read, train, tmp_path):
    rows = "".join(f"\n{n}元,{n}%,p" for n in range(20, 40))
    dt.save(train("rent,share,y" + rows), tmp_path / "model.json")
    model = dt.load(tmp_path / "model.json")
    table = read("rent,share\n25 元,0.3\n950元,0.85", like=model)
    assert table.to_dict("list") == {"rent": [25, 950], "share": [0.3, 0.85]}
    with pytest.warns(DataWarning, match="line 3 has '2万'"):
        assert cells(read("rent,share\n25元,120%\n2万,150%", like=model)["rent"]) == [25, None]
    with pytest.warns(DataWarning, match="line 2 lacks that unit"):
        assert cells(read("rent,share\n25,85%", like=model)["rent"]) == [25]
    with pytest.warns(DataWarning, match="line 2 has 85, which counts as 8500%"):
        read("rent,share\n25元,85", like=model)


def as_category(**kinds):
    return make_pipeline(TableCleaner(kinds=kinds), dt.DecisionTreeClassifier())


SPELT_PAIRS = [
    ("2024/1/1", "2024/1/2"),
    ("2024年1月1日", "2024年1月2日"),
    ("2024-01-01 08:00", "2024-01-01 09:00"),
    ("13/01/2024", "01/02/2024"),
    ("10%", "20%"),
    ("¥10", "¥20"),
]


@pytest.mark.parametrize(("first", "second"), SPELT_PAIRS)
def test_a_category_that_reads_as_a_value_is_known_again(read, train, first, second):
    model = train(f"a,y\n{first},p\n{second},q", as_category(a="category"))
    assert model.predict(read(f"a,z\n{first},0\n{second},0", like=model)).tolist() == ["p", "q"]
    assert model.predict(read(f"a,z\n{second},0", like=model)).tolist() == ["q"]


@pytest.mark.parametrize(("first", "second"), [p for p in SPELT_PAIRS if "%" not in p[0]])
def test_a_class_that_reads_as_a_value_is_known_again(read, train, first, second):
    content = f"a,y\n5,{first}\n7,{second}"
    model = train(content)
    table = read(content, like=model)
    assert model.score(table, table["y"]) == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a,y\n10%,p\n20%,q\n无,r\n不详,r", {"a": [0.1, 0.2], "z": [0, 0]}),
        ({"a": [datetime.time(8, 30), datetime.time(9)], "y": ["p", "q"]}, "a,z\n8:30,0\n9:00,0"),
        ("a,y\nTRUE,p\nFALSE,q", "a,z\n1,0\n0,0"),
    ],
)
def test_another_program_may_respell_a_category(read, train, old, new):
    model = train(old, as_category(a="category"))
    assert model.predict(read(new, like=model)).tolist() == ["p", "q"]


def test_categories_that_are_all_new_are_doubted(read, train):
    model = train("a,y\n男,p\n女,q")
    with pytest.warns(DataWarning, match=r"'a' holds \['M', 'F'\], and none of training's"):
        assert cells(read("a,z\nM,0\nF,0", like=model)["a"]) == ["M", "F"]
    assert cells(read("a,z\nM,0\n女,0", like=model)["a"]) == ["M", "女"]


def test_percent_signs_are_doubted_unless_training_had_shares(read, train, tmp_path):
    dt.save(train("a,y\n40,p\n85,q"), tmp_path / "model.json")
    with pytest.warns(DataWarning, match="'a' holds percentages.*remove the signs"):
        read("a,z\n85%,0", like=dt.load(tmp_path / "model.json"))
    model = train({"a": [0.4, 0.85], "y": ["p", "q"]})
    assert model.predict(read("a,z\n85%,0\n40%,0", like=model)).tolist() == ["q", "p"]


@pytest.mark.parametrize(
    "new", [{"a": [2024.10, 2024.11], "z": [0, 0]}, "a,z\n2024.09,0\n2024.1,0"]
)
def test_a_month_that_may_have_lost_its_zero_is_doubted(read, train, new):
    model = train("a,y\n2020.01,p\n2020.10,q")
    with pytest.warns(DataWarning, match="2024.1 was read as January, but may be an October"):
        read(new, like=model)
    assert read("a,z\n2024.1,0\n2024.10,0", like=model)["a"].dt.month.tolist() == [1, 10]


def test_a_target_loses_its_unit(read):
    X, y = pd.DataFrame({"rooms": [1, 3]}), pd.Series([51, 120.5], name="price")
    model = make_pipeline(TableCleaner(), dt.DecisionTreeRegressor()).fit(X, y)
    with pytest.warns(DataWarning, match="The unit '万' was taken off the target"):
        assert cells(read("rooms,price\n1,51万\n3,120.5万", like=model)["price"]) == [51, 120.5]


def test_blanks_for_one_column_are_learnt_for_that_column_alone(read, train):
    content = "age,pay,y\n999,999,p\n20,NA,q"
    table = read(content, na_values={"age": 999})
    assert (cells(table["age"]), cells(table["pay"])) == ([None, 20], [999, None])
    new = read("age,pay\n999,999", like=train(content, na_values={"age": [999]}))
    assert (cells(new["age"]), cells(new["pay"])) == ([None], [999])
    with pytest.raises(ValueError, match=r"na_values names \['aeg'\]"):
        read(content, na_values={"aeg": 999})


def test_a_category_in_another_case_is_doubted(read, train):
    model = train("a,y\nEast,p\nNorth,q")
    with pytest.warns(DataWarning, match="'east', which training lacked, though it had 'East'"):
        assert cells(read("a,z\neast,0\nNorth,0", like=model)["a"]) == ["east", "North"]


def test_a_unit_that_training_sometimes_lacked_may_be_missing(read, train, tmp_path):
    rows = [f"{mark}{'分' * (mark % 4 == 0)},{'pq'[mark > 60]}" for mark in range(40, 90)]
    dt.save(train("\n".join(["a,y", *rows])), tmp_path / "model.json")
    assert cells(read("a,z\n89分,0\n50,0", like=dt.load(tmp_path / "model.json"))["a"]) == [89, 50]


def test_a_comma_in_dollars_parts_the_thousands(read):
    assert cells(read('a,z\n"$389,489",0\n$950,0')["a"]) == [389489, 950]
