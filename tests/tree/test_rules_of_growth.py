"""One small table for each rule by which a tree stops, breaks a tie or routes a row."""

import numpy as np
import pandas as pd
import pytest

import dtutils as dt
from tests.samples import assert_same_trees, messy_table
from tests.tree import naive

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


@pytest.fixture(params=["readable", "compiled"])
def grow(request):
    def fit(X, y, weights=None, **options):
        X = pd.DataFrame(X) if isinstance(X, dict) else X
        return dt.DecisionTreeClassifier(engine=request.param, **options).fit(X, list(y), weights)

    return fit


def multiway(X, y, weights=None, **options):
    model = dt.DecisionTreeClassifier(branching="multiway", **options)
    return model.fit(pd.DataFrame(X), list(y), weights)


@pytest.mark.parametrize(
    ("x", "y", "options", "reason"),
    [
        ([1, 2, 3, 4], "aaaa", {}, "pure"),
        ([1, 2, 3, 4], "aabb", {"max_depth": 0}, "at max_depth"),
        ([1, 2, 3, 4], "aabb", {"min_gain": 1}, "gain too small"),
        ([1, 2, 3, 4], "aabb", {"min_gain": 0.999}, None),
        ([1, 2, 3, 4], "aabb", {"min_samples_split": 5}, "too few rows"),
        ([1, 2, 3, 4], "aabb", {"min_samples_split": 4}, None),
        ([1, 1, 1, 1], "aabb", {}, "no allowed question separates its rows"),
        ([1, 2, 2, 2], "aabb", {"min_samples_leaf": 2}, "no allowed question separates its rows"),
    ],
)
def test_any_one_rule_makes_a_leaf(grow, x, y, options, reason):
    assert grow({"x": x}, y, **options).tree_.root.stop_reason == reason


def test_zero_gain_splits_unless_min_gain_is_given(grow):
    assert grow(*XOR).get_n_leaves() == 4
    assert grow(*XOR, min_gain=0).get_n_leaves() == 1


def test_min_gain_is_not_scaled_by_the_nodes_size(grow):
    # The second split gains a whole bit, but on a tenth of the rows.
    assert grow({"x": range(20)}, "a" * 18 + "bc", min_gain=0.4).get_n_leaves() == 3


def test_limits_count_rows_of_positive_weight_once_each(grow):
    X, y, weights = {"x": [1, 2, 3, 4, 5]}, "abbbb", [50, 0, 1, 1, 1]
    assert grow(X, y, weights, min_samples_split=5).get_n_leaves() == 1
    assert grow(X, y, weights, min_samples_leaf=2).tree_.root.threshold == 3.5


def test_a_weightless_row_moves_no_threshold(grow):
    assert grow({"x": [1, 2, 9]}, "aab", [1, 0, 1]).tree_.root.threshold == 5


def test_a_value_on_the_threshold_goes_left(grow):
    model = grow([[1], [2]], "ab")
    assert model.predict([[1.5], [np.nextafter(1.5, 2)]]).tolist() == ["a", "b"]


def test_ties_go_to_the_earliest_column_then_the_lowest_threshold(grow):
    columns = {"up": [1, 2, 3, 4], "down": [4, 3, 2, 1], "text": list("pqqq")}
    for first in columns:
        assert grow({first: None} | columns, "abba").tree_.root.feature == first
    assert grow(columns, "abba").tree_.root.threshold == 1.5


@pytest.mark.parametrize(("lead", "winner"), [(1e-12, "first"), (1e-6, "second")])
def test_only_a_lead_as_small_as_rounding_is_a_tie(grow, lead, winner):
    X = {"first": [0, 1, 1], "second": [1, 1, 0]}
    assert grow(X, "aba", [1, 1, 1 + lead]).tree_.root.feature == winner


def test_tied_classes_go_to_the_first_or_to_tie_class(grow):
    X, y, weights = [[0]] * 5, "ccbba", [0.1, 0.2, 0.15, 0.15, 0.1]  # 0.1 + 0.2 > 0.3 in floats
    for tie_class, winner in [(None, "b"), ("c", "c"), ("a", "b")]:
        model = grow(X, y, weights, tie_class=tie_class)
        assert model.predict([[0]])[0] == model.to_dict() == winner


@pytest.mark.parametrize("x", [[1, 1, 2, 2, None], ["p", "p", "q", "q", None]])
@pytest.mark.parametrize("side", "ab")
def test_blanks_go_to_the_side_that_scores_better(grow, x, side):
    rules = grow({"x": x}, "aabb" + side).to_dict()["x"]
    assert [leaf for key, leaf in rules.items() if key.endswith(" or missing")] == [side]


@pytest.mark.parametrize("x", [[1, 2, 2], ["p", "q", "q"]])
@pytest.mark.parametrize(("weights", "larger"), [(None, "b"), ([5, 1, 1], "a")])
def test_blanks_go_to_the_larger_side_where_the_node_had_none(grow, x, weights, larger):
    model = grow({"x": x}, "abb", weights)
    assert model.predict([[None]])[0] == larger
    assert "missing" not in str(model.to_dict())


def test_a_category_that_the_node_never_saw_goes_as_a_blank_does(grow):
    X = {"x": [0] * 5 + [1] * 6, "kind": ["p", "p", "p", "q", None, "r", "r", "p", "p", "q", None]}
    model = grow(X, "aaabb" + "c" * 6)
    assert model.predict([[0, "r"], [0, "new"], [0, None], [0, "p"]]).tolist() == list("bbba")


def test_a_node_draws_more_features_if_its_own_cannot_split(grow):
    X = np.c_[np.zeros((4, 9)), [1, 2, 3, 4]]
    assert grow(X, "abab", max_features=1, random_state=0).score(X, list("abab")) == 1


