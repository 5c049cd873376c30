"""A `Pipeline` as two things: the model at its end, and the steps that prepare its rows."""

from typing import Any

from sklearn.pipeline import Pipeline

from dtutils.tables.arrays import TableLike
from dtutils.tables.cleaner import TableCleaner


def last_step(model: Any) -> Any:
    """The estimator at the end of a pipeline. Any other model is its own last step."""
    return model[-1] if isinstance(model, Pipeline) else model


def prepared(model: Any, X: TableLike) -> TableLike:
    """Raw rows as the last step gets them."""
    return model[:-1].transform(X) if has_earlier_steps(model) else X


def has_earlier_steps(model: Any) -> bool:
    return isinstance(model, Pipeline) and len(model) > 1


def cleaner_of(model: Any) -> TableCleaner | None:
    """The pipeline's `TableCleaner`, if nothing else stands before its model."""
    is_pair = isinstance(model, Pipeline) and len(model) == 2
    return model[0] if is_pair and isinstance(model[0], TableCleaner) else None


def parameter_path(model: Any, name: str) -> str:
    """What `set_params` calls a parameter of the last step, such as "tree__max_depth"."""
    if isinstance(model, Pipeline) and name not in model.get_params():
        return f"{model.steps[-1][0]}__{name}"
    return name
