"""Find a numeric column's best threshold: from its histogram, or from its rows in order."""

import math

from dtutils.compiled.kernels.bundles import (
    BLANKS,
    ENTROPY,
    GINI,
    LEFT,
    NONE,
    TOTAL,
    Classes,
    Record,
    Rules,
    Sums,
)
from dtutils.compiled.kernels.jit import inlined, kernel, signed, unsigned
from dtutils.compiled.kernels.scoring import bar_to_clear, falls_short, offer, x_log_x
from dtutils.formulas.rounding import TOLERANCE
from dtutils.tables.arrays import Array, Floats, Ints


@kernel
def scan_bins(bins: Array, classes: Classes, rules: Rules, node: Record, cut: Record) -> None:
    """Try a cut after each bin. The one before the blanks' asks "is it missing?"."""
    counts, by_bin, logs = classes
    last, n_classes = len(bins) - 1, by_bin.shape[1]
    blank = Sums(signed(bins[last].n_rows), bins[last].weight, bins[last].total)
    for k in range(n_classes):
        counts[LEFT, k], counts[BLANKS, k] = 0.0, by_bin[last, k]
    bar, best = bar_to_clear(cut, node, rules), NONE
    lightest, heaviest = rules.min_child_weight - blank.weight, node.weight - rules.min_child_weight
    n_rows, weight, total = 0, 0.0, 0.0
    for i in range(last):
        n_rows += signed(bins[i].n_rows)
        weight += bins[i].weight
        total += bins[i].total
        if weight < lightest or _is_hopeless(bar, node, rules, weight, total, blank):
            continue
        if weight > heaviest * (1 + TOLERANCE):
            break
        if bins[i].n_rows:
            for k in range(n_classes):  # their bar is never in the way
                counts[LEFT, k] += by_bin[i, k]
            if offer(cut, node, rules, logs, counts, Sums(n_rows, weight, total), blank):
                bar, best = bar_to_clear(cut, node, rules), i
    if best != NONE:
        cut.low, cut.high = best, best + 1
        while cut.high < last and bins[cut.high].n_rows == 0:
            cut.high += 1


@inlined
def _is_hopeless(
    bar: float, node: Record, rules: Rules, weight: float, total: float, blank: Sums
) -> bool:
    return falls_short(bar, node, rules, weight, total) and (
        blank.n_rows == 0
        or falls_short(bar, node, rules, weight + blank.weight, total + blank.total)
    )


@kernel
def scan_rows(
    rows: Ints,
    codes: Ints,
    blank_code: int,
    pairs: Array,
    classes: Classes,
    rules: Rules,
    node: Record,
    cut: Record,
) -> None:
    """Try a cut after each row. The rows are in order, with the blanks last."""
    counts, _, logs = classes
    has_ties, many_classes = blank_code < len(codes), rules.n_classes > 2
    if has_ties and codes[rows[0]] == codes[rows[-1]]:
        return
    left_terms, right_terms = 0.0, 0.0
    for k in range(rules.n_classes if many_classes else 0):
        counts[LEFT, k] = counts[BLANKS, k] = 0.0
        right_terms += _term(rules, logs, counts[TOTAL, k])
    n_known, weight, total = len(rows), 0.0, 0.0
    while has_ties and codes[rows[n_known - 1]] == blank_code:
        n_known -= 1
        pair = pairs[rows[n_known]]
        weight, total = weight + pair.weight, total + pair.total
        if many_classes:
            counts[BLANKS, signed(pair.total)] += pair.weight
    blank = Sums(len(rows) - n_known, weight, total)

    bar, best, weight, total = bar_to_clear(cut, node, rules), NONE, 0.0, 0.0
    for i in range(min(n_known, len(rows) - 1)):
        pair = pairs[rows[i]]
        weight, total = weight + pair.weight, total + pair.total
        if many_classes:  # a row changes only its own class's terms
            k = unsigned(signed(pair.total))
            left, right = counts[LEFT, k], counts[TOTAL, k] - counts[LEFT, k]
            counts[LEFT, k] = left + pair.weight
            left_terms += _term(rules, logs, left + pair.weight) - _term(rules, logs, left)
            right_terms += _term(rules, logs, right - pair.weight) - _term(rules, logs, right)
            if (
                not blank.n_rows
                and _gain_at_most(rules, logs, node, weight, left_terms, right_terms) < cut.score
            ):
                continue
        elif _is_hopeless(bar, node, rules, weight, total, blank):
            continue
        if has_ties and codes[rows[i]] == codes[rows[i + 1]]:
            continue
        if offer(cut, node, rules, logs, counts, Sums(i + 1, weight, total), blank):
            bar, best = bar_to_clear(cut, node, rules), i
    if best != NONE:
        cut.low, cut.high = codes[rows[best]], codes[rows[best + 1]]


@inlined
def _term(rules: Rules, logs: Floats, count: float) -> float:
    return count * count if rules.criterion == GINI else x_log_x(logs, count)


@inlined
def _gain_at_most(
    rules: Rules, logs: Floats, node: Record, left: float, left_terms: float, right_terms: float
) -> float:
    """The gain from running sums, and room for all the rounding that they have gathered."""
    whole, right = node.weight, node.weight - left
    if rules.criterion == GINI and right > 0:
        purity = left_terms / left + (right_terms + TOLERANCE * whole * whole) / right
        return (node.cost - whole + purity) / whole
    if rules.criterion == ENTROPY:
        cost = x_log_x(logs, left) - left_terms + x_log_x(logs, right) - right_terms
        return (node.cost - cost) / whole + 100 * TOLERANCE
    return math.inf
