"""What the plots need to know of a model and its data, whichever library the model is from."""

from typing import Any

import numpy as np
import pandas as pd

from dtutils.inspection import encode_rows
from dtutils.inspection.pipelines import last_step
from dtutils.tables import read_labels, read_targets
from dtutils.tables.arrays import Array, ColumnLike, Floats, Ints, TableLike
from dtutils.tree.routing import predict_values
from dtutils.tree.structure import Tree, likeliest


def model_classes(model: Any) -> list[Any] | None:
    """A classifier's sorted classes; None for a regressor."""
    model = last_step(model)
    classes = model.classes if isinstance(model, Tree) else getattr(model, "classes_", None)
    return None if classes is None else np.asarray(classes).tolist()


def class_positions(y: ColumnLike, n_rows: int, classes: list[Any]) -> Ints:
    """Each label's position among the model's `classes`, which decides its colour."""
    labels, codes = read_labels(y, n_rows)
    positions = {label: position for position, label in enumerate(classes)}
    for label in labels.tolist():
        if label not in positions:
            raise ValueError(
                f"y holds {label!r}, which is none of the model's classes {classes[:10]}. "
                "Pass labels spelt as in training."
            )
    return np.array([positions[label] for label in labels.tolist()])[codes]


def read_target(
    y: ColumnLike, n_rows: int, classes: list[Any] | None
) -> tuple[Ints | None, Floats | None]:
    """(class positions, None) for a classifier, and (None, numbers) for a regressor."""
    if classes is None:
        return None, read_targets(y, n_rows)
    return class_positions(y, n_rows, classes), None


def predictions(model: Any, X: TableLike) -> Array:
    """`model.predict(X)`, for a bare `Tree` too."""
    if not isinstance(model, Tree):
        return np.asarray(model.predict(X))
    values = predict_values(model, encode_rows(model, X))
    if model.classes is None:
        return values[:, 0]
    return model.classes[likeliest(values, model.tie_class)]


def name_of(values: ColumnLike, default: str) -> str:
    """A Series' name, for an axis."""
    return (
        str(values.name) if isinstance(values, pd.Series) and values.name is not None else default
    )
