"""Tables that have tripped other libraries, through every estimator and every grower."""

import datetime
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier

import dtutils as dt
from tests.samples import ESTIMATORS, assert_same_trees, every_model, messy_table, outputs, trees_of
from tests.tree import naive

pytestmark = pytest.mark.filterwarnings("error")

Y = np.repeat([0, 1], 20)
TREES, FORESTS, CLASSIFIERS, REGRESSORS = (
    ESTIMATORS[:2],
    ESTIMATORS[2:4],
    ESTIMATORS[::2],
    ESTIMATORS[1::2],
)
CLOSE_PAIRS = [
    (20240315, 20240316),
    (2e-9, 8e-9),
    (1.0, np.nextafter(1.0, 2)),
    (np.nextafter(1.0, 0), 1.0),
    (0.0, 5e-324),
    (-1e300, 1e300),
    (2**53 - 1, 2**53),
]


@pytest.fixture(params=every_model())
def model(request):
    return clone(request.param)


def only(kinds):
    return pytest.mark.parametrize("model", list(every_model(*kinds)), indirect=True)


def halves(first, second, dtype=None, name="x"):
    return pd.DataFrame({name: pd.Series([first] * 20 + [second] * 20, dtype=dtype)})


def learns(model, X, y=Y):
    return np.array_equal(np.rint(model.fit(X, y).predict(X)), y)


def is_booster(model):
    return hasattr(model, "staged_predict")


def is_multiway(model):
    return getattr(model, "branching", "") == "multiway"


def test_numbers_of_any_size_are_told_apart(model):
    for low, high in CLOSE_PAIRS:
        assert learns(model, halves(low, high))
        printed = dt.export_text(model).split()[2]
        assert low <= float(printed) == trees_of(model)[0].root.threshold < high


@pytest.mark.parametrize(("low", "high"), CLOSE_PAIRS)
def test_the_formulas_tell_them_apart_too(low, high):
    X = halves(low, high)
    threshold, gain = dt.best_threshold(X["x"], Y)
    assert low <= threshold < high
    assert gain == pytest.approx(1)
    assert dt.information_gain(X["x"], Y) == dt.gain_ratio(X["x"], Y) == 1
    assert dt.rank_features(X, Y)["threshold"][0] == threshold


@only(REGRESSORS)
@pytest.mark.parametrize(("low", "high"), [(1e9, 1e9 + 1), (0, 1e-9), (0.1, 0.3)])
def test_targets_of_any_size_are_told_apart(model, low, high):
    X, y = halves(0, 1), halves(low, high)["x"]
    if hasattr(model, "bootstrap"):
        model.set_params(n_estimators=20)  # enough for a plain sum to drift
    predicted = model.fit(X, y).predict(X)
    assert {tree.n_leaves for tree in trees_of(model)} == {2}
    if is_booster(model):
        assert_allclose(predicted, y, rtol=0, atol=0.2 * (high - low))
    else:
        assert_array_equal(predicted, y)
        assert all((tree.impurity >= 0).all() for tree in trees_of(model))
    assert dt.variance(y) == pytest.approx((high - low) ** 2 / 4, abs=0, rel=1e-12)
    assert dt.variance_reduction(X["x"], y) == dt.variance(y)
    gain = dt.best_threshold(X["x"], y, "squared_error").gain
    assert gain == pytest.approx(dt.variance(y), abs=0, rel=1e-12)


def test_a_printed_threshold_has_no_rounding_noise(model):
    assert dt.export_text(model.fit(halves(0.001, 0.003), Y)).startswith("x <= 0.002 ->")
    assert dt.export_text(model.fit(halves(0.1, 0.2), Y)).startswith("x <= 0.15 ->")


def test_printed_rules_reproduce_the_training_predictions(model):
    X, y = messy_table(0, 50, 2 * is_classifier(model), blanks=0.2 * (not is_multiway(model)))
    X = X.assign(smooth=1e6 + X["smooth"] * 1e-7)
    if hasattr(model, "bootstrap"):
        model.set_params(bootstrap=False)  # so that every row is a training row of every tree
    tree = np.ravel(getattr(model.fit(X, y), "estimators_", model))[0]
    rules = tree.to_dict()
    assert [naive.follow(rules, row) for row in X.to_dict("records")] == tree.predict(X).tolist()
    lines = [line.lstrip("| ").split(" -> ")[0] for line in dt.export_text(model).splitlines()]
    keys = [(node.condition.feature, node.condition.key) for node in list(tree.tree_.walk())[1:]]
    for line, (feature, key) in zip(lines, keys, strict=True):
        assert line.replace(" = ", " ").replace(" ", "") == (feature + key).replace(" ", "")


