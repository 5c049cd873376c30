"""How a model's mean prediction changes with one column."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from dtutils.inspection.pipelines import cleaner_of
from dtutils.inspection.shapley import class_position
from dtutils.tables import as_frame, plain
from dtutils.tables.arrays import TableLike
from dtutils.tables.cells import Doubts
from dtutils.tables.texts import TextColumn
from dtutils.tables.treatments import DATE

MOST_VALUES = 30


def partial_dependence(
    model: Any,
    X: TableLike,
    column: Any,
    *,
    values: Iterable[Any] | None = None,
    for_class: Any = None,
) -> pd.Series:
    """The mean prediction when every row of `X` is given the same value in one column.

    It gives the numbers of scikit-learn's function of this name, and also takes what that one
    refuses: a column of whole numbers, or of text with blanks.

    Parameters
    ----------
    model : any fitted regressor, or classifier with `predict_proba`
    X : table
        The rows to average over. Each value costs one prediction of them all.
    column : name, or position in a table without names
        After a `TableCleaner`, also one part of a date, such as "day (month)".
    values : list, optional
        The values to try. By default those of the column: past 30, every so many of its
        sorted numbers or dates, or its commonest categories. If it has blanks, a blank comes last.
    for_class : label, optional
        The class whose probability is averaged. By default the last of `classes_`.

    Returns
    -------
    Series
        The mean prediction, indexed by the value.

    Examples
    --------
    >>> import dtutils as dt
    >>> X = pd.DataFrame({"garden": ["no", "no", "yes", "yes"], "view": [0, 1, 0, 1]})
    >>> model = dt.DecisionTreeRegressor().fit(X, [100, 100, 120, 160])
    >>> partial_dependence(model, X, "garden").to_dict()
    {'no': 100.0, 'yes': 140.0}
    """
    if not hasattr(model, "predict"):
        raise TypeError(f"A {type(model).__name__} has no predict. Pass the fitted estimator.")
    model, X = past_the_cleaner(model, X, column)
    frame, named = as_frame(X)
    cells = column_of(frame, column)
    classes = getattr(model, "classes_", None)
    position = class_position(classes, for_class)
    tried = _usual_values(cells) if values is None else _given_values(model, cells, values)

    def mean_prediction(value: Any) -> float:
        changed = frame.copy()
        changed[cells.name] = _filled(cells, value)
        rows = changed if named else changed.to_numpy()
        if classes is None:
            return float(np.mean(model.predict(rows)))
        return float(np.mean(model.predict_proba(rows)[:, position]))

    index = pd.Index(tried, name=cells.name)
    name = "mean prediction" if classes is None else "mean probability"
    return pd.Series([mean_prediction(value) for value in tried], index, float, name)


def past_the_cleaner(model: Any, X: TableLike, column: Any) -> tuple[Any, TableLike]:
    """For a column of numbers, the model and its cleaned rows, in which "1,200" is a number.

    For one of dates, the same rows with those dates as the cleaner read them.
    """
    if (cleaner := cleaner_of(model)) is not None:
        cleaned = cleaner.transform(X)
        if column in cleaned.select_dtypes("number").columns.tolist():
            return model[-1], cleaned
        for plan in cleaner.treatments_:
            if (plan.name, plan.kind) == (column, DATE) and isinstance(X, pd.DataFrame):
                parts = cleaned[plan.outputs].set_axis(list(plan.parts), axis=1)
                return model, X.assign(**{column: pd.to_datetime(parts.drop(columns="weekday"))})
    return model, X


def column_of(frame: pd.DataFrame, column: Any) -> pd.Series:
    if isinstance(column, Integral) and column not in frame.columns and f"x{column}" in frame:
        column = f"x{column}"  # what a table without names calls that position
    if not pd.api.types.is_hashable(column) or column not in frame.columns:
        raise ValueError(f"X has no column {column!r}. Choose one of {list(frame.columns)[:20]}.")
    return frame[column].infer_objects()


def is_ordered(cells: pd.Series) -> bool:
    """Whether these are numbers or dates."""
    return cells.dtype.kind in "iufM"


def _usual_values(cells: pd.Series) -> list[Any]:
    known = cells.dropna()
    if not is_ordered(cells):
        usual = known[known.isin(known.value_counts().index[:MOST_VALUES])]
        usual = usual.sort_values() if isinstance(cells.dtype, pd.CategoricalDtype) else usual
    elif known.nunique() > MOST_VALUES:
        steps = np.linspace(0, 1, MOST_VALUES)
        usual = known.drop_duplicates().quantile(steps, interpolation="nearest")
    else:
        usual = known.sort_values()
    return [plain(value) for value in usual.unique()] + [np.nan] * (len(known) < len(cells))


def _given_values(model: Any, cells: pd.Series, values: Iterable[Any]) -> list[Any]:
    """Dates may be spelt as training's were."""
    given = list(values)
    if cells.dtype.kind != "M" or (cleaner := cleaner_of(model)) is None:
        return given
    orders = {plan.name: plan.dayfirst for plan in cleaner.treatments_}
    column = TextColumn(str(cells.name), pd.Series(given, dtype=object))
    dates = column.dates(orders.get(column.name), Doubts())
    if (is_odd := dates.isna() & (column.codes >= 0)).any():
        raise ValueError(f"values holds {given[is_odd.argmax()]!r}. Write dates as 2024-01-15.")
    return dates.tolist()


def _filled(cells: pd.Series, value: Any) -> pd.Series:
    """A column like `cells` with `value` in every row. Other libraries need its categories."""
    is_listed = isinstance(cells.dtype, pd.CategoricalDtype) and (
        pd.isna(value) or value in cells.cat.categories
    )
    return pd.Series([value] * len(cells), cells.index, cells.dtype if is_listed else None)
