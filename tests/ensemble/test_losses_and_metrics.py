"""A booster's losses, class weights, and what its early stopping watches."""

import numpy as np
import pytest
import xgboost
from numpy.testing import assert_allclose
from scipy.optimize import minimize_scalar
from scipy.special import expit, softmax
from sklearn import metrics
from sklearn.utils.class_weight import compute_sample_weight

import dtutils as dt
from tests.samples import assert_same_trees, messy_table, some_weights

pytestmark = pytest.mark.filterwarnings("error")
Classifier, Regressor = dt.GradientBoostingClassifier, dt.GradientBoostingRegressor


def counts(seed):
    X, y = messy_table(seed, 120, n_classes=0)
    return X, np.random.default_rng(seed).poisson(np.exp(y / 2)) + 1.0


@pytest.mark.parametrize(
    ("loss", "of_scores", "link", "reported"),
    [
        ("absolute_error", lambda y, s: abs(y - s), lambda p: p, metrics.mean_absolute_error),
        ("poisson", lambda y, s: np.exp(s) - y * s, np.log, metrics.mean_poisson_deviance),
    ],
)
def test_no_other_step_would_lower_a_leafs_loss(loss, of_scores, link, reported):
    (X, y), weights = counts(0), some_weights(2, 120)
    model = Regressor(3, loss=loss, max_depth=2, learning_rate=1, reg_lambda=0)
    model.fit(X, y, weights, eval_set=[(X, y)])
    stages = list(model.staged_predict(X))
    for (member,), predictions in zip(model.estimators_, stages, strict=True):
        leaves = member.apply(X)
        assert len(set(leaves)) > 1
        for rows in (leaves == leaf for leaf in set(leaves)):

            def after(step, rows=rows, scores=link(predictions)):  # noqa: B008
                return weights[rows] @ of_scores(y[rows], scores[rows] + step)

            assert after(0) <= minimize_scalar(after).fun + 1e-8
    assert_allclose(model.evals_result_[0], [reported(y, stage) for stage in stages])


def test_the_absolute_error_shrugs_off_an_outlier():
    X, y = np.repeat([[0], [1]], 9, axis=0), np.r_[[1] * 8, 1e6, [5] * 9]
    assert_allclose(Regressor(loss="absolute_error").fit(X, y).predict([[0], [1]]), [1, 5])


def test_poisson_copes_with_zeros_and_a_huge_count_and_refuses_a_negative_one():
    X, y = np.repeat([[0], [1], [2]], [200, 20, 1], axis=0), np.r_[[0] * 200, [3] * 20, 50_000]
    predicted = Regressor(loss="poisson", reg_lambda=0).fit(X, y).predict([[0], [1], [2]])
    assert_allclose(predicted, [0, 3, 50_000], atol=0.02)
    with pytest.raises(ValueError, match=r"-1 in row 1.*squared_error"):
        Regressor(loss="poisson").fit([[0], [1]], [0, -1])


def log_loss_derivatives(y, scores):
    p = expit(scores)
    return p - y, p * (1 - p)


def softmax_derivatives(y, scores):
    p = softmax(scores, axis=1)
    return p - np.eye(3)[y], 2 * p * (1 - p)


@pytest.mark.parametrize(
    ("n_classes", "own"),
    [(0, lambda y, scores: (scores - y, 1)), (2, log_loss_derivatives), (3, softmax_derivatives)],
)
def test_a_students_own_derivatives_give_the_built_in_model(n_classes, own):
    (X, y), kind = messy_table(0, n_classes=n_classes), Classifier if n_classes else Regressor
    theirs, ours = kind(3, loss=own).fit(X, y), kind(3).fit(X, y)
    method = "predict_proba" if n_classes else "predict"
    assert_allclose(getattr(theirs, method)(X), getattr(ours, method)(X))


def test_an_own_loss_is_xgboosts_objective():
    def pseudo_huber(y, scores):
        root = np.sqrt(1 + (scores - y) ** 2)
        return (scores - y) / root, 1 / root**3

    rng = np.random.default_rng(0)
    X = rng.integers(-500, 500, size=(200, 3)) / 256
    y, shared = X[:, 0] + rng.normal(size=200), {"max_depth": 2, "base_score": 0.0}
    ours = Regressor(4, loss=pseudo_huber, max_bins=None, **shared).fit(X, y)
    theirs = xgboost.XGBRegressor(n_estimators=4, objective=pseudo_huber, **shared)
    theirs.set_params(tree_method="exact", n_jobs=1).fit(X, y)
    assert_allclose(ours.predict(X), theirs.predict(X), atol=1e-4)


