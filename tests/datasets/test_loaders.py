from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from dtutils import datasets

TEXTBOOK = Path(__file__).parents[1] / "textbook" / "data"
CHINESE_TABLES = [
    (datasets.load_watermelon, {"version": "2.0"}, "watermelon_2"),
    (datasets.load_watermelon, {"version": "2.0a"}, "watermelon_2_alpha"),
    (datasets.load_watermelon, {"version": "3.0"}, "watermelon_3"),
    (datasets.load_loans, {}, "lihang_loan_5_1"),
]


def published(name, index_col=0):
    return pd.read_csv(TEXTBOOK / f"{name}.csv", index_col=index_col, encoding="utf-8")


def whole(dataset):
    return pd.concat(dataset, axis=1)


@pytest.mark.parametrize(("load", "options", "name"), CHINESE_TABLES)
def test_chinese_is_the_books(load, options, name):
    assert_frame_equal(whole(load(**options, language="zh")), published(name))


@pytest.mark.parametrize(("load", "options", "name"), CHINESE_TABLES)
def test_english_keeps_every_grouping_and_the_order_of_classes(load, options, name):
    english, chinese = whole(load(**options)), published(name)
    assert english.to_csv().isascii()
    for (_, ours), (_, theirs) in zip(english.items(), chinese.items(), strict=True):
        assert pd.factorize(ours)[0].tolist() == pd.factorize(theirs)[0].tolist()
    ranks = [pd.factorize(table.iloc[:, -1], sort=True)[0].tolist() for table in (english, chinese)]
    assert ranks[0] == ranks[1]


@pytest.mark.parametrize("subset", ["train", "validation"])
def test_watermelon_subsets_are_the_books(subset):
    table = published("watermelon_2_split")
    expected = table[table.pop("split") == subset]
    assert_frame_equal(whole(datasets.load_watermelon(subset=subset, language="zh")), expected)


def test_watermelon_3a_is_the_number_columns_of_3():
    expected = published("watermelon_3").iloc[:, -3:]
    assert_frame_equal(whole(datasets.load_watermelon("3.0a", language="zh")), expected)
    assert list(whole(datasets.load_watermelon("3.0a"))) == ["density", "sugar", "good"]


def test_the_best_stumps_of_the_adaboost_example_are_the_books():
    X, y = datasets.load_adaboost_example()
    wrong = {t + 0.5: (X["x"].le(t) != (y == 1)).sum() for t in range(9)}
    assert {t: n for t, n in wrong.items() if min(n, 10 - n) <= 3} == {2.5: 3, 8.5: 3}


def test_other_textbook_tables():
    assert_frame_equal(whole(datasets.load_pets()), published("ng_pets"))
    assert_frame_equal(whole(datasets.load_pets(ears=3)), published("ng_pets_3ears"))
    assert_frame_equal(
        whole(datasets.load_pets(target="weight")), published("ng_pets").drop(columns="cat")
    )
    assert_frame_equal(whole(datasets.load_weather()), published("weather_nominal"))
    assert_frame_equal(
        whole(datasets.load_boosting_example()), published("lihang_boosting_8_2", None)
    )


def test_real_tables_have_their_published_totals():
    X, y = datasets.load_penguins()
    assert y.value_counts().to_dict() == {"Adelie": 152, "Gentoo": 124, "Chinstrap": 68}
    assert X.isna().any(axis=1).sum() == 11
    X, y = datasets.load_adult()
    assert (y == ">50K").sum() == 7841
    assert X.isna().any(axis=1).sum() == 2399
    X, y = datasets.load_bike_sharing()
    assert y.sum() == 3_292_679
    assert X.index.is_monotonic_increasing
    assert X.index.year.unique().tolist() == [2011, 2012]


def test_each_bank_message_comes_once_with_an_embedding_of_length_1():
    X, y = datasets.load_banking()
    assert X["text"].str.lower().is_unique
    assert y.nunique() == 6
    assert np.linalg.norm(X.drop(columns="text"), axis=1) == pytest.approx(1, abs=2e-4)


def test_embeddings_lie_beside_their_own_messages():
    X, y = datasets.load_banking()
    embeddings = X.drop(columns="text").to_numpy()
    similarity = embeddings @ embeddings.T - 2 * np.eye(len(y))
    assert np.mean(y.to_numpy()[similarity.argmax(axis=1)] == y) > 0.95
    # Within one intent, too: the messages that say "PIN" are the nearest to one another.
    rows = (y == "pin_blocked").to_numpy()
    says_pin = X["text"][rows].str.contains(r"\bpin\b", case=False).to_numpy()
    nearest = similarity[rows][:, rows].argmax(axis=1)
    assert says_pin[nearest][~says_pin].mean() < 0.6 < says_pin[nearest][says_pin].mean()


def test_basketball_explains_all_but_one_hobbyist():
    X, y = datasets.load_hobbies()
    assert (X["hobbies"].str.contains("basketball") != (y == "yes")).sum() == 1


@pytest.mark.parametrize(
    ("load", "option"),
    [
        (datasets.load_pets, "target"),
        (datasets.load_pets, "ears"),
        (datasets.load_watermelon, "version"),
        (datasets.load_watermelon, "subset"),
        (datasets.load_watermelon, "language"),
        (datasets.load_loans, "language"),
    ],
)
def test_unknown_choices_are_refused(load, option):
    with pytest.raises(ValueError, match=f"{option} must be one of"):
        load(**{option: "other"})


def test_every_bundled_file_has_a_recorded_source():
    folder = Path(datasets.__file__).parent / "data"
    sources = (folder / "SOURCES.md").read_text(encoding="utf-8")
    names = [path.name for path in folder.iterdir() if path.name != "SOURCES.md"]
    assert names
    assert [name for name in names if f"`{name}`" not in sources] == []
