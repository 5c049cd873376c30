"""`DecisionTreeClassifier` and `DecisionTreeRegressor`."""

import copy
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.utils import Bunch
from sklearn.utils.validation import check_is_fitted

from dtutils.estimators import engine
from dtutils.estimators.base import Classifier, Model, Regressor, Training
from dtutils.estimators.counting import paths, with_class_rows
from dtutils.estimators.other_names import explains_unknown_arguments
from dtutils.estimators.parameters import count_features, count_rows
from dtutils.language import tr
from dtutils.tables.arrays import ColumnLike, Floats, Ints, TableLike
from dtutils.tree import pruning
from dtutils.tree.draws import draw_seeds
from dtutils.tree.problem import Problem, Rules
from dtutils.tree.structure import Tree
from dtutils.tree.text import nested_dict, rules_text

MOST_LINES_SHOWN = 40


class GrowsFullTrees(Model):
    """The parameters that a tree and a forest have in common."""

    criterion: str | Callable[..., float]
    max_depth: int | None
    min_samples_split: float
    min_samples_leaf: float
    min_gain: float | None
    min_impurity_decrease: float
    max_leaf_nodes: int | None
    max_features: float | str | None
    min_category_rows: int | None
    ccp_alpha: float
    random_state: Any
    engine: str

    @explains_unknown_arguments
    def fit(self, X: TableLike, y: ColumnLike, sample_weight: ColumnLike = None) -> Self:
        """Learn from the table. A row of weight 0 is left out."""
        self._fit_safely(X, y, sample_weight)
        return self

    def _rules(self, data: Training) -> Rules:
        """The limits on growth, with shares turned into counts."""
        n_rows = int(np.count_nonzero(data.weights))
        # No tree is as deep as it has leaves, so nothing below that depth need be grown.
        depths = [limit for limit in (self.max_depth, self.max_leaf_nodes) if limit is not None]
        return Rules(
            max_depth=min(depths, default=None),
            min_samples_split=count_rows(self.min_samples_split, n_rows),
            min_samples_leaf=count_rows(self.min_samples_leaf, n_rows),
            min_gain=self.min_gain,
            min_impurity_decrease=self.min_impurity_decrease,
            max_features=count_features(self.max_features, data.X.shape[1]),
            min_category_rows=self.min_category_rows,
        )


class DecisionTree(GrowsFullTrees):
    branching: str
    tree_: Tree

    def _fit(self, *given: Any) -> None:
        data = self._read_training(*given)
        criterion, own_impurity = self._criterion(self.criterion, data.y)
        rules = replace(self._rules(data), multiway=self.branching == "multiway")
        (seed,) = draw_seeds(self.random_state, 1)
        features = np.arange(self.n_features_in_)
        problem = Problem(criterion, data.weights, features, rules, seed, own_impurity)
        chosen = engine.engine_for(self.engine, problem)
        tree = engine.EitherGrower(chosen, data.X, self.schema_.columns, is_single_use=True).grow(
            problem
        )
        tree = pruning.best_first(tree, self.max_leaf_nodes)
        tree = pruning.cost_complexity_prune(tree, self.ccp_alpha)
        if isinstance(self, Classifier) and data.is_weighted:
            tree = with_class_rows(tree, data.X, data.y, data.weights > 0, self.engine)
        self.tree_ = replace(tree, **self._tree_labels())

    @classmethod
    def _holding(cls, tree: Tree, ensemble: Model, **parameters: Any) -> Self:
        """One of an ensemble's trees, as a fitted estimator of its own."""
        member = cls(**parameters)
        for name in ("schema_", "n_features_in_", "feature_names_in_"):
            if hasattr(ensemble, name):
                setattr(member, name, getattr(ensemble, name))
        if tree.classes is not None:
            member.classes_ = tree.classes
        member.tree_ = tree
        return member

    def _trees(self) -> list[Tree]:
        check_is_fitted(self)
        return [self.tree_]

    def _values(self, X: Floats) -> Floats:
        return engine.sum_values([self.tree_], X, self.engine)

    def apply(self, X: TableLike) -> Ints:
        """The number of each row's leaf.

        In a multiway tree, a row that is blank or has an unseen category where a node asks
        gets that node's number.
        """
        encoded = self._encode(X)
        return engine.last_nodes(self.tree_, encoded, self.engine)

    def decision_path(self, X: TableLike) -> csr_matrix:
        """A sparse table of rows by nodes, with 1 where the row passes through the node."""
        encoded = self._encode(X)
        return paths(self.tree_, encoded)

    def get_depth(self) -> int:
        """The most questions that any row is asked."""
        return self._trees()[0].depth

    def get_n_leaves(self) -> int:
        """The number of leaves, empty branches included."""
        return self._trees()[0].n_leaves

    def to_dict(self) -> Any:
        """The tree as {feature: {answer: subtree}}. A leaf is its prediction."""
        return nested_dict(self._trees()[0])

    def prune(self, X_val: TableLike, y_val: ColumnLike, method: str = "post") -> Self:
        """A new model, cut back on validation rows. A tie changes nothing.

        "post" works from the bottom up, and cuts a subtree only if the validation score
        strictly rises. "pre" works from the top down, and keeps a split only if it strictly
        rises: the tree that checking during growth would give.
        """
        methods = {"post": pruning.post_prune, "pre": pruning.pre_prune}
        if method not in methods:
            raise ValueError(f"method must be 'post' or 'pre'; got {method!r}.")
        X = self._encode(X_val)
        y = self._encode_y(y_val, len(X))
        pruned = copy.copy(self)
        pruned.tree_ = methods[method](
            self.tree_, X, lambda rows, values: float(self._errors(y[rows], values).sum())
        )
        return pruned

    def cost_complexity_pruning_path(
        self, X: TableLike, y: ColumnLike, sample_weight: ColumnLike = None
    ) -> Bunch:
        """The values `ccp_alphas` at which the full tree shrinks, and its `impurities` then."""
        full = type(self)(**self.get_params(deep=False) | {"ccp_alpha": 0.0})
        _, alphas, impurities = pruning.weakest_links(full.fit(X, y, sample_weight).tree_)
        return Bunch(ccp_alphas=alphas, impurities=impurities)

    def _display_text(self) -> str:
        if not hasattr(self, "tree_"):
            return repr(self)
        lines = np.cumsum([len(level) for level in self.tree_.levels()])
        depth = max(int(np.count_nonzero(lines <= MOST_LINES_SHOWN)) - 1, 1)
        rules = rules_text(self.tree_, max_depth=depth).splitlines()
        if len(rules) > MOST_LINES_SHOWN:
            rules[MOST_LINES_SHOWN:] = [
                tr("... and {n} more branches", n=len(rules) - MOST_LINES_SHOWN)
            ]
        return "\n".join([repr(self), *rules])


