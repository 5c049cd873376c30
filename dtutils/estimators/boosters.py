"""Gradient boosting by XGBoost's second-order method, on our own trees."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from dtutils.ensemble.bins import Bins
from dtutils.ensemble.losses import (
    AbsoluteLoss,
    LogisticLoss,
    Loss,
    OwnLoss,
    PoissonLoss,
    SoftmaxLoss,
    SquaredLoss,
)
from dtutils.ensemble.metrics import FOR_CLASSES, FOR_NUMBERS, Metric, Watched, own_metric
from dtutils.ensemble.rounds import Booster
from dtutils.estimators.base import Classifier, Model, Regressor, Training
from dtutils.estimators.engine import EitherGrower, add_values
from dtutils.estimators.ensembles import hold_out, usable_features, with_progress
from dtutils.estimators.other_names import explains_unknown_arguments
from dtutils.estimators.parameters import check_parameters
from dtutils.estimators.trees import DecisionTreeRegressor
from dtutils.tables import warn
from dtutils.tables.arrays import Array, ColumnLike, Floats, TableLike
from dtutils.tree.draws import generator
from dtutils.tree.problem import Rules
from dtutils.tree.structure import Tree

EvalSet = list[tuple[TableLike, ColumnLike]]
PATIENCE = 10  # rounds, where validation_fraction is given without early_stopping_rounds
FOR_TARGETS = {"squared_error": SquaredLoss, "absolute_error": AbsoluteLoss, "poisson": PoissonLoss}


class GradientBoosting(Model):
    _losses: ClassVar[tuple[str, ...]]
    _metrics: ClassVar[dict[str, Metric]]
    n_estimators: int
    loss: str | Callable[..., Any]
    learning_rate: float
    max_depth: int | None
    reg_lambda: float
    gamma: float
    min_child_weight: float
    base_score: Any
    subsample: float
    colsample_bytree: float
    max_bins: int | None
    early_stopping_rounds: int | None
    validation_fraction: float | None
    eval_metric: str | Callable[..., float] | None
    min_category_rows: int
    n_jobs: int | None
    verbose: int
    random_state: Any
    engine: str

    @explains_unknown_arguments
    def fit(
        self,
        X: TableLike,
        y: ColumnLike,
        sample_weight: ColumnLike = None,
        *,
        eval_set: EvalSet | None = None,
    ) -> Self:
        """Add trees, round by round.

        `eval_set` is a list of (X, y) pairs whose loss, or `eval_metric`, after each round goes
        to `evals_result_`. Early stopping watches the last pair.
        """
        self._fit_safely(X, y, sample_weight, eval_set)
        return self

    def _check_parameters(self) -> None:
        check_parameters(self.get_params(deep=False), losses=self._losses, metrics=self._metrics)

    def _fit(self, *given: Any) -> None:
        data, rng = self._read_training(*given[:3]), generator(self.random_state)
        loss = self._loss()
        loss.check(data.y)
        watched = self._read_eval_set(given[3], data)
        data, patience = data.without_weightless_rows(), self.early_stopping_rounds
        if self.validation_fraction is not None:
            data, held = hold_out(data, self.validation_fraction, isinstance(self, Classifier), rng)
            watched.append(Watched(held.X, held.y, held.sample_weight, held.weights))
            patience = patience or PATIENCE
        if patience is not None and not watched:
            raise ValueError(
                "early_stopping_rounds needs rows to watch: set validation_fraction=0.1, or "
                "fit(X, y, eval_set=[(X_val, y_val)])."
            )
        self.initial_scores_ = loss.start(data.y, data.weights, self.base_score)
        booster = self._booster(data, loss, rng)
        rounds = self._boost(booster, watched, patience)
        self.best_iteration_ = len(rounds) - 1
        self.evals_result_ = [np.array(rows.history) for rows in watched]
        self._adopt(rounds)
        self._warn_if_too_light(booster)

    def _boost(
        self, booster: Booster, watched: list[Watched], patience: int | None
    ) -> list[list[Tree]]:
        """The rounds up to the best, or all of them if there is no early stopping."""
        metric = self._metric(booster, watched)
        sign = -1 if metric is not None and metric.higher_is_better else 1
        watched_scores = [self._starting_scores(len(rows.X)) for rows in watched]
        growing = booster.rounds(self._starting_scores(len(booster.X)))
        rounds, best = [], 0
        for trees in with_progress(growing, self.n_estimators, "round", self.verbose):
            rounds.append(trees)
            for rows, scores in zip(watched, watched_scores, strict=True):
                self._add_rounds([trees], rows.X, scores)
                rows.record(scores, booster.loss, metric)
            if (
                patience is None
                or sign * watched[-1].history[-1] < sign * watched[-1].history[best]
            ):
                best = len(rounds) - 1
            elif len(rounds) - 1 - best >= patience:
                break
        return rounds[: best + 1]

    def _booster(self, data: Training, loss: Loss, rng: np.random.Generator) -> Booster:
        X, weights, columns = data.X, data.weights, self.schema_.columns
        bins = None if self.max_bins is None else Bins(X, columns, weights, self.max_bins)
        grower = EitherGrower(self.engine, X, columns, bins, n_jobs=self.n_jobs)
        return Booster(
            X,
            data.y,
            weights,
            usable_features(X, columns, weights),
            loss,
            grower,
            Rules(self.max_depth, min_gain=0.0, min_category_rows=self.min_category_rows),
            rng,
            n_estimators=self.n_estimators,
            learning_rate=self.learning_rate,
            reg_lambda=self.reg_lambda,
            gamma=self.gamma,
            min_child_weight=self.min_child_weight,
            subsample=self.subsample,
            colsample_bytree=self.colsample_bytree,
        )

    def _warn_if_too_light(self, booster: Booster) -> None:
        """Say so if no tree split, and `min_child_weight` held back a split or the root's step."""
        if any(tree.n_nodes > 1 for tree in self._trees()):
            return
        if self.max_depth == 0:
            warn(
                "max_depth=0 allows no question, so every row gets the same prediction. "
                "For no limit, which is what 0 means to XGBoost, use max_depth=None."
            )
            return
        unlimited = replace(booster, min_child_weight=0.0)
        first_round = next(unlimited.rounds(self._starting_scores(len(booster.X))))
        if self.min_child_weight > 0 and any(
            tree.n_nodes > 1 or (tree.weight[0] < self.min_child_weight and tree.value.any())
            for tree in first_round
        ):
            warn(
                f"No tree could split, so every row gets the same prediction. Each branch needs "
                f"Hessians that add up to min_child_weight={self.min_child_weight:g}, and all "
                f"{len(booster.X)} rows have only {first_round[0].weight[0]:.3g}. Lower "
                "min_child_weight, or add rows."
            )

    def _metric(self, booster: Booster, watched: list[Watched]) -> Metric | None:
        if self.eval_metric is None or not watched:
            return None
        if callable(self.eval_metric):
            start = booster.loss.predictions(self._starting_scores(len(watched[-1].y)))
            return own_metric(self.eval_metric, watched[-1].y, start)
        metric = self._metrics[self.eval_metric]
        if metric.higher_is_better and any(np.ptp(rows.y) == 0 for rows in watched):
            raise ValueError(
                f"eval_metric={self.eval_metric!r} ranks one class above another, but the rows "
                "to watch all have the same class. Watch more rows, or split with stratify=y."
            )
        return metric

    def _metric_words(self) -> str:
        """What `evals_result_` holds, for a figure's axis."""
        if isinstance(self.eval_metric, str) and self.eval_metric in self._metrics:
            return self._metrics[self.eval_metric].words
        if self.eval_metric is None:
            return self.loss_.name
        return getattr(self.eval_metric, "__name__", "your metric")

    def _read_eval_set(self, eval_set: EvalSet | None, data: Training) -> list[Watched]:
        watched = []
        for pair in [] if eval_set is None else eval_set:
            if not isinstance(pair, tuple | list) or len(pair) != 2:
                raise ValueError("eval_set must be a list of pairs: eval_set=[(X_val, y_val)].")
            X = self.schema_.encode(pair[0])
            y = self._encode_y(pair[1], len(X))
            watched.append(Watched(X, y, np.ones(len(y)), self._eval_weights(y, data)))
        return watched

    @abstractmethod
    def _eval_weights(self, y: Array, data: Training) -> Floats:
        """Check the targets of an `eval_set`, and weigh its rows as the loss does."""

    @abstractmethod
    def _usual_loss(self) -> Loss: ...

    def _loss(self) -> Loss:
        return OwnLoss(self.loss, self._usual_loss()) if callable(self.loss) else self._usual_loss()

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "estimators_" in state and "loss_" not in state:  # pickled by an earlier release
            self.loss_ = self._loss()

    def _adopt(self, rounds: list[list[Tree]]) -> None:
        self.loss_ = self._loss()
        self.estimators_ = np.empty((len(rounds), len(rounds[0])), dtype=object)
        for at in np.ndindex(self.estimators_.shape):
            self.estimators_[at] = DecisionTreeRegressor._holding(
                rounds[at[0]][at[1]], self, max_depth=self.max_depth, engine=self.engine
            )

    def _rounds(self) -> list[list[Tree]]:
        check_is_fitted(self)
        return [[member.tree_ for member in members] for members in self.estimators_]

    def _trees(self) -> list[Tree]:
        return [tree for trees in self._rounds() for tree in trees]

    def _starting_scores(self, n_rows: int) -> Floats:
        return np.repeat(self.initial_scores_[:, None], n_rows, axis=1)

    def _add_rounds(self, rounds: list[list[Tree]], X: Floats, scores: Floats) -> None:
        n_jobs = self.n_jobs if len(rounds) > 1 else 1  # threads take longer to start than a round
        for trees, output in zip(zip(*rounds, strict=True), scores, strict=True):
            add_values(trees, X, output[:, None], self.engine, n_jobs)

    def _scores(self, X: Floats) -> Floats:
        scores = self._starting_scores(len(X))
        self._add_rounds(self._rounds(), X, scores)
        return scores

    def _values(self, X: Floats) -> Floats:
        return self.loss_.predictions(self._scores(X))

    def _staged_values(self, X: TableLike) -> Iterator[Floats]:
        encoded = self._encode(X)
        scores = self._starting_scores(len(encoded))
        for trees in self._rounds():
            self._add_rounds([trees], encoded, scores)
            yield self.loss_.predictions(scores)


