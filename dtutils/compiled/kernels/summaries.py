"""Add up a node's rows, and write to `value` what it would predict as a leaf."""

from dtutils.compiled.kernels.bundles import (
    ERROR,
    GINI,
    SQUARED_ERROR,
    TOTAL,
    Limits,
    Node,
    Scoring,
    Targets,
    Work,
)
from dtutils.compiled.kernels.jit import inlined
from dtutils.compiled.kernels.scoring import pair_cost, x_log_x
from dtutils.formulas.rounding import COST_NOISE, SHARE_NOISE, TOLERANCE
from dtutils.tables.arrays import Floats, Ints

Sums = tuple[float, float, float, float, bool]  # weight, total, cost, impurity, is_pure


@inlined
def summarise_rows(
    place: int, targets: Targets, scoring: Scoring, work: Work, value: Floats
) -> Node:
    start, stop = work.waiting[place, 1], work.waiting[place, 2]
    rows = work.rows[start:stop]
    if scoring.criterion == SQUARED_ERROR:
        weight, total, cost, impurity, is_pure = _add_errors(rows, targets, value)
        noise = TOLERANCE * impurity
    else:
        weight, total, cost, impurity, is_pure = _add_classes(rows, targets, scoring, value)
        noise = TOLERANCE * impurity + SHARE_NOISE
    return Node(start, stop, place, weight, total, total / weight, cost, impurity, noise, is_pure)


@inlined
def summarise_step(place: int, scoring: Scoring, limits: Limits, work: Work, value: Floats) -> Node:
    """For boosting, which knows a node's sums from its parent's split."""
    start, stop = work.waiting[place, 1], work.waiting[place, 2]
    H, G = work.waiting_sums[place, 0], work.waiting_sums[place, 1]
    step = -G / (H + scoring.reg_lambda) if scoring.min_child_weight <= H else 0.0
    value[0] = limits.learning_rate * step + 0.0
    cost = pair_cost(scoring, H, G)
    rounding = COST_NOISE * G * G + limits.resolution * limits.resolution
    noise = rounding / (H + scoring.reg_lambda)
    return Node(start, stop, place, H, G, G / H, cost, cost, noise, False)


@inlined
def _add_errors(rows: Ints, targets: Targets, value: Floats) -> Sums:
    """Find the mean, and rewrite each row's pair as its distance from it."""
    y, pairs = targets.y, targets.pairs
    first, weight, offsets, is_pure = y[rows[0]], 0.0, 0.0, True
    for row in rows:
        weight += pairs[row, 0]
        offsets += pairs[row, 0] * (y[row] - first)
        is_pure &= y[row] == first
    mean_offset, total, squares = offsets / weight, 0.0, 0.0
    for row in rows:
        error = y[row] - first - mean_offset
        pairs[row, 1] = weighted_error = pairs[row, 0] * error
        total += weighted_error
        squares += weighted_error * error
    value[0] = first + mean_offset
    return weight, total, -total * total / weight, squares / weight, is_pure


@inlined
def _add_classes(rows: Ints, targets: Targets, scoring: Scoring, value: Floats) -> Sums:
    counts, weight = scoring.counts[TOTAL], 0.0
    if scoring.n_classes == 2:  # kept in registers, which an array's entries cannot be
        zeros, ones = 0.0, 0.0
        for row in rows:
            weight += targets.pairs[row, 0]
            zeros += targets.pairs[row, 0] - targets.pairs[row, 1]
            ones += targets.pairs[row, 1]
        counts[0], counts[1] = zeros, ones
    else:
        clear(counts)
        for row in rows:
            weight += targets.pairs[row, 0]
            counts[targets.labels[row]] += targets.pairs[row, 0]

    is_gini, n_present, largest = scoring.criterion == GINI, 0, 0.0
    cost = weight if is_gini else x_log_x(scoring, weight)
    for k in range(scoring.n_classes):
        value[k] = counts[k] / weight
        n_present += value[k] > 0
        cost -= counts[k] * value[k] if is_gini else x_log_x(scoring, counts[k])
        largest = max(largest, counts[k])
    if scoring.criterion == ERROR:
        cost = weight - largest
    impurity = 0.0 if n_present == 1 else max(cost / weight, 0.0)
    return weight, counts[scoring.n_classes - 1], cost, impurity, n_present == 1


@inlined
def clear(values: Floats) -> None:
    for i in range(len(values)):
        values[i] = 0