class DecisionTreeClassifier(Classifier, DecisionTree):
    """A classification tree. It takes text columns and blanks as they are.

    Parameters
    ----------
    criterion : {"entropy", "gini", "gain_ratio", "error"} or function, default "entropy"
        The impurity to lower. A function is called as `f(y)`, or as `f(y, sample_weight=w)`
        where weights differ. Under "gain_ratio", `min_gain`, `ccp_alpha` and the importances
        use entropy.
    branching : {"binary", "multiway"}, default "binary"
        Two branches a node (CART), or one for each category (ID3, C4.5).
    max_depth : int, optional
        A node this deep is a leaf.
    min_samples_split : int or float, default 2
        A node with fewer rows is a leaf. A float is a share of the training rows.
    min_samples_leaf : int or float, default 1
        No split may leave fewer rows in a branch.
    min_gain : float, optional
        A node whose best gain is no more than this is a leaf. By default even a gain of 0
        splits, so XOR is learnt.
    min_impurity_decrease : float, default 0
        A node is a leaf if its best gain, times its share of all the rows, is less than this.
    max_leaf_nodes : int, optional
        The most leaves. The splits that gain most, times their share of the rows, come first.
    max_features : int, float, "sqrt" or "log2", optional
        How many columns each node draws. More are drawn if those cannot split it.
    min_category_rows : int, optional
        Try 10 for a column of hundreds of categories, whose best subset is mostly noise. A binary
        tree then groups categories as cautiously as a forest does.
    ccp_alpha : float, default 0
        The price of a leaf in cost-complexity pruning.
    class_weight : dict or "balanced", optional
        Multiplies the weight of each class's rows.
    tie_class : label, optional
        The class that wins ties. By default the first of `classes_`.
    categorical_features : list, optional
        Names or positions of numeric columns that hold unordered codes.
    random_state : int, optional
        Seeds the draws of `max_features`.
    engine : {"auto", "readable", "compiled"}, default "auto"
        Which grower runs. It changes the time taken, never the tree.

    Attributes
    ----------
    tree_ : Tree
    classes_ : array
    feature_importances_ : array

    Examples
    --------
    >>> from dtutils.datasets import load_pets
    >>> X, y = load_pets()
    >>> DecisionTreeClassifier(max_depth=1).fit(X, y).to_dict()
    {'weight': {'<=9.0': 1, '>9.0': 0}}
    """

    @explains_unknown_arguments
    def __init__(
        self,
        *,
        criterion: str | Callable[..., float] = "entropy",
        branching: str = "binary",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_gain: float | None = None,
        min_impurity_decrease: float = 0.0,
        max_leaf_nodes: int | None = None,
        max_features: float | str | None = None,
        min_category_rows: int | None = None,
        ccp_alpha: float = 0.0,
        class_weight: dict[Any, float] | str | None = None,
        tie_class: Any = None,
        categorical_features: Any = None,
        random_state: Any = None,
        engine: str = "auto",
    ) -> None:
        self._keep(locals())


class DecisionTreeRegressor(Regressor, DecisionTree):
    """A regression tree: each leaf predicts the mean of its rows.

    Parameters
    ----------
    criterion : "squared_error" or function, default "squared_error"
        The impurity to lower: the variance, or your own function of the targets.

    The other parameters and attributes are those of `DecisionTreeClassifier`.

    Examples
    --------
    >>> DecisionTreeRegressor(max_depth=1).fit([[1], [2], [8]], [10, 12, 50]).to_dict()
    {'x0': {'<=5.0': 11.0, '>5.0': 50.0}}
    """

    @explains_unknown_arguments
    def __init__(
        self,
        *,
        criterion: str | Callable[..., float] = "squared_error",
        branching: str = "binary",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_gain: float | None = None,
        min_impurity_decrease: float = 0.0,
        max_leaf_nodes: int | None = None,
        max_features: float | str | None = None,
        min_category_rows: int | None = None,
        ccp_alpha: float = 0.0,
        categorical_features: Any = None,
        random_state: Any = None,
        engine: str = "auto",
    ) -> None:
        self._keep(locals())
