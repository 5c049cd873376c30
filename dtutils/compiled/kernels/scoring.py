"""The criteria of `formulas/criteria.py`, one candidate at a time."""

import math

from numpy import uint64 as unsigned  # an index that numba need not check for being negative

from dtutils.compiled.kernels.bundles import (
    BLANKS,
    ERROR,
    GAIN_RATIO,
    GINI,
    LEFT,
    NEWTON_STEP,
    SQUARED_ERROR,
    TOTAL,
    Cut,
    Node,
    Scoring,
)
from dtutils.compiled.kernels.jit import inlined, signed


@inlined
def no_cut() -> Cut:
    return Cut(-math.inf, 0.0, 0, 0, False, False, 0.0, 0.0)


@inlined
def x_log_x(scoring: Scoring, x: float) -> float:
    if len(scoring.x_log_x):
        return scoring.x_log_x[unsigned(signed(x))]
    return x * math.log2(x) if x > 0 else 0.0


@inlined
def pair_cost(scoring: Scoring, weight: float, total: float) -> float:
    """The cost of a group that a pair of sums describes."""
    if scoring.n_classes == 0:
        return -total * total / (weight + scoring.reg_lambda)
    if scoring.criterion == GINI:
        return 2 * total * (weight - total) / weight
    if scoring.criterion == ERROR:
        return min(total, weight - total)
    return x_log_x(scoring, weight) - x_log_x(scoring, total) - x_log_x(scoring, weight - total)


@inlined
def class_costs(scoring: Scoring, left: float, right: float, blanks_left: bool) -> float:
    """The cost of both sides together, from `scoring.counts`: for more than two classes."""
    counts, left_sum, right_sum = scoring.counts, 0.0, 0.0
    for k in range(scoring.n_classes):
        in_left = counts[LEFT, k] + blanks_left * counts[BLANKS, k]
        in_right = counts[TOTAL, k] - in_left
        if scoring.criterion == GINI:
            left_sum += in_left * in_left
            right_sum += in_right * in_right
        elif scoring.criterion == ERROR:
            left_sum, right_sum = max(left_sum, in_left), max(right_sum, in_right)
        else:
            left_sum += x_log_x(scoring, in_left)
            right_sum += x_log_x(scoring, in_right)
    if scoring.criterion == GINI:
        return left - left_sum / left + right - right_sum / right
    if scoring.criterion == ERROR:
        return left - left_sum + right - right_sum
    return x_log_x(scoring, left) - left_sum + x_log_x(scoring, right) - right_sum


@inlined
def score_and_gain(
    scoring: Scoring, node: Node, left: float, left_total: float, blanks_left: bool
) -> tuple[float, float]:
    """Score the split whose left side has these sums. −∞ if it is not allowed."""
    right = node.weight - left
    if right <= 0 or min(left, right) < scoring.min_child_weight:
        return -math.inf, 0.0
    if scoring.n_classes > 2:
        cost = class_costs(scoring, left, right, blanks_left)
    else:
        right_total = node.total - left_total
        cost = pair_cost(scoring, left, left_total) + pair_cost(scoring, right, right_total)
    if scoring.criterion == NEWTON_STEP:
        return node.cost - cost, node.cost - cost
    gain = (node.cost - cost) / node.weight
    if scoring.criterion != GAIN_RATIO:
        return gain, gain
    if gain <= node.noise:
        return 0.0, gain
    split_cost = x_log_x(scoring, node.weight) - x_log_x(scoring, left) - x_log_x(scoring, right)
    return gain * node.weight / split_cost, gain


@inlined
def bar_to_clear(scoring: Scoring, node: Node, score: float) -> float:
    """The χ = s²/(left·right) without which a split cannot reach `score`.

    Here s is how far the left side's total is from its fair share. The gain is χ for squared
    error and 2χ for Gini; for entropy, it is at most χ/(p(1−p)·ln 2); and λ can add only so much
    in boosting. So most candidates are dismissed with no division and no logarithm.
    """
    score -= node.noise
    if scoring.n_classes > 2 or scoring.criterion == GAIN_RATIO or score <= 0:
        return -1.0
    if scoring.criterion == ERROR:
        return -1.0
    if scoring.criterion == NEWTON_STEP:
        return (score - node.total * node.total / node.weight - node.cost) / node.weight
    if scoring.criterion == SQUARED_ERROR:
        return score
    p = node.mean
    return score / 2 if scoring.criterion == GINI else score * p * (1 - p) * math.log(2)


@inlined
def clears(bar: float, node: Node, left: float, left_total: float) -> bool:
    s = left_total - node.mean * left
    return s * s >= bar * left * (node.weight - left)
