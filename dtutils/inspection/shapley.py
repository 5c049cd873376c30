"""Share a model's prediction out among a row's features.

Shapley values add up: those of a sum of trees are the sums of the trees' own. So all that differs
between models is the number that each node adds, and `tree_shap` does the rest.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from dtutils.estimators.adaboost import AdaBoostClassifier
from dtutils.inspection.models import Trees, trees_of
from dtutils.inspection.pipelines import cleaner_of, has_earlier_steps
from dtutils.inspection.rows import Rows
from dtutils.inspection.scores import Scoring, scoring_of
from dtutils.inspection.tree_shap import TreeGame
from dtutils.tables import as_frame, category_text, column_names, plain
from dtutils.tables.arrays import Array, Floats, Ints
from dtutils.tree.structure import BOOSTING, Tree

BASE_VALUE = "base value"

Unit = Literal["prediction", "probability", "log-odds", "score", "class score"]


@dataclass(frozen=True)
class Contributions:
    """Shapley values, with what a picture or a sentence needs in order to name them."""

    values: Floats  # (rows, features)
    base: Floats  # for each row
    cells: pd.DataFrame  # the rows, under the user's names
    numbers: Floats  # the cells that the trees read as one number; NaN for the others
    unit: Unit  # what the base and the values add up to
    label: Any  # the class that they are for, or None

    @property
    def names(self) -> list[str]:
        return column_names(self.cells)

    def cell(self, row: int, feature: int) -> str | None:
        """What a row holds, as text; None for a blank."""
        value = plain(self.cells.iloc[row, feature])
        if pd.isna(value):
            return None
        if isinstance(value, float):
            return repr(value if abs(value) >= 1e6 else float(f"{value:.7g}")).removesuffix(".0")
        return category_text(value).removesuffix(" 00:00:00")

    def largest(self, count: int) -> Ints:
        """The features that move the rows most, on average, in that order."""
        sizes = np.abs(self.values).mean(axis=0)
        return np.argsort(-(sizes / (sizes.max() or 1)).round(10), kind="stable")[:count]

    @property
    def totals(self) -> Floats:
        return self.base + self.values.sum(axis=1)


def shap_values(model: Any, X: Any, *, for_class: Any = None) -> pd.DataFrame:
    """How far each feature moves each row's prediction: its exact Shapley value.

    A feature's value is the change that learning it makes to the prediction, averaged over every
    order in which the features could be learnt. Where a tree asks about a feature that is not yet
    known, the row is divided among the branches as the training rows were.

    Parameters
    ----------
    model : fitted tree, forest or booster
        From dtutils, scikit-learn or XGBoost, or a `Pipeline` that ends in one.
    X : table, or one row as a dict, Series or list
    for_class : label, optional
        The class whose probability or score is shared out. By default the last of `classes_`.

    Returns
    -------
    DataFrame
        A column for each feature, then `"base value"`, the prediction with no feature known.
        A row adds up to the predicted number or the class's probability. For a booster it adds up
        to the score, which with two classes is the log-odds; for AdaBoost, to the weighted vote.

    Examples
    --------
    >>> import dtutils as dt
    >>> X = pd.DataFrame({"garden": [0, 0, 1, 1], "view": [0, 1, 0, 1]})
    >>> model = dt.DecisionTreeRegressor().fit(X, [100, 100, 120, 160])
    >>> shap_values(model, X)
       garden  view  base value
    0   -15.0  -5.0       120.0
    1   -25.0   5.0       120.0
    2    15.0 -15.0       120.0
    3    25.0  15.0       120.0
    """
    source = trees_of(model)
    parts = contributions(source, source.read(X), for_class)
    frame = pd.DataFrame(parts.values, parts.cells.index, parts.cells.columns)
    name = BASE_VALUE
    while name in frame.columns:
        name += "_"
    frame[name] = parts.base
    return frame


def contributions(source: Trees, rows: Rows, for_class: Any = None) -> Contributions:
    X = rows.encoded
    cells, players = _players(source, rows)
    scoring = scoring_of(source, X)
    first = source.get(0)
    classes = first.classes if scoring is None else scoring.classes
    position = class_position(classes, for_class)

    values, base = np.zeros((cells.shape[1], len(X))), np.zeros(len(X))
    unit: Unit
    if isinstance(source.estimator, AdaBoostClassifier):
        terms, unit = _voted(source.estimator, position), "class score"
    elif scoring is None:
        terms = _averaged(source, position)
        unit = "prediction" if classes is None else "probability"
        unit = "score" if first.criterion == BOOSTING else unit
    else:
        output, sign = _output(scoring, position)
        terms, base = _added(source, scoring, output, sign), base + sign * scoring.base[output]
        units: dict[str, Unit] = {"identity": "prediction", "sigmoid": "log-odds"}
        unit = units.get(scoring.link, "score" if classes is None else "class score")
    for tree, node_values in terms:
        game = TreeGame(tree, players)
        base += game.base_value(node_values)
        game.add_shapley_values(node_values, X, values)

    if source.xgboost is not None and not has_earlier_steps(source.model):
        cells = cells.mask(np.isnan(X))  # its `missing` may be any number
    numbers = np.full(cells.shape, np.nan)
    for j in np.flatnonzero(np.bincount(players)[players] == 1):
        if first.columns[j].categories is None:
            numbers[:, players[j]] = X[:, j]
    label = 1 if unit == "log-odds" else None
    label = label if classes is None else classes.tolist()[position]
    return Contributions(values.T + 0.0, base, cells, numbers, unit, label)


def _players(source: Trees, rows: Rows) -> tuple[pd.DataFrame, Ints]:
    """The features among which to share, and which of them each of the trees' columns is."""
    if (cleaner := cleaner_of(source.model)) is None:
        cells, named = as_frame(rows.table)
        cells = cells if named else cells.set_axis(source.schema.names, axis=1)
        return cells, np.arange(cells.shape[1])
    cells, named = as_frame(rows.raw)
    names = column_names(cells)
    if not (named and cleaner.named_):
        names = cleaner.summary().index.tolist()  # its columns go by position
    return cells, np.array([names.index(name) for name in cleaner.sources_])


def class_position(classes: Array | None, for_class: Any) -> int:
    if for_class is None:
        return 0 if classes is None else len(classes) - 1
    if classes is None:
        raise ValueError("This model predicts a number and has no classes. Leave for_class out.")
    if for_class not in classes.tolist():
        raise ValueError(f"for_class is {for_class!r}. Choose from {classes.tolist()[:20]}.")
    return classes.tolist().index(for_class)


def _averaged(source: Trees, position: int) -> Iterator[tuple[Tree, Floats]]:
    for tree in map(source.get, range(source.count)):
        yield tree, tree.value[:, position] / source.count


def _voted(model: AdaBoostClassifier, position: int) -> Iterator[tuple[Tree, Floats]]:
    """As in `decision_function`: of two classes, the other one's votes count against."""
    for tree in model._voting_trees():
        against = tree.value[:, 1 - position] if len(model.classes_) == 2 else 0
        yield tree, tree.value[:, position] - against


def _output(scoring: Scoring, position: int) -> tuple[int, int]:
    """The score that speaks for a class, and its sign: two classes may share one score."""
    if scoring.classes is None or len(scoring.base) == len(scoring.classes):
        return position, 1
    return 0, 1 if position == 1 else -1


def _added(
    source: Trees, scoring: Scoring, output: int, sign: int
) -> Iterator[tuple[Tree, Floats]]:
    for tree in map(source.get, np.flatnonzero(scoring.outputs == output).tolist()):
        yield tree, sign * scoring.scale * tree.value[:, 0]
