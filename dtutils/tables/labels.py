"""Class labels, regression targets and sample weights."""

from numbers import Real

import numpy as np
import pandas as pd

from dtutils.tables.arrays import Array, ColumnLike, Floats, Ints
from dtutils.tables.cells import first_row, plain, warn
from dtutils.tables.columns import as_numbers
from dtutils.tables.shapes import as_series

MAX_CLASSES = 1_000
MANY_CLASSES = 100  # more numbers than this are probably a quantity
LARGEST_TARGET = 1e100  # its square, times any weight, stays finite
WEIGHT_RANGE = (1e-50, 1e50)  # for the largest weight


def _without_blanks(y: ColumnLike, n_rows: int | None) -> pd.Series:
    values = as_series(y, "y", n_rows)
    if (blank := values.isna().to_numpy()).any():
        raise ValueError(
            f"y is blank (NaN) in {first_row(values, blank)}, and in {blank.sum()} row(s) in all. "
            "A row without a label cannot be learnt from or scored: fill it in, or drop such rows "
            "with X[y.notna()] and y.dropna()."
        )
    return values


def read_labels(y: ColumnLike, n_rows: int | None = None) -> tuple[Array, Ints]:
    """The sorted distinct labels, of any type, and each row's position among them."""
    values = _without_blanks(y, n_rows)
    try:
        positions, distinct = pd.factorize(values)
    except TypeError:
        raise ValueError("y holds lists or other collections. Give each row one label.") from None
    labels = [plain(label) for label in distinct.tolist()]
    try:
        order = sorted(range(len(labels)), key=labels.__getitem__)
    except TypeError:
        order = sorted(range(len(labels)), key=lambda position: repr(labels[position]))

    classes = np.fromiter((labels[position] for position in order), dtype=object)
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "biuf":
        classes = classes.astype(values.dtype)
    elif {type(label) for label in labels} in ({bool}, {int}, {float}, {int, float}):
        classes = np.array(classes.tolist())
    return classes, np.argsort(order)[positions]


def read_classes(
    y: ColumnLike, n_rows: int | None = None, *, instead: str = "the Regressor of the same name"
) -> tuple[Array, Ints]:
    """`read_labels` for a classifier. Whoever hands it a quantity is told what to use `instead`."""
    values = as_series(y, "y", n_rows)
    if values.dtype.kind == "c":
        as_numbers("y", values)
    classes, codes = read_labels(values)
    if classes.dtype == object and "" in classes.tolist():
        raise ValueError(
            f"y is blank ('') in {first_row(values, codes == classes.tolist().index(''))}. Fill it "
            "in, or drop such rows with X[y != ''] and y[y != '']."
        )
    mend = f"To predict a quantity, use {instead}"
    if classes.dtype.kind == "f":
        as_numbers("y", values)
        fractions = classes[classes != np.round(classes)]
        if len(fractions) and not isinstance(values.dtype, pd.CategoricalDtype):
            raise ValueError(
                f"Unknown label type: y is continuous (it holds {fractions[0]}), but a classifier "
                f"needs classes. {mend}; if these are classes, pass y.astype(str)."
            )
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"y has {len(classes):,} classes; the limit is {MAX_CLASSES:,}. {mend}; "
            "otherwise group the rare classes."
        )
    if len(codes) > 20 and len(classes) > len(codes) / 2:
        warn(f"y has {len(classes)} classes in only {len(codes)} rows. {mend}.")
    elif len(classes) > MANY_CLASSES and values.dtype.kind in "iuf":
        warn(
            f"y holds {len(classes)} different numbers, and each counts as a class of its own, "
            f"which takes much time and memory. {mend}; if these are classes, pass "
            "y.astype('category')."
        )
    return classes, codes


def read_targets(y: ColumnLike, n_rows: int | None = None) -> Floats:
    """The numbers that a regressor is to predict."""
    values = _without_blanks(y, n_rows)
    targets = as_numbers("y", values, "; to predict classes, use a Classifier")
    if (huge := np.abs(targets) > LARGEST_TARGET).any():
        raise ValueError(
            f"y is beyond {LARGEST_TARGET:g} in {first_row(values, huge)}, too large to square. "
            "Use a larger unit, or its logarithm."
        )
    return targets


def read_weights(sample_weight: ColumnLike, n_rows: int) -> Floats:
    """One weight for each row: ones by default."""
    if sample_weight is None:
        return np.ones(n_rows)
    if isinstance(sample_weight, Real):
        sample_weight = np.full(n_rows, sample_weight)
    values = as_series(sample_weight, "sample_weight", n_rows)
    weights = as_numbers("sample_weight", values)
    if (faulty := ~(weights >= 0)).any():
        raise ValueError(
            f"sample_weight is negative or blank in {first_row(values, faulty)}. "
            "Give a positive weight, or 0 to leave the row out."
        )
    if not weights.any():
        raise ValueError("Every sample_weight is zero. Give at least one row a positive weight.")
    if not WEIGHT_RANGE[0] <= weights.max() <= WEIGHT_RANGE[1]:
        raise ValueError(
            f"The largest sample_weight is {weights.max():g}, outside {WEIGHT_RANGE}. "
            "Divide the weights by their maximum."
        )
    return weights
