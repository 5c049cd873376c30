"""Lesson 10's solutions against scikit-learn, its checks, and what its text says of the widget."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import GridSearchCV, PredefinedSplit

import dtutils as dt
from dtutils.course.adult import split_adult
from dtutils.course.lesson10 import data, exercises, solutions, widget


def arguments(exercise):
    return [case.arguments for case in exercise.all_cases()]


def test_bias_and_variance_add_up_to_the_squared_error():
    assert solutions.my_bias_variance(np.array([[7], [9], [9], [11]]), np.array([10])) == (1, 2)
    for said, truth in arguments(exercises.BIAS_VARIANCE):
        parts = solutions.my_bias_variance(said, truth)
        assert sum(parts) == pytest.approx(np.mean((said - truth) ** 2))


def test_the_averaging_exercise_agrees_with_a_simulation():
    rng = np.random.default_rng(0)
    trees = rng.normal(size=200_000) + np.sqrt(3) * rng.normal(size=(10, 200_000))
    assert (trees[0].var(), np.corrcoef(trees)[0, 1]) == pytest.approx((4, 0.25), rel=0.03)
    assert trees.mean(axis=0).var() == pytest.approx(exercises.AVERAGING.answer[0], rel=0.01)


def test_folds_are_scikit_learns_for_the_same_deal():
    for rows, k in arguments(exercises.FOLDS):
        splits = PredefinedSplit(np.arange(len(rows)) % k).split()
        theirs = [tuple(np.take(rows, part).tolist() for part in pair) for pair in splits]
        assert solutions.my_folds(rows, k) == theirs


def test_precision_and_recall_are_scikit_learns():
    for y, scores, threshold in arguments(exercises.PRECISION_RECALL):
        theirs = metrics.precision_recall_fscore_support(
            y, scores >= threshold, average="binary", zero_division=0
        )
        assert solutions.my_precision_recall(y, scores, threshold) == pytest.approx(theirs[:2])


def test_counting_pairs_gives_the_area_under_the_curve():
    for y, scores in arguments(exercises.AUC):
        assert solutions.my_auc(y, scores) == pytest.approx(metrics.roc_auc_score(y, scores))


def test_a_grid_search_is_a_right_way_to_tune():
    def by_grid_search(X, y, sizes, folds):
        grid = {"min_samples_leaf": sizes}
        search = GridSearchCV(
            dt.DecisionTreeClassifier(), grid, scoring="average_precision", cv=folds
        ).fit(X, y)
        return search.best_params_["min_samples_leaf"], search.best_score_

    assert exercises.TUNE.verdict(by_grid_search).passed


def test_a_list_of_results_that_is_never_emptied_fails():
    def carries_results_over(X, y, sizes, folds):
        means, results = [], []
        for size in sizes:
            for training, held_out in folds:
                tree = dt.DecisionTreeClassifier(min_samples_leaf=size)
                scores = tree.fit(X.iloc[training], y.iloc[training]).predict_proba(X)[held_out, 1]
                results.append(metrics.average_precision_score(y.iloc[held_out], scores))
            means.append(np.mean(results))
        return sizes[np.argmax(means)], max(means)

    assert exercises.TUNE.verdict(carries_results_over).status == "failed"


def test_an_auc_from_ranks_passes_and_a_borrowed_one_does_not():
    def from_ranks(y, scores):
        ranks = [(scores < s).sum() + ((scores == s).sum() + 1) / 2 for s in scores[y == 1]]
        n = len(ranks)
        return (sum(ranks) - n * (n + 1) / 2) / (n * (len(y) - n))

    assert exercises.AUC.verdict(from_ranks).passed
    assert not exercises.AUC.verdict(lambda y, scores: metrics.roc_auc_score(y, scores)).passed


def test_folds_that_sort_the_rows_fail():
    def sorts(rows, k):
        piles = [sorted(rows)[fold::k] for fold in range(k)]
        return [([row for row in rows if row not in pile], pile) for pile in piles]

    assert exercises.FOLDS.verdict(sorts).status == "failed"


def test_the_rare_class_is_one_in_twenty_all_along_the_table():
    X_train, _, _, y_train, _, _ = split_adult()
    X, y = data.make_rare(X_train, y_train)
    assert X.equals(X_train.loc[y.index])
    assert (y == 0).sum() == (y_train == "<=50K").sum()
    assert (y_train[y.index[y == 1]] == ">50K").all()
    quarters = [part.mean() for part in np.array_split(y.to_numpy(), 4)]
    assert quarters == pytest.approx([0.05] * 4, abs=0.005)


@pytest.mark.parametrize("threshold", [0.01, 0.1, 0.5, 0.99])
def test_the_widget_counts_as_scikit_learn_does(threshold):
    y, scores = widget.scored_rows()
    theirs = metrics.confusion_matrix(y, scores >= threshold, labels=[1, 0])
    assert list(widget.counts(threshold)) == theirs.ravel().tolist()


@pytest.mark.parametrize("miss", [1, 4, 9, 19])
def test_the_formulas_threshold_is_near_the_bottom_of_the_curve(miss):
    lowest = min(widget.cost(threshold, miss) for threshold in widget.THRESHOLD.stops)
    assert widget.cost(1 / (1 + miss), miss) < 1.1 * lowest


def test_accuracy_prefers_the_dearer_threshold():
    assert widget.cost(0.5, miss=1) < widget.cost(0.1, miss=1)
    assert widget.cost(0.5, miss=9) > widget.cost(0.1, miss=9)
