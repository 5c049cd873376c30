import dataclasses
import datetime
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.base import clone
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import dtutils as dt
from dtutils import DataWarning, TableCleaner

pytestmark = pytest.mark.filterwarnings("error::dtutils.DataWarning")


def lists(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


def clean(cells, **parameters):
    return lists(TableCleaner(**parameters).fit_transform(pd.DataFrame({"a": cells})))


def kept(table, **parameters):
    return list(TableCleaner(**parameters).fit_transform(table.assign(other=1.5)))[:-1]


@parametrize_with_checks([TableCleaner()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["200", "1,200.5", "4,800", "unknown"], [200, 1200.5, 4800, None]),
        (["0,5", "1.200", " 3 ", "k.A."], [0.5, 1200, 3, None]),
        (["7.1%", "85%", "休学", "100%", "?"], [0.071, 0.85, None, 1, None]),
        (["$3", "$1,200.50", "ask"], [3, 1200.5, None]),
        ([1.234, 2, "absent", None], [1.234, 2, None, None]),
        ([*map(str, range(20, 31)), *["absent"] * 30], [*range(20, 31), *[None] * 30]),
        (pd.array([1, None], dtype="Int64"), [1, None]),
        (pd.to_timedelta([1, None], unit="m"), [60, None]),
        ([f"{n}元" for n in range(100, 130)] + ["面议"], [*range(100, 130), None]),
        ([f"{n}.5 kg" for n in range(30)], [n + 0.5 for n in range(30)]),
        (
            [f"{n}万" for n in range(15)] * 2 + ["8000"],
            [f"{n}万" for n in range(15)] * 2 + ["8000"],
        ),
        ([f"{n}.5-" for n in range(20)], [-n - 0.5 for n in range(20)]),
        ([f"{n}班" for n in range(1, 9)], [f"{n}班" for n in range(1, 9)]),
        (["01", "02", "12", "unknown"], ["01", "02", "12", "unknown"]),
        (["2", "4", "more"] * 5, ["2", "4", "more"] * 5),
        (["0"] * 20 + ["a", "b", "c"], ["0"] * 20 + ["a", "b", "c"]),
        (pd.Categorical([1, 2, 1]), ["1", "2", "1"]),
        (["+", "-", "?"], ["+", "-", None]),
        ([True, False, None], ["true", "false", None]),
    ],
)
def test_guesses(cells, expected):
    assert clean(cells) == {"a": expected}


@pytest.mark.parametrize(
    "cells",
    [
        ["13/01/2024", "01/07/2023", "unknown"],
        ["2024年1月13日", "2023-07-01", "2023-02-30"],
        [datetime.date(2024, 1, 13), datetime.date(2023, 7, 1), None],
        pd.to_datetime(["2024-01-13", "2023-07-01", None]),
        pd.to_datetime(["2024-01-13", "2023-07-01", None]).tz_localize("Asia/Shanghai"),
        pd.PeriodIndex(["2024-01-13", "2023-07-01", None], freq="D"),
    ],
)
def test_dates_become_parts(cells):
    assert clean(cells) == {
        "a (year)": [2024, 2023, None],
        "a (month)": [1, 7, None],
        "a (day)": [13, 1, None],
        "a (weekday)": [5, 5, None],
    }


def test_the_hour_is_the_clocks():
    parts = clean(["2024-01-15T07:30:00+08:00"])
    assert (parts["a (hour)"], parts["a (weekday)"]) == ([7], [0])


@pytest.mark.parametrize("form", ["2024.{}", "2024-{:02}", "2024年{}月"])
def test_months_are_dates(form):
    assert clean([form.format(month) for month in (1, 10, 11)])["a (month)"] == [1, 10, 11]


def test_dates_that_can_be_read_in_two_ways_are_not_guessed():
    table = pd.DataFrame({"a": ["01/07/2023", "02/08/2023"]})
    with pytest.warns(DataWarning, match="'a' was left out.*dayfirst"):
        assert kept(table) == []
    with pytest.raises(ValueError, match=r"'a' must hold dates.*dayfirst"):
        kept(table, kinds={"a": "date"})
    assert clean(table["a"], dayfirst=True)["a (month)"] == [7, 8]
    assert clean(table["a"], dayfirst=False)["a (month)"] == [1, 2]


def test_ranges_of_times_are_not_silently_made_blank():
    with pytest.warns(DataWarning, match="'a' was left out.*range of times"):
        assert kept(pd.DataFrame({"a": ["2024-01-14 09:00-10:30", "2024-01-14 14:00-15:30"]})) == []


