"""The formulas against SciPy, scikit-learn, NumPy and brute force."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score

import dtutils as dt
from tests.samples import messy_table, some_weights
from tests.tree import naive

SCORES = {
    "entropy": dt.information_gain,
    "gain_ratio": dt.gain_ratio,
    "squared_error": dt.variance_reduction,
}
CRITERIA = [*SCORES, "gini"]


def sample(seed, criterion="entropy"):
    X, y = messy_table(seed, 40, 0 if criterion == "squared_error" else 3, blanks=0.2)
    weights = some_weights(seed, 40)
    return X, y, np.ones(40) if weights is None else weights


@pytest.mark.parametrize("seed", range(3))
def test_impurities(seed):
    X, y, w = sample(seed)
    assert dt.entropy(y, sample_weight=w) == pytest.approx(stats.entropy(np.bincount(y, w), base=2))
    two_draws_differ = np.average(y[:, None] != y, weights=np.outer(w, w))
    assert dt.gini(y, sample_weight=w) == pytest.approx(two_draws_differ)
    counts = np.ceil(w).astype(int)
    for ddof in (0, 1):
        expected = X["smooth"].repeat(counts).var(ddof=ddof)
        assert dt.variance(X["smooth"], ddof, sample_weight=counts) == pytest.approx(expected)


def test_binary_entropy():
    p = np.linspace(0, 1, 12).reshape(3, 4)
    assert dt.binary_entropy(p) == pytest.approx(stats.entropy([p, 1 - p], base=2))


@pytest.mark.parametrize("name", ["shape", "flag"])
def test_gain_is_mutual_information_and_what_weighted_entropy_leaves(name):
    X, y, _ = sample(0)
    bits = mutual_info_score(X[name], y) / np.log(2)
    assert dt.information_gain(X[name], y) == pytest.approx(bits)
    assert dt.weighted_entropy(X[name], y) == pytest.approx(dt.entropy(y) - bits)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("criterion", SCORES)
def test_split_scores_with_blanks_and_weights(criterion, seed):
    X, y, w = sample(seed, criterion)
    for name in ("colour", "steps", "flag"):
        (branches,) = naive.multiway_splits(X[name][w > 0].astype(object))
        expected = naive.score(criterion, y[w > 0], w[w > 0], branches)
        assert SCORES[criterion](X[name], y, sample_weight=w) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("criterion", CRITERIA)
def test_thresholds_and_rankings(criterion, seed):
    X, y, w = sample(seed, criterion)
    scores = {
        name: [naive.score(criterion, y[w > 0], w[w > 0], b) for b in naive.multiway_splits(x)]
        for name, x in X[w > 0].items()
    }
    values = np.unique(X["coarse"][w > 0].dropna())
    thresholds = (values[:-1] + values[1:]) / 2

    table = dt.threshold_gains(X["coarse"], y, criterion, sample_weight=w)
    assert table.to_numpy() == pytest.approx(np.c_[thresholds, scores["coarse"]])
    best = dt.best_threshold(X["coarse"], y, criterion, sample_weight=w)
    assert best == pytest.approx((thresholds[np.argmax(scores["coarse"])], max(scores["coarse"])))

    ranking = dt.rank_features(X, y, criterion, sample_weight=w).set_index("feature")
    assert list(ranking.index) == sorted(X, key=lambda name: -max(scores[name]))
    assert ranking["score"].to_dict() == pytest.approx({n: max(s) for n, s in scores.items()})
    assert set(ranking["threshold"].dropna().index) == {"smooth", "steps", "coarse"}


def test_ties_keep_the_lowest_threshold_and_the_columns_order():
    assert dt.best_threshold([4, 3, 2, 1], list("abba")).threshold == 1.5
    X = pd.DataFrame({"z": [1, 2, 3], "text": list("pqq"), "a": [3, 2, 1]})
    assert dt.rank_features(X, list("abb"))["feature"].tolist() == ["z", "text", "a"]


@pytest.mark.parametrize("score", SCORES.values())
def test_a_useless_split_scores_exactly_zero(score):
    x, y = np.repeat(list("pqr"), [7, 21, 35]), np.tile([1, 1, 1, 2, 2, 3, 4], 9)
    assert repr(score(x, y)) == "0.0"


@pytest.mark.parametrize("impurity", [dt.entropy, dt.gini, dt.variance])
@pytest.mark.parametrize("y", [[0.1], [0.1] * 7])
def test_a_pure_node_is_exactly_zero(impurity, y):
    assert repr(impurity(y)) == "0.0"


@pytest.mark.parametrize(("impurity", "expected"), [(dt.entropy, 1.5), (dt.gini, 0.625)])
def test_shares_given_for_labels_get_a_warning_whose_advice_works(impurity, expected):
    p = [0.5, 0.25, 0.25]
    with pytest.warns(dt.DataWarning, match=r"range\(len\(p\)\) with sample_weight=p"):
        impurity(p)
    assert impurity(range(len(p)), sample_weight=p) == expected


def test_iterators_are_read_once():
    assert dt.gain_ratio(iter("aabb"), iter("ppqq")) == 1
    assert dt.rank_features(zip("abab", "aabb", strict=True), list("ppqq"))["feature"][0] == "x1"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dt.binary_entropy(3), "Divide counts by their total"),
        (lambda: dt.binary_entropy([0.5, np.nan]), "between 0 and 1"),
        (lambda: dt.binary_entropy(["cat", "dog"]), r"call entropy\(y\)"),
        (lambda: dt.variance([1, 2], ddof=2), "0 or 1"),
        (lambda: dt.variance([1, 2], ddof=1, sample_weight=[0.5, 0.5]), "more than 1"),
        (lambda: dt.variance(["a", "b"]), "row 0 holds 'a'"),
        (lambda: dt.entropy("aab"), "Pass the column itself"),
        (lambda: dt.entropy({"cat": 5, "dog": 5}), "one value for each row"),
        (lambda: dt.entropy(0.5), "one value for each row"),
        (lambda: dt.entropy(np.eye(2)), "one column"),
        (lambda: dt.best_threshold(["a", "b"], [0, 1]), "information_gain"),
        (lambda: dt.best_threshold([1, 2], [0, 1], "variance"), "squared_error"),
        (lambda: dt.best_threshold([1, 2], [0.5, 1.5]), "criterion='squared_error'"),
        (lambda: dt.rank_features([[1], [2]], [0.5, 1.5]), "criterion='squared_error'"),
    ],
)
def test_mistakes_name_their_mend(call, message):
    with pytest.raises(ValueError, match=message):
        call()
