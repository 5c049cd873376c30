"""Rules, explanations and pictures never pass weighted shares off as counts of rows."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import dtutils as dt
from dtutils.inspection import as_tree

# Under "balanced" each class weighs 40 in all, so the first leaf's 6 rows outweigh its 34.
X, y = [[0]] * 40 + [[1]] * 40, ["a"] * 34 + ["b"] * 6 + ["a"] * 36 + ["b"] * 4


def accounts(model):
    picture = " | ".join(text.get_text() for text in dt.plot_tree(model).texts)
    return dt.export_text(model), str(dt.explain(model, [0])), picture


def test_our_trees_give_the_true_counts_beside_the_weighted_shares():
    model = dt.DecisionTreeClassifier(class_weight="balanced").fit(X, y)
    rules, explanation, picture = accounts(model)
    share = (6 / 10) / (6 / 10 + 34 / 70)
    assert f"x0 <= 0.5 -> b  (34 + 6 rows, weighted {share:.0%})" in rules
    assert f"(34 of class a, 6 of class b), whose weighted shares are {share:.1%} b" in explanation
    assert "34 + 6" in picture and f"weighted {1 - share:.0%} + {share:.0%}" in picture


# The lone leaf's weights, 0.625 and 2.5, add up to exactly its 40 rows.
@pytest.mark.parametrize("data", [(X, y), (X[:40], ["a"] * 32 + ["b"] * 8)])
def test_where_the_counts_are_lost_none_are_made_up(data):
    old = dt.DecisionTreeClassifier(class_weight="balanced").fit(*data)
    old.tree_ = replace(
        old.tree_, class_rows=None, class_weighted=False
    )  # as a file of the first release opens
    for model in (old, DecisionTreeClassifier(class_weight="balanced").fit(*data)):
        rules, explanation, picture = accounts(model)
        assert "(40 rows, weighted 5" in rules
        assert "40 training rows, whose weighted shares" in explanation
        assert "weighted" in picture and "20 + 20" not in picture and "40 + 40" not in picture


def test_unweighted_trees_never_say_weighted():
    for kind in (dt.DecisionTreeClassifier, DecisionTreeClassifier):
        texts = accounts(kind().fit(X, y))
        assert "34 + 6" in texts[2] and not any("weight" in text for text in texts)


def test_a_weighted_mean_is_called_one():
    model = dt.DecisionTreeRegressor().fit([[0], [0], [1]], [0, 4, 9], [1, 3, 1])
    rules, explanation, picture = accounts(model)
    assert "3.0  (2 rows, weighted mean)" in rules and "9.0  (1 row)" in rules
    assert "the weighted mean 3." in explanation and "weighted mean 4.2" in picture


@pytest.mark.parametrize("kind", [dt.DecisionTreeClassifier, DecisionTreeClassifier])
def test_a_pure_nodes_gini_is_zero_under_any_weights(kind):
    rng = np.random.default_rng(0)
    rows = rng.random((200, 2))
    tree = as_tree(kind(criterion="gini").fit(rows, rows.sum(axis=1) > 1, rng.random(200)))
    assert tree.impurity[tree.n_children == 0].tolist() == [0] * tree.n_leaves