def test_an_unsure_decimal_mark_is_told_once_and_can_be_settled():
    cells = ["200", "1,200", "4,800", "unknown"]
    with pytest.warns(DataWarning, match="'1,200' was read as 1200") as caught:
        assert clean(cells)["a"] == [200, 1200, 4800, None]
    assert len(caught) == 1
    assert clean(cells, decimal=",")["a"] == [200, 1.2, 4.8, None]


def test_identifiers_go_and_features_stay_even_after_a_split():
    rng, n = np.random.default_rng(0), 60
    table = pd.DataFrame(
        {
            "编号": rng.permutation(n) + 100,
            "PassengerId": rng.permutation(n),
            "手机号码": rng.permutation(n) + 13_800_000_000,
            "座位": [f"{i}号" for i in rng.permutation(n)],
            "instant": np.arange(n) + 1,
            "name": [f"person {i}" for i in range(n)],
            "empty": np.nan,
            "mileage": np.sort(rng.choice(200_000, n, replace=False)),
            "year": np.arange(n) + 1960,
            "paid": rng.permutation(n),
            "share": ["休学", *(f"{i}.5%" for i in range(n - 1))],
        }
    )
    for rows in (table, train_test_split(table, random_state=0)[0]):
        assert kept(rows) == ["mileage", "year", "paid", "share"]
    assert kept(table, leave_out="year") == list(table.drop(columns="year"))
    assert kept(table, kinds={"instant": "number"})[0] == "instant"


def test_kinds_overrule():
    assert clean([10, 20, None], kinds={"a": "category"}) == {"a": ["10", "20", None]}
    assert clean(["01", "02", "x"], kinds={"a": "number"}) == {"a": [1, 2, None]}
    assert clean([20240315], kinds={"a": "date"})["a (day)"] == [15]


@pytest.mark.parametrize("new", [[999, 5], [999.0, 5.0], ["999", "5"], ["999.0", "5"]])
@pytest.mark.parametrize("blanks", [{"a": 999}, {"a": ["999"]}, [999, -1]])
@pytest.mark.parametrize("old", [[1, 999, 3], ["1", "999", "3"]])
def test_a_code_for_blank_is_blank_in_new_rows_too(old, blanks, new):
    cleaner = TableCleaner(blanks=blanks).fit(pd.DataFrame({"a": old}))
    assert lists(cleaner.transform(pd.DataFrame({"a": new}))) == {"a": [None, 5]}
    assert cleaner.summary().loc["a", "cells made blank"] == 1


def test_categories_and_dates_may_have_codes_for_blank():
    assert clean(["x", "未知", "y"], blanks=["未知"]) == {"a": ["x", None, "y"]}
    days = pd.to_datetime(["1900-01-01", "2024-01-02"])
    assert clean(days, blanks={"a": "1900-01-01"})["a (year)"] == [None, 2024]


def test_new_rows_are_taken_by_name_and_keep_their_index():
    old = pd.DataFrame({"id": list("abcdef"), "code": ["01", "02", "12"] * 2, "kg": range(2, 8)})
    new = pd.DataFrame({"extra": 0, "kg": ["3", "heavy"], "code": [2, 7]}, index=[8, 8])
    cleaner = TableCleaner().fit(old)
    with pytest.warns(DataWarning, match=r"'kg'.*row 1 \(index 8\) has 'heavy'"):
        cleaned = cleaner.transform(new)
    assert lists(cleaned) == {"code": ["02", "7"], "kg": [3, None]}
    assert cleaned.index.tolist() == [8, 8]
    assert cleaned["code"].cat.categories.tolist() == ["01", "02", "12", "7"]
    with pytest.raises(ValueError, match=r"lacks the training column.*'kg'"):
        cleaner.transform(new.drop(columns="kg"))


@pytest.fixture
def messy():
    return pd.DataFrame(
        {
            "No.": range(1, 7),
            "day": [f"{day}/01/2024" for day in range(10, 16)],
            "rent": ["950", "1,200.5", "ask", "700", "999", "800"],
            "town": ["a", "b", None] * 2,
            "lift": [True, False] * 3,
        }
    )


def test_a_row_alone_is_cleaned_as_in_its_table(messy):
    cleaner = TableCleaner().fit(messy)
    whole, before = cleaner.transform(messy), messy.copy()
    for row in range(len(messy)):
        assert_frame_equal(
            cleaner.transform(messy.iloc[row].to_frame().T), whole.iloc[[row]], check_dtype=False
        )
    assert_frame_equal(messy, before)
    assert list(cleaner.get_feature_names_out()) == list(whole)
    assert cleaner.sources_ == ["day"] * 4 + ["rent", "town", "lift"]


def test_it_shows_what_it_did(messy):
    cleaner = TableCleaner(blanks={"rent": 999}).fit(messy)
    assert cleaner.summary().loc["rent"].tolist() == ["kept as numbers", 2, "999, ask"]
    assert "left out, since it names or numbers" in cleaner._repr_mimebundle_()["text/plain"]


