"""Random forests: many trees, each on its own bootstrap sample and its own draws of features."""

from collections.abc import Callable
from dataclasses import replace
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from joblib import Parallel, delayed
from scipy.sparse import csr_matrix, hstack
from sklearn.utils.validation import check_is_fitted

from dtutils.ensemble.bagging import Bagging, grow_member, times_drawn
from dtutils.estimators.base import Classifier, Regressor, Training, as_shares
from dtutils.estimators.counting import paths, with_class_rows
from dtutils.estimators.engine import (
    EitherGrower,
    engine_for,
    lacks_its_compiler,
    last_nodes,
    sum_values,
)
from dtutils.estimators.ensembles import usable_features, with_progress
from dtutils.estimators.other_names import explains_unknown_arguments
from dtutils.estimators.trees import (
    DecisionTree,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    GrowsFullTrees,
)
from dtutils.tables import warn
from dtutils.tables.arrays import Floats, Ints, TableLike
from dtutils.tree.draws import draw_seeds
from dtutils.tree.problem import Problem
from dtutils.tree.structure import Tree


class RandomForest(GrowsFullTrees):
    _member: ClassVar[type[DecisionTree]]
    _oob_values_name: ClassVar[str]
    n_estimators: int
    feature_sampling: str
    bootstrap: bool
    max_samples: float | None
    oob_score: bool
    n_jobs: int | None
    verbose: int

    def _fit(self, *given: Any) -> None:
        data = self._read_training(*given)
        if self.oob_score and not self.bootstrap:
            raise ValueError("oob_score needs bootstrap=True: otherwise no row is out of the bag.")
        problem, bag_size = self._problem(data), self._bag_size(data)
        engine, columns = engine_for(self.engine, problem), self.schema_.columns
        workers = "threads"
        if lacks_its_compiler(engine, data.X):
            engine, workers = "readable", "processes"  # in Python code, threads only take turns
        grower = EitherGrower(engine, data.X, columns, n_jobs=self.n_jobs)
        per_tree = self.feature_sampling == "tree"
        bagging = Bagging(bag_size, per_tree, self.max_leaf_nodes, self.ccp_alpha)
        seeds = draw_seeds(self.random_state, self.n_estimators)
        trees = Parallel(
            self.n_jobs, prefer=workers, return_as="generator" if self.verbose else "list"
        )(delayed(grow_member)(grower, replace(problem, seed=seed), bagging) for seed in seeds)
        trees = list(with_progress(trees, self.n_estimators, "tree", self.verbose))
        if isinstance(self, Classifier) and data.is_weighted:
            for i, seed in enumerate(seeds):
                in_bag = times_drawn(data.weights, bag_size, seed) > 0
                trees[i] = with_class_rows(trees[i], data.X, data.y, in_bag, self.engine)
        self._adopt(trees, seeds)
        if self.oob_score:
            self._score_out_of_bag(data, bag_size)

    def _bag_size(self, data: Training) -> int | None:
        n_rows = int(np.count_nonzero(data.weights))
        if self.max_samples is None:
            return n_rows if self.bootstrap else None
        if not self.bootstrap:
            raise ValueError("max_samples is the size of a bootstrap, so it needs bootstrap=True.")
        if isinstance(self.max_samples, Integral):
            return int(self.max_samples)
        return max(int(self.max_samples * n_rows), 1)

    def _problem(self, data: Training) -> Problem:
        criterion, own_impurity = self._criterion(self.criterion, data.y)
        if own_impurity is not None:
            own_impurity.weights_are_counts = not data.is_weighted
        rules = self._rules(data)
        features = usable_features(data.X, self.schema_.columns, data.weights)
        return Problem(criterion, data.weights, features, rules, own_impurity=own_impurity)

    def _adopt(self, trees: list[Tree], seeds: list[int]) -> None:
        shared = self._member().get_params().keys() & self.get_params(deep=False).keys()
        parameters = {name: getattr(self, name) for name in shared}
        labels = {"columns": self.schema_.columns, **self._tree_labels()}
        self.estimators_ = [
            self._member._holding(
                replace(tree, **labels), self, **parameters | {"random_state": seed}
            )
            for tree, seed in zip(trees, seeds, strict=True)
        ]

    def _score_out_of_bag(self, data: Training, bag_size: int | None) -> None:
        """Predict each row with only the trees that never saw it."""
        totals = np.zeros((len(data.X), self._trees()[0].value.shape[1]))
        n_votes, curve = np.zeros((len(data.X), 1)), []
        for member in self.estimators_:
            unseen = times_drawn(data.weights, bag_size, member.random_state) == 0
            totals[unseen] += sum_values([member.tree_], data.X[unseen], self.engine)
            n_votes[unseen] += 1
            # A row that was in every bag so far has no prediction, and is left out.
            scored = (n_votes[:, 0] > 0) & (data.sample_weight > 0)
            values, weights = totals[scored] / n_votes[scored], data.sample_weight[scored]
            curve.append(self._score(data.y[scored], values, weights) if scored.any() else np.nan)
        self.oob_curve_, self.oob_score_ = np.array(curve), curve[-1]
        values = totals / np.where(n_votes > 0, n_votes, np.nan)
        setattr(self, self._oob_values_name, values if hasattr(self, "classes_") else values[:, 0])
        if np.isnan(self.oob_score_):
            warn("Too few rows were ever out of the bag for oob_score_. Add trees or rows.")

    def _trees(self) -> list[Tree]:
        check_is_fitted(self)
        return [member.tree_ for member in self.estimators_]

    def _values(self, X: Floats) -> Floats:
        return sum_values(self._trees(), X, self.engine, self.n_jobs) / len(self.estimators_)

    def apply(self, X: TableLike) -> Ints:
        """The number of each row's leaf in each tree: (rows, trees)."""
        encoded = self._encode(X)
        return np.column_stack([last_nodes(tree, encoded, self.engine) for tree in self._trees()])

    def decision_path(self, X: TableLike) -> tuple[csr_matrix, Ints]:
        """The trees' `decision_path` tables side by side, and the column at which each starts."""
        encoded, trees = self._encode(X), self._trees()
        starts = np.cumsum([0, *(tree.n_nodes for tree in trees)])
        return hstack([paths(tree, encoded) for tree in trees], format="csr"), starts

    @property
    def feature_importances_(self) -> Floats:
        """The mean of the trees' importances."""
        return as_shares(np.sum([as_shares(tree.total_gains()) for tree in self._trees()], axis=0))