@pytest.mark.parametrize(
    ("own", "message"),
    [
        (lambda y, s: s - y, r"return \(g, h\)"),
        (lambda y, s: (s[:3], s[:3]), r"shaped like the scores, \(80,\)"),
        (lambda y, s: (s - y, -1), "h = -1 in row 0"),
        (lambda y, s: (s - y, 0), "no curvature"),
        (lambda y, s: (np.where(np.arange(80) == 7, np.nan, s), 1), "g = nan.*row 7"),
    ],
)
def test_a_faulty_own_loss(own, message):
    with pytest.raises(ValueError, match=message):
        Regressor(1, loss=own).fit(*messy_table(0, n_classes=0))


@pytest.mark.parametrize("class_weight", ["balanced", {0: 4.0}])
def test_class_weights_are_row_weights(class_weight):
    X, y = messy_table(0, n_classes=4)
    y = (y > 0).astype(int)
    weights = compute_sample_weight(class_weight, y)
    model = Classifier(3, class_weight=class_weight).fit(X, y, eval_set=[(X, y)])
    assert_allclose(model.predict_proba(X), Classifier(3).fit(X, y, weights).predict_proba(X))
    loss = metrics.log_loss(y, model.predict_proba(X), sample_weight=weights)
    assert model.evals_result_[0][-1] == pytest.approx(loss)


@pytest.mark.parametrize(
    ("n_classes", "eval_metric", "reference", "best"),
    [
        (2, "auc", metrics.roc_auc_score, np.argmax),
        (3, "auc", lambda y, p: metrics.roc_auc_score(y, p, multi_class="ovr"), np.argmax),
        (2, "average_precision", metrics.average_precision_score, np.argmax),
        (3, "logloss", metrics.log_loss, np.argmin),
        (2, "error", lambda y, p: np.mean((p > 0.5) != y), np.argmin),
        (2, metrics.roc_auc_score, metrics.roc_auc_score, np.argmax),
        (2, metrics.brier_score_loss, metrics.brier_score_loss, np.argmin),
        (0, "rmse", metrics.root_mean_squared_error, np.argmin),
        (0, "mae", metrics.mean_absolute_error, np.argmin),
        (0, metrics.r2_score, metrics.r2_score, np.argmax),
    ],
)
def test_early_stopping_keeps_the_metrics_best_round(n_classes, eval_metric, reference, best):
    train, (X, y) = messy_table(0, 60, n_classes), messy_table(1, 60, n_classes)
    kind, options = Classifier if n_classes else Regressor, {"max_depth": 2, "learning_rate": 0.8}
    model = kind(40, eval_metric=eval_metric, early_stopping_rounds=3, **options)
    (curve,) = model.fit(*train, eval_set=[(X, y)]).evals_result_
    whole = kind(len(curve), **options).fit(*train)
    stages = whole.staged_predict_proba(X) if n_classes else whole.staged_predict(X)
    assert_allclose(curve, [reference(y, p[:, 1] if n_classes == 2 else p) for p in stages])
    assert model.best_iteration_ == best(curve) == len(curve) - 4


def test_auc_needs_both_classes():
    X, y = messy_table(0)
    with pytest.raises(ValueError, match=r"same class.*stratify"):
        Classifier(eval_metric="auc").fit(X, y, eval_set=[(X[y == 0], y[y == 0])])


def test_validation_fraction_holds_out_a_share_of_each_class_and_stops_early():
    X, y = messy_table(0, 100, n_classes=10)
    y = y == 9
    model = Classifier(200, validation_fraction=0.2, min_child_weight=0, random_state=0).fit(X, y)
    assert len(model.evals_result_[0]) == model.best_iteration_ + 11 < 200
    assert model.estimators_[0, 0].tree_.root.n_rows == 80
    assert expit(model.initial_scores_) == pytest.approx([0.1])
    assert_same_trees(model, Classifier(**model.get_params()).fit(X, y))


def test_a_booster_that_cannot_split_says_why_and_only_then():
    X, y = np.arange(6)[:, None], [0, 0, 0, 1, 1, 1]
    with pytest.warns(dt.DataWarning, match=r"No tree could split.*min_child_weight"):
        Classifier(3).fit(X, y)
    assert Classifier(3, min_child_weight=0).fit(X, y).score(X, y) == 1
    assert Classifier(3).fit(0 * X, y).score(X, y) == 0.5
