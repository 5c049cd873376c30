"""Gradient boosting by XGBoost's second-order method, on our own trees."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from sklearn.utils.validation import check_is_fitted

from dtutils.ensemble.losses import LogisticLoss, Loss, SoftmaxLoss, SquaredLoss
from dtutils.ensemble.rounds import Booster
from dtutils.estimators.base import Classifier, Model, Regressor, Training
from dtutils.estimators.engine import add_values, choose_grower
from dtutils.estimators.ensembles import usable_features, with_progress
from dtutils.estimators.trees import DecisionTreeRegressor
from dtutils.tables.arrays import Array, ColumnLike, Floats, TableLike
from dtutils.tree.bins import Bins
from dtutils.tree.structure import Tree

EvalSet = list[tuple[TableLike, ColumnLike]]


class GradientBoosting(Model):
    n_estimators: int
    max_depth: int | None
    base_score: Any
    max_bins: int | None
    early_stopping_rounds: int | None
    n_jobs: int | None
    verbose: int
    engine: str

    def __init__(
        self,
        n_estimators: int = 100,
        *,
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
        min_category_rows: int = 10,
        categorical_features: Any = None,
        n_jobs: int | None = None,
        verbose: int = 0,
        random_state: Any = None,
        engine: str = "auto",
    ) -> None:
        self._keep(locals())

    def fit(
        self,
        X: TableLike,
        y: ColumnLike,
        sample_weight: ColumnLike = None,
        *,
        eval_set: EvalSet | None = None,
    ) -> Self:
        """Add trees, round by round.

        `eval_set` is a list of (X, y) pairs whose loss after each round goes to
        `evals_result_`. Early stopping watches the last pair.
        """
        self._fit_safely(X, y, sample_weight, eval_set)
        return self

    def _fit(self, *given: Any) -> None:
        booster = self._booster(self._read_training(*given[:3]))
        watched = self._read_eval_set(given[3])
        self.initial_scores_ = booster.loss.start(booster.y, booster.weights, self.base_score)
        watched_scores = [self._starting_scores(len(X)) for X, _ in watched]
        histories: list[list[float]] = [[] for _ in watched]

        rounds, best = [], 0
        growing = booster.rounds(self._starting_scores(len(booster.X)))
        for number, trees in enumerate(
            with_progress(growing, self.n_estimators, "round", self.verbose)
        ):
            rounds.append(trees)
            for (X, y), scores, history in zip(watched, watched_scores, histories, strict=True):
                self._add_rounds([trees], X, scores)
                history.append(float(booster.loss.losses(y, scores).mean()))
            if self.early_stopping_rounds is None or histories[-1][-1] < histories[-1][best]:
                best = number
            elif number - best >= self.early_stopping_rounds:
                break
        self.best_iteration_ = best
        self.evals_result_ = [np.array(history) for history in histories]
        self._adopt(rounds[: best + 1])

    def _booster(self, data: Training) -> Booster:
        X, y, weights, columns = data.X, data.y, data.weights, self.schema_.columns
        if not weights.all():
            X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
        bins = None
        if self.max_bins is not None:
            bins = Bins(X, columns, weights, self.max_bins, effective_n_jobs(self.n_jobs))
        grower = choose_grower(
            self.engine, X, columns, n_trees=self.n_estimators, bins=bins, n_jobs=self.n_jobs
        )
        features = usable_features(X, columns, weights)
        return Booster(X, y, weights, features, self._loss(), grower, self)

    def _read_eval_set(self, eval_set: EvalSet | None) -> list[tuple[Floats, Array]]:
        pairs = [] if eval_set is None else list(eval_set)
        if not pairs and self.early_stopping_rounds is not None:
            raise ValueError(
                "early_stopping_rounds needs rows to watch: fit(X, y, eval_set=[(X_val, y_val)])."
            )
        watched = []
        for pair in pairs:
            if not isinstance(pair, tuple | list) or len(pair) != 2:
                raise ValueError("eval_set must be a list of pairs: eval_set=[(X_val, y_val)].")
            X = self.schema_.encode(pair[0])
            y = self._encode_y(pair[1], len(X))
            if hasattr(self, "classes_") and y.min() < 0:
                raise ValueError(
                    f"Row {y.argmin()} of eval_set has a class that training lacks. "
                    "Split with train_test_split(..., stratify=y)."
                )
            watched.append((X, y))
        return watched

    def _adopt(self, rounds: list[list[Tree]]) -> None:
        self.estimators_ = np.empty((len(rounds), len(rounds[0])), dtype=object)
        for at in np.ndindex(self.estimators_.shape):
            self.estimators_[at] = DecisionTreeRegressor._holding(
                rounds[at[0]][at[1]], self, max_depth=self.max_depth, engine=self.engine
            )

    def _loss(self) -> Loss:
        raise NotImplementedError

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
        return self._loss().predictions(self._scores(X))

    def _staged_values(self, X: TableLike) -> Iterator[Floats]:
        encoded = self._encode(X)
        scores = self._starting_scores(len(encoded))
        for trees in self._rounds():
            self._add_rounds([trees], encoded, scores)
            yield self._loss().predictions(scores)


class GradientBoostingClassifier(Classifier, GradientBoosting):
    """Second-order gradient boosting: logistic loss for two classes, softmax for more.

    With G and H the sums of a node's gradients and Hessians, a leaf adds
    −learning_rate · G/(H+λ), and a split gains G_L²/(H_L+λ) + G_R²/(H_R+λ) − G²/(H+λ).

    Parameters
    ----------
    n_estimators : int, default 100
        The number of rounds. Softmax grows a tree for each class in each round.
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
        Stop after this many rounds in which the loss on `eval_set` has not fallen, and keep
        the rounds up to the best.

    `min_category_rows`, `n_jobs`, `verbose` and `random_state` are as in
    `RandomForestClassifier`; `categorical_features` and `engine` as in `DecisionTreeClassifier`.

    Attributes
    ----------
    estimators_ : array of DecisionTreeRegressor, shaped (rounds, outputs)
        Their leaves already include the learning rate.
    initial_scores_ : array
        The raw scores before the first tree.
    best_iteration_ : int
        The last round kept, counted from 0.
    evals_result_ : list of arrays
        For each pair of `eval_set`, its mean log loss after each round that was run.

    Examples
    --------
    >>> from dtutils.datasets import load_penguins
    >>> X, y = load_penguins()
    >>> GradientBoostingClassifier(5).fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    """

    def _loss(self) -> Loss:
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
    """Second-order gradient boosting for the squared error.

    The parameters and attributes are those of `GradientBoostingClassifier`. Here a row's Hessian
    is its weight, `base_score` is in the target's units (by default the mean), and
    `evals_result_` holds mean squared errors.

    Examples
    --------
    >>> model = GradientBoostingRegressor(2, learning_rate=0.5, reg_lambda=0)
    >>> [p.tolist() for p in model.fit([[0], [1]], [0, 8]).staged_predict([[0], [1]])]
    [[2.0, 6.0], [1.0, 7.0]]
    """

    def _loss(self) -> Loss:
        return SquaredLoss()

    def staged_predict(self, X: TableLike) -> Iterator[Floats]:
        """The predictions after each round."""
        return (values[:, 0] for values in self._staged_values(X))