class GradientBoostingClassifier(Classifier, GradientBoosting):
    """Second-order gradient boosting: logistic loss for two classes, softmax for more.

    With G and H the sums of a node's gradients and Hessians, a leaf adds
    −learning_rate · G/(H+λ), and a split gains G_L²/(H_L+λ) + G_R²/(H_R+λ) − G²/(H+λ).

    Parameters
    ----------
    n_estimators : int, default 100
        The number of rounds. Softmax grows a tree for each class in each round.
    loss : "log_loss" or function, default "log_loss"
        A function `f(y, scores)` returns each row's gradient and Hessian, `(g, h)`. `y` holds
        class numbers, and the scores are shaped as `decision_function` gives them.
    learning_rate : float, default 0.3
        The part of each tree's step that is taken.
    max_depth : int or None, default 6
    reg_lambda : float, default 1
        λ, which shrinks the leaves of few rows.
    gamma : float, default 0
        After growth, a split with two leaves and a smaller gain is removed.
    min_child_weight : float, default 1
        The least H in a child. A row's Hessian is at most ¼ here, so lower this for tiny tables.
    base_score : float or list, optional
        The probability to start from. By default the class shares.
    subsample, colsample_bytree : float, default 1
        The shares of the rows and of the columns that each tree draws, without replacement.
    max_bins : int or None, default 255
        The most bins in a numeric column. None tries every threshold.
    early_stopping_rounds : int, optional
        Stop after this many rounds without progress on the watched rows, and keep the rounds
        up to the best.
    validation_fraction : float, optional
        Hold this share of each class out of training, watch it, and stop early: by default
        after 10 rounds without progress.
    eval_metric : {"auc", "average_precision", "logloss", "error"} or function, optional
        What to watch in place of the loss. A function `f(y, p)` gets class numbers and the second
        class's probability, or all of many. Whether higher is better is found by trying it.

    `min_category_rows`, `n_jobs`, `verbose` and `random_state` are as in
    `RandomForestClassifier`; `class_weight`, `categorical_features` and `engine` as in
    `DecisionTreeClassifier`.

    Attributes
    ----------
    estimators_ : array of DecisionTreeRegressor, shaped (rounds, outputs)
        Their leaves already include the learning rate.
    initial_scores_ : array
        The raw scores before the first tree.
    best_iteration_ : int
        The last round kept, counted from 0.
    evals_result_ : list of arrays
        For each pair of `eval_set`, then for the rows held out: the mean log loss, or
        `eval_metric`, after each round that was run.

    Examples
    --------
    >>> from dtutils.datasets import load_penguins
    >>> X, y = load_penguins()
    >>> GradientBoostingClassifier(5).fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    """

    _losses, _metrics = ("log_loss",), FOR_CLASSES
    class_weight: dict[Any, float] | str | None

    @explains_unknown_arguments
    def __init__(
        self,
        n_estimators: int = 100,
        *,
        loss: str | Callable[..., Any] = "log_loss",
        learning_rate: float = 0.3,
        max_depth: int | None = 6,
        reg_lambda: float = 1.0,
        gamma: float = 0.0,
        min_child_weight: float = 1.0,
        base_score: Any = None,
        subsample: float = 1.0,
        colsample_bytree: float = 1.0,
        max_bins: int | None = 255,
        early_stopping_rounds: int | None = None,
        validation_fraction: float | None = None,
        eval_metric: str | Callable[..., float] | None = None,
        class_weight: dict[Any, float] | str | None = None,
        min_category_rows: int = 10,
        categorical_features: Any = None,
        n_jobs: int | None = None,
        verbose: int = 0,
        random_state: Any = None,
        engine: str = "auto",
    ) -> None:
        self._keep(locals())

    def _eval_weights(self, y: Array, data: Training) -> Floats:
        if y.min() < 0:
            raise ValueError(
                f"Row {y.argmin()} of eval_set has a class that training lacks. "
                "Split with train_test_split(..., stratify=y)."
            )
        if self.class_weight is None:
            return np.ones(len(y))
        return self._class_weights(self.class_weight, data.y, data.sample_weight)[y]

    def _usual_loss(self) -> Loss:
        return LogisticLoss() if len(self.classes_) == 2 else SoftmaxLoss(len(self.classes_))

    def decision_function(self, X: TableLike) -> Floats:
        """Raw scores: the log-odds of the second class, or one column for each of many."""
        scores = self._scores(self._encode(X))
        return scores[0] if len(scores) == 1 else scores.T

    def staged_predict_proba(self, X: TableLike) -> Iterator[Floats]:
        """The probabilities after each round."""
        return self._staged_values(X)

    def staged_predict(self, X: TableLike) -> Iterator[Array]:
        """The predicted classes after each round."""
        return (self._labels(probabilities) for probabilities in self._staged_values(X))