class RandomForestClassifier(Classifier, RandomForest):
    """A random forest that averages its trees' class probabilities.

    Parameters
    ----------
    n_estimators : int, default 100
        The number of trees.
    max_features : int, float, "sqrt", "log2" or None, default "sqrt"
        How many columns are drawn, without replacement. None means all.
    feature_sampling : {"node", "tree"}, default "node"
        Whether they are drawn afresh at every node, or once a tree.
    bootstrap : bool, default True
        Whether each tree gets its own sample of the rows, drawn with replacement.
    max_samples : int or float, optional
        How many rows that sample draws, or what share. By default as many as there are.
    oob_score : bool, default False
        Whether to score each row with the trees that did not see it.
    min_category_rows : int, default 10
        A category with fewer rows in a node can be split off alone, but not in a group.
    n_jobs : int, optional
        Threads, or the workers of a joblib backend; -1 means all. It never changes the forest.
    verbose : int, default 0
        Above 0, shows a progress bar.
    random_state : int, optional
        Seeds the samples and the draws.

    The other parameters are those of `DecisionTreeClassifier`.

    Attributes
    ----------
    estimators_ : list of DecisionTreeClassifier
        By default a tree's rows are `bootstrap_sample(len(X), tree.random_state)[0]`.
    oob_score_ : float
        Out-of-bag accuracy, over the rows that some tree did not see.
    oob_curve_ : array
        That score after each tree.
    oob_decision_function_ : array
        Each row's out-of-bag probabilities; NaN for a row that was in every bag.

    Examples
    --------
    >>> from dtutils.datasets import load_penguins
    >>> forest = RandomForestClassifier(20, oob_score=True, random_state=0)
    >>> forest.fit(*load_penguins()).oob_score_ > 0.95
    True
    """

    _member = DecisionTreeClassifier
    _oob_values_name = "oob_decision_function_"

    @explains_unknown_arguments
    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str | Callable[..., float] = "entropy",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_gain: float | None = None,
        min_impurity_decrease: float = 0.0,
        max_leaf_nodes: int | None = None,
        max_features: float | str | None = "sqrt",
        feature_sampling: str = "node",
        bootstrap: bool = True,
        max_samples: float | None = None,
        oob_score: bool = False,
        min_category_rows: int = 10,
        ccp_alpha: float = 0.0,
        class_weight: dict[Any, float] | str | None = None,
        tie_class: Any = None,
        categorical_features: Any = None,
        n_jobs: int | None = None,
        verbose: int = 0,
        random_state: Any = None,
        engine: str = "auto",
    ) -> None:
        self._keep(locals())


class RandomForestRegressor(Regressor, RandomForest):
    """A random forest that averages its trees' predictions.

    The parameters are those of `RandomForestClassifier`, but every node sees all columns by
    default. `oob_score_` is R², and each row's own prediction is in `oob_prediction_`.

    Examples
    --------
    >>> forest = RandomForestRegressor(50, random_state=0).fit([[0], [1]] * 10, [5, 9] * 10)
    >>> forest.predict([[0], [1]]).tolist()
    [5.0, 9.0]
    """

    _member = DecisionTreeRegressor
    _oob_values_name = "oob_prediction_"

    @explains_unknown_arguments
    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str | Callable[..., float] = "squared_error",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_gain: float | None = None,
        min_impurity_decrease: float = 0.0,
        max_leaf_nodes: int | None = None,
        max_features: float | str | None = None,
        feature_sampling: str = "node",
        bootstrap: bool = True,
        max_samples: float | None = None,
        oob_score: bool = False,
        min_category_rows: int = 10,
        ccp_alpha: float = 0.0,
        categorical_features: Any = None,
        n_jobs: int | None = None,
        verbose: int = 0,
        random_state: Any = None,
        engine: str = "auto",
    ) -> None:
        self._keep(locals())

    def _values(self, X: Floats) -> Floats:
        """A hundred trees that all say 0.1 give 0.1, although their sum is not quite 10."""
        mean, first = super()._values(X), sum_values(self._trees()[:1], X, self.engine)
        rounding = len(self.estimators_) * np.spacing(np.abs(first)) / 2
        return np.where(np.abs(mean - first) <= rounding, first, mean)
