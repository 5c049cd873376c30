"""Arithmetic that exists only so that both growers agree in every bit. It teaches nothing.

Floating-point sums depend on their order, and NumPy and the compiled loops add in different ones.
"""

import numpy as np

from dtutils.tables.arrays import Floats


def add_up(values: Floats) -> float:
    """`values.sum()`, but from first to last, as a compiled loop goes."""
    return values.cumsum()[-1]


def make_sums_exact(g: Floats, h: Floats, weight: float) -> float:
    """Round gradients and Hessians in place, so that no sum of them depends on its order.

    `weight` is that of any one row. Return how small a sum of gradients is mere rounding.
    """
    g_total = float(np.abs(g).sum())
    if not g_total < 1e150:
        raise ValueError("Boosting has diverged. Lower learning_rate, or raise reg_lambda.")
    _round_to_ticks(g, g_total)
    tick = _round_to_ticks(h, float(h.sum()) + 1e-16 * weight * len(h))
    np.maximum(h, tick, out=h)  # so that no leaf divides by zero
    return 1e-11 * g_total


def _round_to_ticks(values: Floats, total: float) -> float:
    """Round in place, to the finest power of two that keeps sums up to `total` exact."""
    tick = 2.0 ** (max(int(np.frexp(total)[1]), -900) - 51)
    shift = 1.5 * 2**52 * tick  # floats this large are one tick apart
    values += shift
    values -= shift
    return tick
