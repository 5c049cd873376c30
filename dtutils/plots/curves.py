"""A model's score as it grows: with one setting, with pruning, with trees and with rounds."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator
from sklearn.base import clone, is_classifier
from sklearn.metrics import check_scoring
from sklearn.model_selection import validation_curve

from dtutils.estimators.adaboost import AdaBoostClassifier
from dtutils.inspection.pipelines import last_step, parameter_path, prepared
from dtutils.language import later, tr, tr_as, tr_count
from dtutils.plots import style
from dtutils.plots.text import number, spaced, wrap
from dtutils.tables.arrays import ColumnLike, Floats, TableLike

MOST_ALPHAS = 20  # each costs a fit for every fold
FINDINGS = {
    1: later("Validation {score} peaks at {place}"),
    -1: later("Validation {score} is lowest at {place}"),
}
ROUND_FINDINGS = {
    1: later("The {name} {loss} is highest after {rounds}"),
    -1: later("The {name} {loss} is lowest after {rounds}"),
    0: later("The {name} {loss} is {value} after {rounds}"),
}
XGBOOST_SCORES = ("auc", "aucpr", "map", "ndcg", "pre")  # its metrics for which higher is better

Validation = tuple[TableLike, ColumnLike]


def plot_validation_curve(
    model: Any,
    X: TableLike,
    y: ColumnLike,
    *,
    param_name: str,
    param_range: Sequence[Any],
    validation: Validation | None = None,
    cv: Any = 5,
    scoring: Any = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Training and validation scores as one parameter varies. `model` itself is left as it is.

    Parameters
    ----------
    model, X, y
        An estimator, fitted or not, and its training rows.
    param_name, param_range
        The parameter and the values to try. In a `Pipeline`, a plain name is the last step's.
    validation
        `(X_val, y_val)` to score on. Without it, `X` is cross-validated, and a band shows
        one standard deviation over the folds.
    cv, scoring
        As in scikit-learn. The default score is accuracy, or R² for a regressor. A score
        such as "neg_mean_squared_error" is drawn as the error itself, so lower is better.

    Examples
    --------
    >>> import dtutils as dt
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]] * 5, [0, 1, 1, 0] * 5
    >>> tree = dt.DecisionTreeClassifier()
    >>> plot_validation_curve(tree, X, y, param_name="max_depth", param_range=[1, 2]).get_title()
    'Validation accuracy peaks at max_depth = 2'
    """
    values = list(param_range)
    if not values:
        raise ValueError(f"param_range is empty. Give the values of {param_name} to try.")
    train, held_out = _scores(model, X, y, param_name, values, validation, cv, scoring)
    ax = style.axes(ax)
    places: Any = values
    if not all(isinstance(value, Real) and not isinstance(value, bool) for value in values):
        places = range(len(values))
        width = style.room(ax)[0] / len(values)
        ax.set_xticks(places, [wrap(value, width, style.SMALL_SIZE) for value in values])
    elif min(values) > 0 and max(values) > 4 * np.median(values):  # most would huddle at the left
        _log_axis(ax, values)
    elif all(value == int(value) for value in values):
        ax.locator_params(axis="x", integer=True)
    best = int(np.nanargmax(held_out.mean(axis=1)))
    score, sign = _score_name(model, scoring)
    _draw_scores(ax, np.array(places, dtype=float), sign * train, sign * held_out, best)
    if title is None and len(values) > 1 and np.ptp(held_out.mean(axis=1)) == 0:
        title = spaced(
            tr("Validation {score} does not change with {name}", score=score, name=param_name)
        )
    elif title is None:
        value = number(values[best]) if isinstance(values[best], float) else values[best]
        place = f"{param_name} = {value}"
        title = spaced(tr(FINDINGS[sign], score=score, place=place))
    return style.finish(ax, title=title, xlabel=param_name, ylabel=score)


