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
from dtutils.compiled.kernels.scoring import falls_short, offer, term, x_log_x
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
    i, left = NONE, Sums(0, 0.0, 0.0)
    while i < last - 1:
        i, left = _pass_bins(bins, i, left, blank, cut.bar, node, rules)
        if bins[i].n_rows:
            for k in range(n_classes):  # so many classes have no bar, and pass no bin
                counts[LEFT, k] += by_bin[i, k]
            if offer(cut, node, rules, logs, counts, left, blank):
                cut.low, cut.high = i, i + 1
                while cut.high < last and bins[cut.high].n_rows == 0:
                    cut.high += 1


@inlined
def _pass_bins(
    bins: Array, i: int, left: Sums, blank: Sums, bar: float, node: Record, rules: Rules
) -> tuple[int, Sums]:
    """Move the bins after `i` to the left side, until a cut is worth scoring or none are left."""
    n_rows, weight, total = left
    lightest = rules.min_child_weight - blank.weight
    heaviest = (node.weight - rules.min_child_weight) * (1 + TOLERANCE)
    goes_on = True
    while goes_on:
        i += 1
        bin = bins[unsigned(i)]
        n_rows, weight, total = n_rows + signed(bin.n_rows), weight + bin.weight, total + bin.total
        goes_on = i < len(bins) - 2 and (
            _is_hopeless(bar, node, rules, weight, total, blank)
            or not lightest <= weight <= heaviest
        )
    return i, Sums(n_rows, weight, total)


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
    """Try a cut after each row. The rows are in order, with the blanks last.

    The best leaves the rows beside it in `cut`, and not yet their codes.
    """
    counts, _, logs = classes
    has_ties, many_classes = blank_code < len(codes), rules.n_classes > 2
    left_terms, right_terms = 0.0, 0.0
    for k in range(rules.n_classes if many_classes else 0):
        counts[LEFT, k] = counts[BLANKS, k] = 0.0
        right_terms += term(rules, logs, counts[TOTAL, k])
    n_known, weight, total = len(rows), 0.0, 0.0
    while has_ties and n_known and codes[rows[n_known - 1]] == blank_code:
        n_known -= 1
        pair = pairs[rows[n_known]]
        weight, total = weight + pair.weight, total + pair.total
        if many_classes:
            counts[BLANKS, signed(pair.total)] += pair.weight
    blank = Sums(len(rows) - n_known, weight, total)

    is_constant = has_ties and codes[rows[0]] == codes[rows[-1]]
    last = NONE if is_constant else min(n_known, len(rows) - 1) - 1
    i, weight, total = NONE, 0.0, 0.0
    while i < last:
        if many_classes:  # a row changes only its own class's terms
            i += 1
            pair = pairs[rows[unsigned(i)]]
            k, weight = unsigned(signed(pair.total)), weight + pair.weight
            left, right = counts[LEFT, k], counts[TOTAL, k] - counts[LEFT, k]
            counts[LEFT, k] = left + pair.weight
            left_terms += term(rules, logs, left + pair.weight) - term(rules, logs, left)
            right_terms += term(rules, logs, right - pair.weight) - term(rules, logs, right)
            gain = _gain_at_most(rules, logs, node, weight, left_terms, right_terms)
            if gain < cut.score and not blank.n_rows:
                continue
        else:
            bar, goes_on = cut.bar, True  # most rows never leave this small loop
            while goes_on:
                i += 1
                pair = pairs[rows[unsigned(i)]]
                weight, total = weight + pair.weight, total + pair.total
                goes_on = i < last and _is_hopeless(bar, node, rules, weight, total, blank)
        if has_ties and codes[rows[unsigned(i)]] == codes[rows[unsigned(i + 1)]]:
            continue
        if offer(cut, node, rules, logs, counts, Sums(i + 1, weight, total), blank):
            cut.low, cut.high = rows[unsigned(i)], rows[unsigned(i + 1)]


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