@only(CLASSIFIERS)
def test_labels_come_back_as_they_came(model):
    X = halves(0, 1)
    pairs = [("是", "否"), (-1, 1), (2, 1), (True, False), (1.0, 2.0), ("1", 1), (2**70, 0)]
    for pair in pairs:
        y = [pair[0]] * 20 + [pair[1]] * 20
        assert repr(model.fit(X, y).predict(X).tolist()) == repr(y)
        assert model.score(X, y) == dt.entropy(y) == dt.information_gain(X["x"], y) == 1
    for dtype, pair in [
        ("category", "ba"),
        ("string", "ba"),
        ("Int64", (7, 3)),
        ("boolean", Y[::39]),
    ]:
        y = halves(*pair, dtype)["x"]
        assert repr(model.fit(X, y).predict(X).tolist()) == repr(y.tolist())
        assert model.classes_.tolist() == sorted(set(y))


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[1], [2], [3]], [7, 7, 7]),
        ([[1, "a"]], [7]),
        ([[1, "a"]] * 6, [0, 1, 2] * 2),
        ([[None]] * 4, [0, 1] * 2),
        (np.full((4, 2), np.nan), [0, 1] * 2),
    ],
    ids=["one class", "one row", "identical rows", "None", "NaN"],
)
def test_nothing_to_learn_gives_a_leaf(model, X, y):
    model.fit(X, y)
    assert {tree.n_nodes for tree in trees_of(model)} == {1}
    assert not model.feature_importances_.any()
    assert dt.export_text(model).startswith("always")
    assert min(y) <= model.predict(X)[0] <= max(y)
    if is_classifier(model):
        assert model.predict_proba(X).shape == (len(y), len(set(y)))
        assert_allclose(model.predict_proba(X).sum(axis=1), 1)
    assert not dt.rank_features(X, y)["score"].any()


def test_constant_and_wholly_blank_columns_are_ignored(model):
    idle = {"one": 1.0, "word": "a", "nan": np.nan, "none": None}
    X = halves(0, 1).assign(**idle).iloc[:, ::-1]
    assert learns(model, X)
    assert model.feature_importances_.tolist() == [0, 0, 0, 0, 1]
    assert_array_equal(outputs(model, X.assign(nan="text", none=3)), outputs(model, X))
    for name in idle:
        assert dt.information_gain(X[name], Y) == dt.gain_ratio(X[name], Y) == 0
        assert (dt.variance_reduction(X[name], Y), dt.weighted_entropy(X[name], Y)) == (0, 1)
    assert dt.threshold_gains(X["nan"], Y).empty
    assert dt.best_threshold(X["one"], Y) == pytest.approx((np.nan, 0), nan_ok=True)


def plain_table():
    X, y = messy_table(0, 40)
    flag = X["flag"].astype(object).mask(X.index % 7 == 0)
    return X.assign(flag=flag).astype({"colour": object, "shape": object}), y


def read_only(array):
    array = np.array(array)
    array.flags.writeable = False
    return array


