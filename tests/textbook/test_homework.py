"""The textbooks' exercises, done as the docs advise: Zhou's chapters 4 and 8, and Li's 5 and 8."""

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, tree

import dtutils as dt
from dtutils.datasets import load_loans, load_watermelon


def test_zhou_4_3_gives_his_figure_4_8():
    model = dt.DecisionTreeClassifier(branching="multiway").fit(*load_watermelon("3.0"))
    assert model.to_dict() == {
        "texture": {
            "clear": {"density": {"<=0.3815": "no", ">0.3815": "yes"}},
            "slightly blurry": {"touch": {"hard": "no", "soft": "yes"}},
            "blurry": "no",
        }
    }


@pytest.mark.parametrize("branching", ["binary", "multiway"])
@pytest.mark.parametrize("method", ["pre", "post"])
def test_zhou_4_4_pruning_a_gini_tree_shrinks_it_and_raises_its_score(branching, method):
    validation = load_watermelon(subset="validation")
    full = dt.DecisionTreeClassifier(criterion="gini", branching=branching)
    pruned = full.fit(*load_watermelon(subset="train")).prune(*validation, method)
    assert pruned.get_n_leaves() < full.get_n_leaves()
    assert pruned.score(*validation) > full.score(*validation)


def test_zhou_8_3_an_unpruned_tree_ends_adaboost_at_once_as_in_scikit_learn():
    X, y = load_watermelon("3.0a")
    ours = dt.AdaBoostClassifier(11, max_depth=None).fit(X, y)
    theirs = ensemble.AdaBoostClassifier(tree.DecisionTreeClassifier(), n_estimators=11).fit(X, y)
    assert len(ours.estimators_) == len(theirs.estimators_) == 1
    assert ours.score(X, y) == 1


def test_zhou_8_5_bagging_is_a_forest_that_draws_no_columns():
    X, y = load_watermelon("3.0a")
    bag = dt.RandomForestClassifier(11, max_depth=1, max_features=None, random_state=0).fit(X, y)
    for member in bag.estimators_:
        rows, _ = dt.bootstrap_sample(len(X), member.random_state)
        stump = dt.DecisionTreeClassifier(max_depth=1).fit(X.iloc[rows], y.iloc[rows])
        assert member.to_dict() == stump.to_dict()


def test_li_5_1_gain_ratio_gives_the_tree_of_his_example_5_3():
    model = dt.DecisionTreeClassifier(branching="multiway", criterion="gain_ratio")
    assert model.fit(*load_loans()).to_dict() == {
        "owns_house": {"no": {"has_job": {"no": "no", "yes": "yes"}}, "yes": "yes"}
    }


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_li_5_2_the_regression_tree_is_scikit_learns(depth):
    X = np.arange(1, 11)[:, None]
    y = [4.50, 4.75, 4.91, 5.34, 5.80, 7.05, 7.90, 8.23, 8.70, 9.00]
    ours = dt.DecisionTreeRegressor(max_depth=depth).fit(X, y)
    theirs = tree.DecisionTreeRegressor(max_depth=depth).fit(X, y)
    assert ours.predict(X) == pytest.approx(theirs.predict(X))


def test_li_8_1_stumps_sort_all_ten_applicants():
    X = pd.DataFrame(
        {
            "身体": [0, 0, 1, 1, 1, 0, 1, 1, 1, 0],
            "业务能力": [1, 3, 2, 1, 2, 1, 1, 1, 3, 2],
            "发展潜力": [3, 1, 2, 3, 3, 2, 2, 1, 1, 1],
        }
    )
    y = [-1, -1, -1, -1, -1, -1, 1, 1, -1, -1]
    model = dt.AdaBoostClassifier(6).fit(X, y)
    # By hand: refusing everyone misses 2 of 10. Then 业务能力 = 1 misses 3 rows of weight 1/16.
    assert model.estimator_errors_[:2] == pytest.approx([2 / 10, 3 / 16])
    assert model.score(X, y) == 1