class GradientBoostingRegressor(Regressor, GradientBoosting):
    """Second-order gradient boosting for a number.

    Parameters
    ----------
    loss : {"squared_error", "absolute_error", "poisson"} or function, default "squared_error"
        The first predicts a mean, the second a median, and the third the mean of a count, which
        is never negative. A function `f(y, scores)` returns each row's `(g, h)`.
    eval_metric : {"rmse", "mae"} or function, optional
        By default the loss is watched; under a function's loss, the squared error.

    The other parameters and attributes are those of `GradientBoostingClassifier`. Under the
    squared error a row's Hessian is its weight. `base_score` is in the target's units.

    Examples
    --------
    >>> model = GradientBoostingRegressor(2, learning_rate=0.5, reg_lambda=0)
    >>> [p.tolist() for p in model.fit([[0], [1]], [0, 8]).staged_predict([[0], [1]])]
    [[2.0, 6.0], [1.0, 7.0]]
    """

    _losses, _metrics = tuple(FOR_TARGETS), FOR_NUMBERS

    @explains_unknown_arguments
    def __init__(
        self,
        n_estimators: int = 100,
        *,
        loss: str | Callable[..., Any] = "squared_error",
        learning_rate: float = 0.3,
        max_depth: int | None = 6,
        reg_lambda: float = 1.0,
        gamma: float = 0.0,
        min_child_weight: float = 1.0,
        base_score: Any = None,
        subsample: float = 1.0,
        colsample_bytree: float = 1.0,
        max_bins: int | None = 255,
        early_stopping_rounds: int | None = None,
        validation_fraction: float | None = None,
        eval_metric: str | Callable[..., float] | None = None,
        min_category_rows: int = 10,
        categorical_features: Any = None,
        n_jobs: int | None = None,
        verbose: int = 0,
        random_state: Any = None,
        engine: str = "auto",
    ) -> None:
        self._keep(locals())

    def _eval_weights(self, y: Array, data: Training) -> Floats:
        self._loss().check(y)
        return np.ones(len(y))

    def _usual_loss(self) -> Loss:
        return FOR_TARGETS.get(str(self.loss), SquaredLoss)()

    def staged_predict(self, X: TableLike) -> Iterator[Floats]:
        """The predictions after each round."""
        return (values[:, 0] for values in self._staged_values(X))