def test_what_it_learns_is_plain_data(messy):
    model = make_pipeline(TableCleaner(), dt.DecisionTreeClassifier()).fit(messy, list("aabbab"))
    json.dumps([dataclasses.asdict(plan) for plan in model[0].treatments_])
    for twin in (pickle.loads(pickle.dumps(model)), clone(model).fit(messy, list("aabbab"))):
        assert twin.predict(messy).tolist() == list("aabbab")


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"leave_out": ["twon"]}, r"leave_out names \['twon'\].*'town'"),
        ({"kinds": {"twon": "number"}}, "kinds names"),
        ({"blanks": {"twon": 9}}, "blanks names"),
        ({"kinds": {"town": str}}, "Choose from.*'category'"),
        ({"kinds": ["town"]}, "kinds must be a dict"),
        ({"decimal": ";"}, "decimal must be"),
        ({"dayfirst": "yes"}, "dayfirst must be"),
        ({"leave_out": ["No.", "day", "rent", "town", "lift"]}, "Every column"),
    ],
)
def test_bad_parameters_say_what_to_type(messy, parameters, message):
    with pytest.raises(ValueError, match=message):
        TableCleaner(**parameters).fit(messy)


@pytest.mark.parametrize(("blank", "other", "value"), [("999%", "5%", 0.05), ("¥999", "¥5", 5)])
def test_a_blank_may_be_named_with_its_sign(blank, other, value):
    assert clean([blank, other], blanks=[blank]) == {"a": [None, value]}
    assert clean([float(value), 9.99 if "%" in blank else 999], blanks=[blank])["a"][1] is None


def test_a_blank_date_may_be_named_as_the_file_writes_it():
    dates = pd.to_datetime(["1900-01-01", "2024-03-05"])
    assert clean(dates, blanks=["1900年1月1日"])["a (year)"] == [None, 2024]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0", "0", "0", "5%"], [0, 0, 0, 0.05]),
        (["0", "￥3", "¥6"], [0, 3, 6]),
        ([f"{area}m2" for area in range(50, 70)], list(range(50, 70))),
        ([f"{mark}{'分' * (mark % 2)}" for mark in range(50, 70)], list(range(50, 70))),
        ([*map(str, range(50, 70)), "72元"], [*range(50, 70), 72]),
    ],
)
def test_amounts_that_leave_no_doubt_are_all_read(cells, expected):
    assert clean(cells) == {"a": expected}


@pytest.mark.parametrize("text", ["2024年1月5号", "2024/1/5 星期五", "2024年1月5日周五 0:00"])
def test_chinese_dates_in_speech_or_with_their_weekday(text):
    assert [part[0] for part in clean([text]).values()] == [2024, 1, 5, 4]


@pytest.mark.parametrize(
    "forms",
    [
        ("{}.5万", "{}亿"),
        ("{}kg", "{}g"),
        ("1.{}万", "{}00"),
        ("8:{}:00", "{} days, 2:00:00"),
        ("2024年1月1日 13时{}分",) * 2,
    ],
)
def test_unread_amounts_are_not_left_out_in_silence(forms):
    table = pd.DataFrame({"a": [forms[k % 2].format(k) for k in range(10, 40)]})
    with pytest.warns(DataWarning, match="'a' was left out.*look like amounts or times"):
        assert kept(table) == []
    assert kept(table, leave_out=["a"]) == []


@pytest.mark.parametrize(
    "form",
    [
        "138-1234-56{}",
        "2021A0{}",
        "1301021990010112{}X",
        "S{}",
        "{} Main Street",
        "{}_cat.jpg",
        "20{}年报告全文",
    ],
)
def test_codes_are_left_out_without_a_warning(form):
    assert kept(pd.DataFrame({"a": [form.format(k) for k in range(10, 40)]})) == []


@pytest.mark.parametrize("odd", ["8个月", "8万", "8k", "8lb", "8A", "800元"])
def test_a_suffix_that_may_change_the_meaning_is_never_dropped(odd):
    assert clean([*map(str, range(1, 16)), odd])["a"][-1] is None


@pytest.mark.parametrize(
    ("old", "new"), [("$5", "€5"), ("$5", "500%"), ("2024-01-01 10:00+01:00", "2024-01-01 10:00Z")]
)
def test_another_sign_or_zone_is_another_category(old, new):
    cleaner = TableCleaner(kinds={"a": "category"}).fit(pd.DataFrame({"a": [old, "free"]}))
    assert lists(cleaner.transform(pd.DataFrame({"a": [new]}))) == {"a": [new]}
