"""When two numbers differ by rounding alone, and so are a tie."""

import numpy as np

from dtutils.tables.arrays import Floats, Ints, Mask

TOLERANCE = 1e-9  # relative to the numbers' scale
SHARE_NOISE = 1e-13  # in an impurity of class shares, however pure the node
COST_NOISE = 1e-12  # in a difference of two boosting costs, relative to them


def ties_with(best: float, scores: Floats, noise: float) -> Mask:
    return scores >= best - noise - TOLERANCE * abs(best)


def outweighs(first: float, second: float) -> bool:
    return first > second * (1 + TOLERANCE)


def likeliest(shares: Floats, tie_class: int = 0) -> Ints:
    """The position of the largest share; of tied ones `tie_class`, or else the first."""
    tied = shares >= shares.max(axis=-1, keepdims=True) - TOLERANCE
    return np.where(tied[..., tie_class], tie_class, tied.argmax(axis=-1))


def ascending(values: Floats, scale: float) -> Ints:
    """The order that sorts the values. Tied ones keep the order that they have."""
    return np.argsort(np.rint(values / (TOLERANCE * scale or 1)), kind="stable")
