"""The criteria of `formulas/criteria.py`, one candidate at a time."""

import math

from dtutils.compiled.kernels.bundles import (
    BLANKS,
    ERROR,
    GAIN_RATIO,
    GINI,
    LEFT,
    NEWTON_STEP,
    TOTAL,
    Record,
    Rules,
    Sums,
)
from dtutils.compiled.kernels.jit import inlined, signed, unsigned
from dtutils.formulas.rounding import COST_NOISE
from dtutils.tables.arrays import Floats

_UNDERFLOW = 1e-300  # smaller products have lost digits, and prove nothing


@inlined
def x_log_x(logs: Floats, x: float) -> float:
    if len(logs):
        return logs[unsigned(signed(x))]
    return x * math.log2(x) if x > 0 else 0.0


@inlined
def pair_cost(rules: Rules, logs: Floats, weight: float, total: float) -> float:
    """The cost of a group that a pair of sums describes."""
    if rules.n_classes == 0:
        return -total * total / (weight + rules.reg_lambda)
    if rules.criterion == GINI:
        return 2 * total * (weight - total) / weight
    if rules.criterion == ERROR:
        return min(total, weight - total)
    return x_log_x(logs, weight) - x_log_x(logs, total) - x_log_x(logs, weight - total)


@inlined
def term(rules: Rules, logs: Floats, count: float) -> float:
    """What one class adds to the sum in Gini's formula, or in entropy's."""
    return count * count if rules.criterion == GINI else x_log_x(logs, count)


@inlined
def class_costs(
    rules: Rules, logs: Floats, counts: Floats, left: float, right: float, blanks_left: bool
) -> float:
    """The cost of both sides together, for more than two classes."""
    cost = 0.0
    for side in range(2):
        weight, terms = right if side else left, 0.0
        for k in range(rules.n_classes):
            count = counts[LEFT, k] + blanks_left * counts[BLANKS, k]
            count = counts[TOTAL, k] - count if side else count
            terms = (
                max(terms, count) if rules.criterion == ERROR else terms + term(rules, logs, count)
            )
        if rules.criterion == GINI:
            terms /= weight
        cost += (
            weight if rules.criterion == GINI or rules.criterion == ERROR else x_log_x(logs, weight)
        ) - terms
    return cost


@inlined
def offer(
    cut: Record, node: Record, rules: Rules, logs: Floats, counts: Floats, known: Sums, blank: Sums
) -> bool:
    """Try the split with `known` on the left, and the blanks on the right and then on the left.

    Return whether it is the best so far, and so is now in `cut`.
    """
    is_best = False
    for way in range(2 if blank.n_rows else 1):
        n_left = known.n_rows + way * blank.n_rows
        left, total = known.weight + way * blank.weight, known.total + way * blank.total
        right = node.weight - left
        if (
            min(n_left, node.stop - node.start - n_left) < rules.min_samples_leaf
            or min(left, right) < rules.min_child_weight
            or right <= 0
        ):
            continue
        if rules.n_classes > 2:
            cost = class_costs(rules, logs, counts, left, right, way == 1)
        else:
            cost = pair_cost(rules, logs, left, total)
            cost += pair_cost(rules, logs, right, node.total - total)
        score = gain = (node.cost - cost) / (1.0 if rules.criterion == NEWTON_STEP else node.weight)
        if rules.criterion == GAIN_RATIO:
            split_cost = node.x_log_x - x_log_x(logs, left) - x_log_x(logs, right)
            score = gain * node.weight / split_cost if gain > node.noise else 0.0
        if cut.score < score and cut.score <= cut.enough:
            cut.previous, cut.score, cut.gain = cut.score, score, gain
            cut.weight, cut.total = left, total
            cut.blanks_left, cut.saw_blanks = way == 1, blank.n_rows > 0
            cut.bar, is_best = bar_to_clear(cut, node, rules), True
    return is_best


@inlined
def bar_to_clear(cut: Record, node: Record, rules: Rules) -> float:
    """The sum of both sides' total²/(weight + λ) without which a split cannot beat `cut`.

    Less the node's own, that sum is the fall in cost in boosting and for squared error, half
    of it for Gini, and at least p(1−p)·ln 2 times it for entropy.
    """
    fall = cut.score - node.noise
    if (
        fall <= 0
        or rules.n_classes > 2
        or rules.criterion == GAIN_RATIO
        or rules.criterion == ERROR
    ):
        return -1.0
    if rules.criterion != NEWTON_STEP:
        fall *= node.weight
    if rules.n_classes == 2:
        p = node.total / node.weight
        fall *= 0.5 if rules.criterion == GINI else p * (1 - p) * math.log(2)
    return (fall + node.total * node.total / (node.weight + rules.reg_lambda)) * (1 - COST_NOISE)


@inlined
def falls_short(bar: float, node: Record, rules: Rules, weight: float, total: float) -> bool:
    """Dismisses most candidates with no division and no logarithm."""
    left, right = weight + rules.reg_lambda, node.weight + rules.reg_lambda - weight
    rest = node.total - total
    return total * total * right + rest * rest * left + _UNDERFLOW < bar * left * right
