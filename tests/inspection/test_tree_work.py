"""`show_tree_work` against the textbooks' trees, the formulas, and the fitted tree itself."""

import html
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import dtutils as dt
from tests.samples import messy_table, some_weights


def work_of(X, y, weights=None, **options):
    model = dt.DecisionTreeClassifier(engine="readable", **options).fit(X, y, weights)
    return dt.show_tree_work(model, X, y, sample_weight=weights)


def test_zhous_id3_tree():
    X, y = dt.datasets.load_watermelon("2.0")
    work = work_of(X, y, branching="multiway")
    gains = work.scores.groupby("node")["gain"].apply(list)
    assert gains[1] == pytest.approx([0.109, 0.143, 0.141, 0.381, 0.289, 0.006], abs=1e-3)
    assert gains[2] == pytest.approx([0.043, 0.458, 0.331, 0.458, 0.458], abs=1e-3)
    node = str(work).split("Node 2: texture = clear")[1].split("Node 3")[0]
    assert "9 rows: 1, 2, 3, 4, 5, 6, 8, 10, 15." in node
    assert "a tie goes to the first: the node asks root" in node
    assert str(work).count("No row reaches it") == 1


def test_zhous_blank_rows_go_down_every_branch():
    text = str(work_of(*dt.datasets.load_watermelon("2.0a"), branching="multiway", max_depth=1))
    assert "15/17 × (0.997 − 0.517) = 0.424" in text
    assert all(f"8 (× {share})" in text for share in (0.467, 0.333, 0.2))


def test_lis_cart_tree_tries_each_category_against_the_rest():
    X, y = dt.datasets.load_loans()
    root = work_of(X, y, criterion="gini").scores.query("node == 1")
    indices = (0.48 - root["gain"]).round(2).groupby(root["feature"], sort=False).apply(sorted)
    assert indices.tolist() == [[0.44, 0.44, 0.48], [0.32], [0.27], [0.32, 0.36, 0.47]]


def test_thresholds_are_all_listed_up_to_twenty():
    X, y = dt.datasets.load_watermelon("3.0a")
    scores = work_of(X, y, max_depth=1).scores.query("feature == 'density'")
    assert scores["gain"].tolist() == pytest.approx(
        dt.threshold_gains(X["density"], y)["gain"].tolist()
    )
    work = work_of(np.arange(50)[:, None], np.arange(50) > 30)
    assert "x0 <= 30.5 ✓ (the best of 49)" in str(work) and len(work.scores) == 1


@pytest.mark.parametrize(
    "model",
    [
        dt.DecisionTreeClassifier(),
        dt.DecisionTreeClassifier(criterion="gain_ratio", branching="multiway"),
        dt.DecisionTreeClassifier(criterion="error", class_weight="balanced"),
        dt.DecisionTreeClassifier(criterion=dt.gini, min_samples_leaf=3),
        dt.DecisionTreeClassifier(max_features=2, min_category_rows=3),
        dt.DecisionTreeRegressor(),
        dt.DecisionTreeRegressor(branching="multiway"),
    ],
    ids=lambda model: type(model).__name__,
)
@pytest.mark.parametrize("seed", range(3))
def test_the_chosen_questions_and_their_gains_are_the_trees_own(model, seed):
    X, y = messy_table(seed, 30, 3 * isinstance(model, dt.DecisionTreeClassifier))
    weights = some_weights(seed, 30)
    model.set_params(max_depth=2, random_state=0, engine="readable").fit(X, y, weights)
    work = dt.show_tree_work(model, X, y, sample_weight=weights)
    nodes = [node for node in model.tree_.walk() if not node.is_leaf]
    chosen = work.scores.query("chosen")
    assert chosen["feature"].tolist() == [node.feature for node in nodes]
    assert chosen["gain"].tolist() == pytest.approx([node.gain for node in nodes], abs=1e-12)
    beaten = work.scores.groupby("node")["score"].max().to_numpy() > chosen["score"] + 1e-9
    assert str(work).count("did not try") == beaten.sum()
    assert str(work).count(" a leaf") == model.get_n_leaves()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({}, "No allowed question separates"),
        ({"max_depth": 1}, "at max_depth"),
        ({"min_samples_split": 5}, "fewer rows than min_samples_split"),
        ({"min_gain": 0.9}, "too small for min_gain"),
        ({"max_leaf_nodes": 2}, "used up max_leaf_nodes"),
        ({"ccp_alpha": 0.9}, "pruning made it a leaf"),
    ],
)
def test_a_leaf_says_why_it_stopped(options, reason):
    assert reason in str(work_of([[0], [1], [2], [2], [3], [4]], list("aaabab"), **options))


def test_the_page_needs_nothing_else_and_users_text_stays_text():
    X = pd.DataFrame({"<i>$x$": ["<b>", "a|b", "<b>"]}, index=["<u>", "&", "*"])
    work = work_of(X, ["<s>", "`", "<s>"], branching="multiway")
    page = ElementTree.fromstring(work.to_html())
    assert {"i", "u", "s", "script", "link", "img"}.isdisjoint(part.tag for part in page.iter())
    assert {"<i>$x$", "<u>", "&", "<s>", "a|b"} <= {part.text for part in page.iter("code")}
    assert "−(2/3)·log₂(2/3)" in "".join(page.itertext()) and "\\" not in work.to_html()
    markdown = work._repr_markdown_()
    assert not re.search(r"<[ius]>|\$x", markdown) and "<i>$x$" in html.unescape(markdown)


def test_other_rows_other_models_and_huge_trees_are_refused():
    X, y = dt.datasets.load_pets()
    model = dt.DecisionTreeClassifier().fit(X, y)
    for other in ((X[:-1], y[:-1]), (X, 1 - y)):
        with pytest.raises(ValueError, match="not the rows that the tree was fitted on"):
            dt.show_tree_work(model, *other)
    with pytest.raises(TypeError, match="dtutils' own"):
        dt.show_tree_work(DecisionTreeClassifier().fit([[0]], [0]), [[0]], [0])
    with pytest.raises(ValueError, match="at most 100"):
        work_of(np.arange(60)[:, None], np.arange(60) % 2)