DISGUISES = {
    "str": lambda X: X.astype({"colour": "str", "shape": "string"}),
    "category": lambda X: X.astype(dict.fromkeys(["colour", "shape", "flag"], "category")),
    "unused categories": lambda X: X.astype({"colour": pd.CategoricalDtype([*"zywkbgr"], True)}),
    "nullable": lambda X: X.astype({"steps": "Int64", "flag": "boolean", "coarse": "Float64"}),
    "object": lambda X: X.astype(object),
    "None": lambda X: X.astype(object).where(X.notna(), None),
    "NA": lambda X: X.astype(object).where(X.notna(), pd.NA),
    "Decimal": lambda X: X.assign(smooth=X["smooth"].map(Decimal)),
    "shuffled index": lambda X: X.set_axis(np.arange(len(X))[::-1] // 2),
    "lists": lambda X: X.to_numpy().tolist(),
    "tuples": lambda X: list(X.itertuples(index=False)),
    "records": lambda X: X.to_dict("records"),
    "rows": lambda X: [row for _, row in X.iterrows()],
    "masked": lambda X: np.ma.masked_array(X.astype(object).fillna(0).to_numpy(), X.isna()),
    "read-only objects": read_only,
}


def test_every_container_and_dtype_is_its_plain_equivalent(model):
    X, y = plain_table()
    plain = clone(model.set_params(max_depth=3)).fit(X, y)
    for name, disguise in DISGUISES.items():
        assert_same_trees(model.fit(disguise(X), pd.Series(y)), plain)
        assert_array_equal(outputs(plain, disguise(X)), outputs(plain, X), err_msg=name)
        assert_array_equal(outputs(model, disguise(X[:1])), outputs(plain, X[:1]), err_msg=name)


@pytest.mark.parametrize("disguise", DISGUISES.values(), ids=DISGUISES)
def test_the_formulas_see_through_them_too(disguise):
    X, y = plain_table()
    expected = dt.rank_features(X, y)[["score", "threshold"]]
    assert_array_equal(dt.rank_features(disguise(X), pd.Series(y)).iloc[:, 1:], expected)
    table = pd.DataFrame(disguise(X))
    for position, name in enumerate(X):
        for score in (dt.weighted_entropy, dt.gain_ratio, dt.variance_reduction):
            assert score(table.iloc[:, position], pd.Series(y)) == score(X[name], y)


def test_arrays_of_any_layout_are_read_and_never_written_to(model):
    X = np.random.default_rng(0).integers(9, size=(40, 3))
    plain = clone(model).fit(X.astype(float), Y, np.ones(40))
    spaced = np.repeat(X * 1.0, 2, axis=1)[:, ::2]
    for table in (read_only(X * 1.0), np.asfortranarray(X, np.float32), X.astype(np.uint8), spaced):
        assert_same_trees(model.fit(table, read_only(Y * 1.0), read_only(np.ones(40))), plain)
        assert_array_equal(outputs(model, table), outputs(plain, X))


def test_integer_categories_are_unordered(model):
    codes = pd.DataFrame({"a": 0.5, "code": np.tile([1, 2, 3, 2], 10)})
    y = (codes["code"] == 2).to_numpy(dtype=int)
    assert learns(model.set_params(max_depth=1), codes.astype({"code": "category"}), y)
    assert_array_equal(np.rint(model.predict(codes.astype(float))), y)
    for declared in (["code"], "code", [1], [False, True]):
        assert learns(model.set_params(categorical_features=declared), codes, y)


def test_odd_text_stays_plain_text(model):
    X = halves("men's", "$5-$10 <b>", name="年龄<30")
    assert learns(model, X)
    assert "年龄<30 = men's ->" in dt.export_text(model)
    assert "年龄<30 = $5-$10 <b> ->" in dt.export_text(model)


def test_an_unseen_category_gets_one_answer_however_it_is_spelt(model):
    answers = []
    for common, rare, unseen in ["abc", "cba", "bca", "甲乙丙"]:
        model.fit([[common]] * 30 + [[rare]] * 10, [0] * 30 + [1] * 10)
        answers += [outputs(model, [[unseen]]), outputs(model, [[None]])]
    assert_allclose(answers, [answers[0]] * 8)


def test_only_the_blanks_tell_the_classes_apart(model):
    for known in (np.arange(20.0), [5] * 20, ["a"] * 20, ["a", "b"] * 10):
        X = pd.DataFrame({"x": [*known, *[None] * 20]})
        if is_multiway(model):  # C4.5 gives blanks no say
            assert not model.fit(X, Y).feature_importances_.any()
        else:
            assert learns(model, X)
            assert "x is missing ->" in dt.export_text(model)


@only(TREES + FORESTS)
def test_xor(model):
    for no, yes in [(0, 1), ("no", "yes")]:
        assert learns(model, [[no, no], [no, yes], [yes, no], [yes, yes]] * 10, [0, 1, 1, 0] * 10)


@only([dt.DecisionTreeClassifier])
def test_a_tree_deeper_than_pythons_recursion_limit(model, tmp_path):
    X, y = np.arange(1500.0)[:, None], np.arange(1500) % 2
    assert learns(model, X, y)
    assert model.get_depth() == 1499
    assert len(dt.export_text(model).splitlines()) == 2 * 1499
    assert "cut at depth" in model._repr_mimebundle_()["text/plain"]
    assert list(model.to_dict()) == ["x0"]
    dt.save(model, tmp_path / "deep.json")
    for copy in (pickle.loads(pickle.dumps(model)), dt.load(tmp_path / "deep.json")):
        assert_same_trees(copy, model)
    assert model.prune(X[-2:], y[-2:]).get_depth() == 1499
    assert model.prune(X[-2:], y[-2:], method="pre").get_depth() == 0


@only([dt.RandomForestRegressor, dt.GradientBoostingRegressor])
def test_ensembles_of_such_trees(model):
    X, y = np.arange(1500.0)[:, None], np.arange(1500) % 2
    boosting = {"max_depth": None, "max_bins": None, "min_child_weight": 0, "reg_lambda": 0}
    model.set_params(n_estimators=1, **boosting if is_booster(model) else {"bootstrap": False})
    assert learns(model, X, y)
    assert trees_of(pickle.loads(pickle.dumps(model)))[0].depth == 1499


def test_an_identifier_is_named_and_ensembles_skip_it(model):
    X = halves(0, 1).assign(student=[f"no. {i}" for i in range(40)]).iloc[:, ::-1]
    with pytest.warns(dt.DataWarning, match="'student' is different in nearly every row") as caught:
        model.fit(X, Y)
    assert [warning.filename for warning in caught] == [__file__]
    if hasattr(model, "estimators_"):
        assert model.feature_importances_.tolist() == [0, 1]
        with pytest.warns(dt.DataWarning, match="'student'"):
            assert not model.fit(X[["student"]], Y).feature_importances_.any()


def test_numbers_stored_as_text_are_named(model):
    X = pd.DataFrame({"price": ["3.5", "4.1", "?", "1,200"] * 10})
    with pytest.warns(dt.DataWarning, match=r"'price' holds numbers stored as text.*'\?'"):
        model.fit(X, Y)
    model.fit(X.astype("category"), Y)  # the advice silences it
    with pytest.warns(dt.DataWarning, match="'price' holds numbers stored as text.*skip it"):
        model.fit(X.assign(price=[f"{i}.5" for i in range(40)]), Y)


@pytest.mark.parametrize("score", [dt.information_gain, dt.variance_reduction, dt.rank_features])
@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([f"no. {i}" for i in range(40)], "different in nearly every row"),
        (["3.5", "4.1", "?", "3.5"] * 10, "numbers stored as text"),
        ([3.5, 4.1, "?", 3.5] * 10, "numbers stored as text"),
        (["2024-03-15", "2024/3/16 08:00", "2024年3月17日", "?"] * 10, "dates stored as text"),
        ([f"15.03.{year}" for year in range(1980, 2020)], "dates stored as text.*skip it"),
        (2**60 + np.arange(40), "too long for float64"),
        (np.arange(40, dtype=object) - 2**70, "too long for float64"),
    ],
)
def test_the_formulas_warn_too(score, cells, message):
    with pytest.warns(dt.DataWarning, match=f"'mine' .*{message}"):
        score(pd.DataFrame({"mine": cells}), Y)


DATES = {
    "datetime64": pd.date_range("2024-03-15", periods=40),
    "time zone": pd.date_range("2024-03-15", periods=40, tz="UTC"),
    "period": pd.period_range("2024-03", periods=40, freq="M"),
    "duration": pd.to_timedelta(range(40), unit="h"),
    "date objects": [datetime.date(2024, 3, 15)] * 40,
    "NumPy objects": pd.Series([np.datetime64(1, "ns")] * 40, dtype=object),
    "category": pd.Categorical(pd.date_range("2024-03-15", periods=40)),
}


def test_dates_are_refused_with_how_to_turn_them_into_numbers(model):
    for dates in DATES.values():
        X = pd.DataFrame({"when": dates})
        for refuser in (model.fit, dt.rank_features, dt.information_gain, dt.best_threshold):
            with pytest.raises(ValueError, match=r"'when' holds dates.*\.dt\.year"):
                refuser(X, Y)
        with pytest.raises(ValueError, match="'when'"):
            model.fit(halves(0, 1, name="when"), Y).predict(X)
