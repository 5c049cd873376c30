"""A long column is swept in pieces, which changes nothing."""

import pytest
from pandas.testing import assert_frame_equal

import dtutils as dt
from tests.samples import assert_same_trees, messy_table, some_weights


@pytest.mark.parametrize("n_classes", [0, 2, 4])
@pytest.mark.parametrize("rows_at_once", [1, 7])
def test_rankings_and_trees(n_classes, rows_at_once, monkeypatch):
    (X, y), weights = messy_table(0, 40, n_classes), some_weights(1, 40)
    criterion = "gini" if n_classes else "squared_error"
    kind = dt.DecisionTreeClassifier if n_classes else dt.DecisionTreeRegressor

    def results():
        model = kind(criterion=criterion, max_depth=3, engine="readable").fit(X, y, weights)
        return model, dt.rank_features(X, y, criterion, sample_weight=weights)

    whole = results()
    monkeypatch.setattr("dtutils.formulas.criteria.Summary.rows_at_once", rows_at_once)
    in_pieces = results()
    assert_same_trees(whole[0], in_pieces[0])
    assert_frame_equal(whole[1], in_pieces[1])