def test_features_are_drawn_evenly(grow):
    X = np.eye(2)[:, [0] * 4]
    roots = [grow(X, "ab", max_features=1, random_state=s).tree_.feature[0] for s in range(120)]
    assert np.bincount(roots) == pytest.approx([30] * 4, abs=14)  # three standard deviations


def test_a_nodes_draw_depends_only_on_the_seed_and_its_path(grow):
    X, y = messy_table(0)
    shallow, deep = (grow(X, y, max_features=2, random_state=3, max_depth=d) for d in (3, None))
    assert [(node.condition, node.n_rows) for node in shallow.tree_.walk()] == [
        (node.condition, node.n_rows) for node in deep.tree_.walk(max_depth=3)
    ]


def test_gain_ratio_prunes_and_ranks_by_entropy(grow):
    X, y = {"x": [1, 2, 3, 4]}, "abbb"  # the ratio is 1, the gain 0.811
    model = grow(X, y, criterion="gain_ratio")
    assert model.tree_.root.gain == pytest.approx(0.811278)
    assert grow(X, y, criterion="gain_ratio", min_gain=0.9).get_n_leaves() == 1
    assert grow(X, y, criterion="gain_ratio", ccp_alpha=0.9).get_n_leaves() == 1


@pytest.mark.parametrize(
    ("x", "y", "keys"),
    [
        ([0.1, 0.2], "ab", {"<=0.15": "a", ">0.15": "b"}),
        ([True, False], "ab", {"true": "a", "false": "b"}),
        (list("pqrrs"), "aabbb", {"in {p, q}": "a", "not in {p, q}": "b"}),
        ([1, 2, None], "aba", {"<=1.5 or missing": "a", ">1.5": "b"}),
        (["p", "q", None], "aab", {"is not missing": "a", "is missing": "b"}),
    ],
)
def test_the_keys_of_to_dict(grow, x, y, keys):
    assert grow({"x": x}, y).to_dict() == {"x": keys}


def test_an_empty_branch_and_an_unseen_category_predict_as_their_node():
    model = multiway({"x": list("pppqqqq"), "kind": list("uuvuuvw")}, "bbacccc")
    assert model.to_dict() == {"x": {"p": {"kind": {"u": "b", "v": "a", "w": "b"}}, "q": "c"}}
    expected = np.array([[1 / 3, 2 / 3, 0]] * 2)
    assert model.predict_proba([["p", "w"], ["p", "new"]]) == pytest.approx(expected)


@pytest.mark.parametrize(("n_categories", "n_branches"), [(256, 256), (257, 2)])
def test_a_column_of_very_many_categories_gets_no_empty_branches(n_categories, n_branches):
    kinds = [0, 1] * 300 + [0, 1] * 300 + [*range(n_categories)]
    X = {"x": [0] * 600 + [1] * (600 + n_categories), "kind": pd.Categorical(kinds)}
    model = multiway(X, "ab" * 300 + "cd" * 150 + "dc" * 150 + "c" * n_categories)
    assert len(model.tree_.root.children[0].children) == n_branches
    assert model.predict_proba([[0, 9]]).tolist() == [[0.5, 0.5, 0, 0]]


def test_a_multiway_blank_goes_down_every_branch_with_a_share():
    model = multiway({"x": ["p", "p", "p", "q", None]}, "aaabb")
    p, q = model.tree_.root.children
    assert (p.n_rows, p.weight, q.n_rows, q.weight) == (4, 3.75, 2, 1.25)
    assert model.predict_proba([[None]])[0] == pytest.approx([0.6, 0.4])


@pytest.mark.parametrize("weight", [1e-3, 1, 1e3])
def test_shares_that_add_up_to_less_than_a_row_are_not_split(weight):
    X, y = messy_table(0, 60, blanks=0.5)
    X = X[["colour", "steps", "coarse"]]
    tree = multiway(X, y, np.full(60, weight)).tree_
    slivers = [node for node in tree.walk() if node.weight < 0.999 * weight]
    assert all(node.is_leaf for node in slivers)
    assert any(node.stop_reason.startswith("shares add up") for node in slivers)


@pytest.mark.parametrize("branching", ["binary", "multiway"])
@pytest.mark.parametrize(
    ("kind", "name", "n_classes"),
    [(dt.DecisionTreeClassifier, "gini", 3), (dt.DecisionTreeRegressor, "squared_error", 0)],
)
def test_a_students_impurity_grows_the_built_in_tree(kind, name, n_classes, branching):
    def own(y, sample_weight=None):
        return naive.IMPURITIES[name](
            y, np.ones(len(y)) if sample_weight is None else sample_weight
        )

    X, y = messy_table(0, 40, n_classes)
    weights = np.random.default_rng(0).exponential(size=40)
    models = (kind(criterion=c, branching=branching, max_depth=3) for c in (own, name))
    assert_same_trees(*(model.fit(X, y, weights) for model in models))


def test_a_students_impurity_sees_the_labels_and_decides():
    def spots_c(y):
        return float("c" in y)

    model = dt.DecisionTreeClassifier(criterion=spots_c).fit([[1], [2], [3], [4]], list("abbc"))
    assert model.tree_.root.threshold == 3.5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"criterion": lambda y: 0.5, "class_weight": {0: 2}}, r"\(y, sample_weight=None\)"),
        ({"criterion": lambda y: None}, "must return a finite number"),
        ({"criterion": dt.gini, "engine": "compiled"}, "engine='auto' or 'readable'"),
        ({"branching": "multiway", "engine": "compiled"}, "engine='auto' or 'readable'"),
    ],
)
def test_what_cannot_be_grown_says_why(options, message):
    with pytest.raises(ValueError, match=message):
        dt.DecisionTreeClassifier(**options).fit(*XOR)
