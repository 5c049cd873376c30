"""`AdaBoostClassifier`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from dtutils.ensemble.adaboost import adaboost
from dtutils.ensemble.losses import softmax
from dtutils.estimators.base import Classifier, as_shares
from dtutils.estimators.counting import with_class_rows
from dtutils.estimators.engine import EitherGrower, engine_for, sum_values
from dtutils.estimators.ensembles import usable_features
from dtutils.estimators.other_names import explains_unknown_arguments
from dtutils.estimators.trees import DecisionTreeClassifier
from dtutils.formulas.rounding import likeliest
from dtutils.tables import read_weights, warn
from dtutils.tables.arrays import Array, ColumnLike, Floats, Ints, TableLike
from dtutils.tree.problem import Problem, Rules
from dtutils.tree.structure import Tree

MOST_LEARNING_RATE = 10  # beyond it, the weights overflow


class AdaBoostClassifier(Classifier):
    """AdaBoost, as the textbooks give it: a weighted vote of small trees.

    A tree whose weighted error is e votes with the weight α = ½·ln((1 − e)/e). Then the rows
    that it got wrong are weighted up by exp(α), and the others down by exp(−α). With K > 2
    classes, α gains ½·ln(K − 1), as in SAMME.

    Parameters
    ----------
    n_estimators : int, default 50
        The most rounds. A tree with no error is the last, and outvotes the rest. A tree no
        better than chance ends the fit too, and is dropped unless it is the first.
    max_depth : int or None, default 1
        1 gives stumps.
    criterion : {"error", "gini", "entropy", "gain_ratio"} or function, default "error"
        What each tree lowers. The textbooks use "error", and scikit-learn "gini".
    learning_rate : float, default 1
        Multiplies each α. At most 10.
    random_state : int, optional
        Accepted as scikit-learn's is. Nothing here is random.

    `categorical_features` and `engine` are as in `DecisionTreeClassifier`.

    Attributes
    ----------
    estimators_ : list of DecisionTreeClassifier
    estimator_errors_, estimator_weights_ : arrays
        Each tree's e and α.

    Examples
    --------
    >>> from dtutils.datasets import load_adaboost_example
    >>> model = AdaBoostClassifier(3).fit(*load_adaboost_example())
    >>> model.estimator_weights_.round(4).tolist()
    [0.4236, 0.6496, 0.752]
    """

    n_estimators: int
    max_depth: int | None
    criterion: str | Callable[..., float]
    learning_rate: float
    engine: str

    @explains_unknown_arguments
    def __init__(
        self,
        n_estimators: int = 50,
        *,
        max_depth: int | None = 1,
        criterion: str | Callable[..., float] = "error",
        learning_rate: float = 1.0,
        categorical_features: Any = None,
        random_state: Any = None,
        engine: str = "auto",
    ) -> None:
        self._keep(locals())

    @explains_unknown_arguments
    def fit(self, X: TableLike, y: ColumnLike, sample_weight: ColumnLike = None) -> Self:
        """Add trees, round by round. `sample_weight` gives the first round's weights."""
        self._fit_safely(X, y, sample_weight)
        return self

    def _fit(self, *given: Any) -> None:
        data = self._read_training(*given).without_weightless_rows()
        if self.learning_rate > MOST_LEARNING_RATE:
            raise ValueError(
                f"learning_rate must be at most {MOST_LEARNING_RATE}; got {self.learning_rate}."
            )
        criterion, own_impurity = self._criterion(self.criterion, data.y)
        features = usable_features(data.X, self.schema_.columns, data.weights)
        rules = Rules(self.max_depth)
        problem = Problem(criterion, data.weights, features, rules, own_impurity=own_impurity)
        # Later rounds' weights can be as uneven as any.
        is_ratio = criterion.name == "gain_ratio"
        engine = "readable" if is_ratio else engine_for(self.engine, problem)
        grower = EitherGrower(engine, data.X, self.schema_.columns)

        def fit_tree(weights: Floats) -> tuple[Tree, Ints]:
            tree = grower.grow(replace(problem, weights=weights))
            tree = with_class_rows(tree, data.X, data.y, weights > 0, self.engine)
            return tree, likeliest(grower.predict(tree))

        settings = len(np.unique(data.y)), self.n_estimators, self.learning_rate
        rounds = list(adaboost(fit_tree, data.y, data.weights, *settings))
        if rounds[0].alpha == 0:
            warn("The first tree is no better than chance, so nothing is learnt. Raise max_depth.")
        elif rounds[-1].alpha == 0:
            rounds.pop()
        self._adopt(*zip(*rounds, strict=True))

    def _adopt(
        self, trees: Sequence[Tree], errors: Sequence[float], alphas: Sequence[float]
    ) -> None:
        names = ("max_depth", "criterion", "categorical_features", "engine")
        parameters = {name: getattr(self, name) for name in names}
        self.estimators_ = [
            DecisionTreeClassifier._holding(
                replace(tree, **self._tree_labels()), self, **parameters
            )
            for tree in trees
        ]
        self.estimator_errors_, self.estimator_weights_ = np.array(errors), np.array(alphas)

    def _trees(self) -> list[Tree]:
        check_is_fitted(self)
        return [member.tree_ for member in self.estimators_]

    def _voting_trees(self) -> list[Tree]:
        """The trees, with α under each node's class and 0 under the others, so that they add up."""
        classes = np.arange(len(self.classes_))
        return [
            replace(tree, value=alpha * (likeliest(tree.value)[:, None] == classes))
            for tree, alpha in zip(self._trees(), self.estimator_weights_, strict=True)
        ]

    def _votes(self, X: Floats) -> Floats:
        return sum_values(self._voting_trees(), X, self.engine)

    def _staged_votes(self, X: TableLike) -> Iterator[Floats]:
        encoded = self._encode(X)
        votes = np.zeros((len(encoded), len(self.classes_)))
        for tree in self._voting_trees():
            votes = votes + sum_values([tree], encoded, self.engine)
            yield votes

    def _values(self, X: Floats) -> Floats:
        return probabilities_of(self._votes(X))

    def decision_function(self, X: TableLike) -> Floats:
        """f(x) = Σ α·G(x), where G is +1 for the second class and −1 for the first.

        With more classes, a column for each: the sum of the α that voted for it.
        """
        return _margins(self._votes(self._encode(X)))

    def staged_decision_function(self, X: TableLike) -> Iterator[Floats]:
        """`decision_function` after each round."""
        return map(_margins, self._staged_votes(X))

    def staged_predict_proba(self, X: TableLike) -> Iterator[Floats]:
        """The probabilities after each round."""
        return map(probabilities_of, self._staged_votes(X))

    def staged_predict(self, X: TableLike) -> Iterator[Array]:
        """The predicted classes after each round."""
        return map(self._labels, self.staged_predict_proba(X))

    def staged_score(
        self, X: TableLike, y: ColumnLike, sample_weight: ColumnLike = None
    ) -> Iterator[float]:
        """The accuracy after each round."""
        for values in self.staged_predict_proba(X):
            weights = read_weights(sample_weight, len(values))
            yield self._score(self._encode_y(y, len(values)), values, weights)

    @property
    def feature_importances_(self) -> Floats:
        """The mean of the trees' importances, each counted by its α."""
        importances = np.array([as_shares(tree.total_gains()) for tree in self._trees()])
        return as_shares(self.estimator_weights_ @ importances)


def probabilities_of(votes: Floats) -> Floats:
    """The probabilities at which these votes would minimise the exponential loss."""
    return softmax(2 * votes.T).T


def _margins(votes: Floats) -> Floats:
    return votes[:, 1] - votes[:, 0] if votes.shape[1] == 2 else votes
