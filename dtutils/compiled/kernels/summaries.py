"""Add up a node's rows, and write to `value` what it would predict as a leaf."""

from dtutils.compiled.kernels.bundles import ERROR, GINI, TOTAL, Classes, Limits, Record, Rules
from dtutils.compiled.kernels.jit import inlined, kernel, signed, unsigned
from dtutils.compiled.kernels.scoring import x_log_x
from dtutils.formulas.rounding import COST_NOISE, SHARE_NOISE, TOLERANCE
from dtutils.tables.arrays import Array, Floats, Ints


@inlined
def summarise_step(node: Record, rules: Rules, limits: Limits, value: Floats) -> None:
    """For boosting, which knows a node's sums from its parent's split."""
    H, G = node.weight, node.total
    step = -G / (H + rules.reg_lambda) if rules.min_child_weight <= H else 0.0
    value[0] = limits.learning_rate * step + 0.0
    node.cost = node.impurity = -G * G / (H + rules.reg_lambda)
    rounding = COST_NOISE * G * G + limits.resolution * limits.resolution
    node.noise = rounding / (H + rules.reg_lambda)


@kernel
def summarise_errors(node: Record, rows: Ints, pairs: Array, y: Floats, value: Floats) -> None:
    """Find the mean, and rewrite each row's total as its distance from it."""
    first, weight, offsets, is_pure = y[rows[0]], 0.0, 0.0, True
    for row in rows:
        weight += pairs[row].weight
        offsets += pairs[row].weight * (y[row] - first)
        is_pure &= y[row] == first
    mean_offset, total, squares = offsets / weight, 0.0, 0.0
    for row in rows:
        error = y[row] - first - mean_offset
        pairs[row].total = weighted_error = pairs[row].weight * error
        total += weighted_error
        squares += weighted_error * error
    value[0] = first + mean_offset
    node.weight, node.total, node.cost = weight, total, -total * total / weight
    node.impurity, node.is_pure = squares / weight, is_pure
    node.noise = TOLERANCE * node.impurity


@kernel
def summarise_classes(
    node: Record, rows: Ints, pairs: Array, classes: Classes, rules: Rules, value: Floats
) -> None:
    counts, _, logs = classes
    weight, zeros, ones = 0.0, 0.0, 0.0
    for k in range(rules.n_classes):
        counts[TOTAL, k] = 0.0
    for i in range(len(rows)):
        pair = pairs[rows[i]]
        weight += pair.weight
        if rules.n_classes == 2:  # kept in registers, which an array's entries cannot be
            zeros, ones = zeros + (pair.weight - pair.total), ones + pair.total
        else:
            counts[TOTAL, unsigned(signed(pair.total))] += pair.weight
    counts[TOTAL, 0] += zeros
    counts[TOTAL, rules.n_classes - 1] += ones

    is_gini, n_present, largest = rules.criterion == GINI, 0, 0.0
    cost = node.x_log_x = weight if is_gini else x_log_x(logs, weight)
    for k in range(rules.n_classes):
        value[k] = counts[TOTAL, k] / weight
        n_present += value[k] > 0
        cost -= counts[TOTAL, k] * value[k] if is_gini else x_log_x(logs, counts[TOTAL, k])
        largest = max(largest, counts[TOTAL, k])
    node.weight, node.total, node.is_pure = weight, ones, n_present == 1
    node.cost = weight - largest if rules.criterion == ERROR else cost
    node.impurity = 0.0 if node.is_pure else max(node.cost / weight, 0.0)
    node.noise = TOLERANCE * node.impurity + SHARE_NOISE
