"""What reading a tree from scikit-learn and from XGBoost have in common.

Both round their inputs to float32 before they compare. We compare in float64, so each threshold
moves to the last float64 that the other library would still send left.
"""

from typing import Any

import numpy as np

from dtutils.tables.arrays import Array, Floats, Ints
from dtutils.tree.structure import LEAF, NODE_ARRAYS, Stop


def reading_order(left: Ints, right: Ints) -> Ints:
    """The library's node numbers, level by level, so that siblings are neighbours."""
    order = [0]
    for node in order:
        if left[node] >= 0:
            order += [left[node], right[node]]
    return np.array(order)


def node_arrays(asks: Array, **known: Array) -> dict[str, Any]:
    """The arrays of a binary `Tree`, from those that are `known`, in reading order."""
    known |= {
        "first_child": 2 * np.cumsum(asks) - 1,
        "n_children": np.full(len(asks), 2),
        "stop": np.where(asks, Stop.NOT_A_LEAF, Stop.UNKNOWN),
    }
    arrays: dict[str, Any] = {}
    for name, (dtype, in_a_leaf) in NODE_ARRAYS.items():
        arrays[name] = np.array(known.get(name, np.zeros(len(asks))), dtype=dtype)
        if in_a_leaf is not None:
            arrays[name][~asks] = in_a_leaf
    return arrays


def last_float64_left(thresholds: Floats, *, strict: bool) -> Floats:
    """The largest x with float32(x) <= threshold, or with `<` if `strict`.

    >>> x = last_float64_left(np.array([2.5]), strict=True)[0]
    >>> bool(np.float32(x) < 2.5), bool(np.float32(np.nextafter(x, np.inf)) < 2.5)
    (True, False)
    """
    with np.errstate(over="ignore"):
        low = thresholds.astype(np.float32)
        goes_right = low >= thresholds if strict else low > thresholds
        low = np.where(goes_right, np.nextafter(low, np.float32(-np.inf)), low)
        high = np.nextafter(low, np.float32(np.inf))
        middle = (low.astype(float) + high.astype(float)) / 2
        # The value exactly halfway rounds to whichever neighbour is even.
        return np.where(middle.astype(np.float32) == low, middle, np.nextafter(middle, -np.inf))


def display_margins(features: Ints, thresholds: Floats) -> Floats:
    """How far a picture may round each threshold. Neither library keeps its training values.

    A short decimal, such as 2.45 stored as 2.4499999881, loses only its noise. Any other keeps
    four digits, its whole part, and enough to differ from the column's other thresholds.
    """
    margins = np.zeros(len(thresholds))
    asks = (features != LEAF) & np.isfinite(thresholds)
    for feature in np.unique(features[asks]):
        nodes = np.flatnonzero(asks & (features == feature))
        distinct, position = np.unique(thresholds[nodes], return_inverse=True)
        gaps = np.diff(distinct, prepend=-np.inf, append=np.inf)
        room = np.minimum(np.minimum(gaps[:-1], gaps[1:]), 0.5).clip(max=1e-3 * np.abs(distinct))
        noise = 2.0**-22 * np.abs(distinct)
        is_short = np.abs([float(f"{t:.6g}") for t in distinct] - distinct) < noise
        margins[nodes] = np.where(is_short, np.minimum(2 * noise, room), room)[position]
    return margins