def plot_pruning_curve(
    model: Any,
    X: TableLike,
    y: ColumnLike,
    *,
    validation: Validation | None = None,
    cv: Any = 5,
    scoring: Any = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Training and validation scores along a tree's cost-complexity pruning path.

    Up to 20 values of `ccp_alpha` are tried, one inside each chosen stretch of the path, and
    placed by the leaves that they keep. Of tied scores, the smaller tree is marked.
    The parameters are those of `plot_validation_curve`.

    Examples
    --------
    >>> import dtutils as dt
    >>> X, y = [[0], [1], [2], [3]] * 5, [0, 0, 1, 1] * 5
    >>> plot_pruning_curve(dt.DecisionTreeClassifier(), X, y).get_title()
    'Validation accuracy peaks at 2 leaves (ccp_alpha = 0)'
    """
    if not hasattr(last_step(model), "cost_complexity_pruning_path"):
        kind = type(last_step(model)).__name__
        raise ValueError(f"A {kind} has no pruning path. Pass a single tree.")
    full = _fitted_with(model, "ccp_alpha", 0.0, X, y)
    path = last_step(full).cost_complexity_pruning_path(prepared(full, X), y)
    starts = np.unique(np.clip(path.ccp_alphas, 0, None))[::-1]
    # At the start of a stretch two trees tie, so take its geometric middle, as CART does.
    middles = np.array([1.5 * starts[0], *np.sqrt(starts[:-1] * starts[1:])])
    chosen = np.arange(len(middles))
    if len(middles) > MOST_ALPHAS:
        chosen = np.unique(np.geomspace(1, len(middles), MOST_ALPHAS).round().astype(int)) - 1
    alphas = [float(f"{alpha:.3g}") for alpha in middles[chosen]]  # as the title will print it
    trees = [_fitted_with(model, "ccp_alpha", alpha, X, y) for alpha in alphas]
    leaves = np.array([last_step(tree).get_n_leaves() for tree in trees], dtype=float)
    if validation is None:
        train, held_out = _scores(model, X, y, "ccp_alpha", alphas, None, cv, scoring)
    else:
        train, held_out = _held_out_scores(trees, X, y, validation, scoring)

    ax = style.axes(ax)
    if leaves.max() >= 30:
        _log_axis(ax, leaves)
    else:
        ax.locator_params(axis="x", integer=True)
    best = int(np.nanargmax(held_out.mean(axis=1)))
    score, sign = _score_name(model, scoring)
    _draw_scores(ax, leaves, sign * train, sign * held_out, best)
    if title is None:
        size = tr_count(
            "{n:,} leaf (ccp_alpha = {alpha:g})",
            "{n:,} leaves (ccp_alpha = {alpha:g})",
            int(leaves[best]),
            alpha=alphas[best],
        )
        title = spaced(tr(FINDINGS[sign], score=score, place=size))
    return style.finish(ax, title=title, xlabel=tr("leaves left after pruning"), ylabel=score)


def _scores(
    model: Any,
    X: TableLike,
    y: ColumnLike,
    name: str,
    values: list[Any],
    validation: Validation | None,
    cv: Any,
    scoring: Any,
) -> tuple[Floats, Floats]:
    """Training and validation scores, each (values, folds)."""
    if validation is None:
        options = {"cv": cv, "scoring": scoring, "error_score": "raise"}
        path = parameter_path(model, name)
        return validation_curve(model, X, y, param_name=path, param_range=values, **options)
    models = [_fitted_with(model, name, value, X, y) for value in values]
    return _held_out_scores(models, X, y, validation, scoring)


def _fitted_with(model: Any, name: str, value: Any, X: TableLike, y: ColumnLike) -> Any:
    return clone(model).set_params(**{parameter_path(model, name): value}).fit(X, y)


def _held_out_scores(
    models: list[Any], X: TableLike, y: ColumnLike, validation: Validation, scoring: Any
) -> tuple[Floats, Floats]:
    if not isinstance(validation, tuple | list) or len(validation) != 2:
        raise ValueError("validation must be a pair: validation=(X_val, y_val).")
    score = check_scoring(models[0], scoring=scoring)
    train = np.array([[score(model, X, y)] for model in models])
    return train, np.array([[score(model, *validation)] for model in models])


def _score_name(model: Any, scoring: Any) -> tuple[str, int]:
    """What to call the score, and -1 if it is an error that scikit-learn has negated."""
    if scoring is None:
        return tr("accuracy") if is_classifier(model) else "R²", 1
    if not isinstance(scoring, str):
        return tr_as("of a model", "score"), 1
    if scoring == "neg_mean_squared_error":
        return tr("mean squared error"), -1
    if scoring.startswith("neg_"):
        return tr(scoring.removeprefix("neg_").replace("_", " ")), -1
    names = {"accuracy": tr("accuracy"), "balanced_accuracy": tr("balanced accuracy"), "r2": "R²"}
    return names.get(scoring, scoring), 1


def _log_axis(ax: Axes, values: Any) -> None:
    decades = np.log10(max(values) / min(values))
    ax.set_xscale("log")
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if decades <= 3.5 else (1,)))
    ax.xaxis.set_major_formatter(lambda value, _: number(value))
    ax.tick_params(axis="x", which="minor", labelbottom=False)


def _draw_scores(ax: Axes, places: Floats, train: Floats, held_out: Floats, best: int) -> None:
    order = np.argsort(places, kind="stable")
    validation = tr_as("rows", "validation")
    if held_out.shape[1] > 1:
        validation = tr("validation, {n} folds ± 1 s.d.", n=held_out.shape[1])
    for scores, name, color, marks in (
        (train[order], tr_as("rows", "training"), style.TRAIN, "s--"),
        (held_out[order], validation, style.VALIDATION, "o-"),
    ):
        mean, spread = scores.mean(axis=1), scores.std(axis=1)
        ax.plot(places[order], mean, marks, color=color, markersize=4, label=name)
        ax.fill_between(places[order], mean - spread, mean + spread, color=color, alpha=0.13, lw=0)
    score = held_out[best].mean()
    _ring(ax, places[best], score, below=score < train[best].mean())


def _ring(ax: Axes, x: float, y: float, *, below: bool) -> None:
    ax.margins(y=0.1)
    ax.plot(x, y, "o", markersize=11, markerfacecolor="none", markeredgecolor=style.INK)
    style.write(ax, x, y, number(y), offset=(0, -18 if below else 10), ha="center")


def plot_oob_error(forest: Any, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """A forest's out-of-bag error after each tree: 1 − accuracy, or 1 − R² for a regressor.

    Examples
    --------
    >>> import dtutils as dt
    >>> X, y = dt.datasets.load_penguins()
    >>> forest = dt.RandomForestClassifier(n_estimators=10, oob_score=True, random_state=0)
    >>> len(plot_oob_error(forest.fit(X, y)).lines[0].get_xdata())
    10
    """
    forest = last_step(forest)
    if getattr(forest, "oob_curve_", None) is None:
        raise ValueError(
            "This model has no out-of-bag curve. Fit one of dtutils' forests with oob_score=True."
        )
    errors = 1 - np.asarray(forest.oob_curve_, dtype=float)
    ax = style.axes(ax)
    ax.plot(np.arange(1, len(errors) + 1), errors, color=style.VALIDATION, linewidth=2)
    ax.plot(len(errors), errors[-1], "o", color=style.VALIDATION)
    ax.locator_params(axis="x", integer=True)
    ax.update_datalim([(1, 0)])  # so that the margin above the curve is a share of the whole axis
    ax.autoscale_view()
    ax.set_ylim(bottom=0)
    if title is None:
        title = tr_count(
            "Out-of-bag error is {error} with {n:,} tree",
            "Out-of-bag error is {error} with {n:,} trees",
            len(errors),
            error=number(errors[-1]),
        )
    ylabel = tr("out-of-bag error") if is_classifier(forest) else tr("out-of-bag error (1 − R²)")
    return style.finish(ax, title=title, xlabel=tr("trees in the forest"), ylabel=ylabel)


def plot_boosting_loss(
    model: Any,
    *,
    names: Sequence[str] | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """A booster's loss after each round, or its `eval_metric`, with the best round ringed.

    Parameters
    ----------
    model
        A booster from dtutils or XGBoost, fitted with an `eval_set`. To see the training loss
        too, make the training rows its first entry. For AdaBoost, the curve is the training
        rows' exponential loss.
    names
        A name for each entry of `eval_set`. By default the last is "validation".

    Examples
    --------
    >>> import dtutils as dt
    >>> X, y = [[1], [2], [3], [4]], [1.0, 1.2, 3.0, 3.2]
    >>> booster = dt.GradientBoostingRegressor(n_estimators=5)
    >>> booster = booster.fit(X, y, eval_set=[(X, y), ([[1], [4]], [0.9, 3.3])])
    >>> plot_boosting_loss(booster, names=["training", "validation"]).get_title()
    'The validation loss is lowest after 5 rounds'
    """
    model = last_step(model)
    watched, loss, sign = _watched(model)
    if not watched:
        raise ValueError(
            "This model recorded no losses. Fit a booster with eval_set=[(X_val, y_val)]."
        )
    if names is None:
        last = (
            tr_as("rows", "training")
            if isinstance(model, AdaBoostClassifier)
            else tr_as("rows", "validation")
        )
        names = [*(f"eval_set[{k}]" for k in range(len(watched) - 1)), last]
    if len(names) != len(watched):
        raise ValueError(f"names needs one name for each of the {len(watched)} eval_set entries.")

    ax = style.axes(ax)
    curves = list(zip((tr_as("rows", name) for name in names), watched, strict=True))
    for k, (name, losses) in enumerate(curves):
        is_last = k == len(curves) - 1
        color = style.VALIDATION if is_last else style.class_color(k - 1) if k else style.TRAIN
        color = style.TRAIN if name == tr_as("rows", "training") else color
        rounds = np.arange(1, len(losses) + 1)
        ax.plot(rounds, losses, "-" if is_last else "--", color=color, linewidth=2, label=name)
    name, losses = curves[-1]
    best = int(np.nanargmax(sign * np.array(losses))) if sign else model.best_iteration_
    _ring(ax, best + 1, losses[best], below=False)
    ax.locator_params(axis="x", integer=True)
    if title is None:
        facts = {
            "rounds": tr_count("{n:,} round", "{n:,} rounds", best + 1),
            "value": number(losses[best]),
        }
        title = spaced(tr(ROUND_FINDINGS[sign], name=name, loss=loss, **facts))
    return style.finish(ax, title=title, xlabel=tr_as("axis", "round"), ylabel=loss)


def _watched(model: Any) -> tuple[list[Any], str, int]:
    """The curves, what they measure, and 1 if higher is better, -1 if lower, 0 if unknown."""
    if isinstance(model, AdaBoostClassifier) and hasattr(model, "estimators_"):
        return [_exponential_losses(model)], tr("exponential loss"), -1
    watched = getattr(model, "evals_result_", None) or []
    if isinstance(watched, dict):  # XGBoost's {set: {metric: values}}; it stops by the last metric
        name = list(next(iter(watched.values())))[-1]
        sign = 1 if name.split("@")[0].rstrip("-") in XGBOOST_SCORES else -1
        return [metrics[name] for metrics in watched.values()], name, sign
    if not watched or model.eval_metric is None:
        return watched, tr_as("axis", "loss"), -1
    if callable(model.eval_metric):
        return watched, model._metric_words(), 0
    is_score = model._metrics[model.eval_metric].higher_is_better
    return watched, tr(model._metric_words()), 1 if is_score else -1


def _exponential_losses(model: AdaBoostClassifier) -> Floats:
    """Each round multiplies the loss by Z, which with two classes is e·exp(α) + (1 − e)·exp(−α)."""
    errors, alphas = model.estimator_errors_, model.estimator_weights_
    wrong_step = 2 * alphas / len(model.classes_)
    return np.cumprod(np.exp(wrong_step) * (errors + (1 - errors) * np.exp(-2 * alphas)))
