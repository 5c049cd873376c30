"""Find a category column's best subset, as `subset_candidates` in `tree/questions.py` does."""

import math

import numpy as np

from dtutils.compiled.kernels.bundles import (
    BLANK,
    BLANKS,
    LEFT,
    TOTAL,
    Categories,
    Cut,
    Node,
    Scoring,
    Targets,
)
from dtutils.compiled.kernels.instructions import add_pair
from dtutils.compiled.kernels.jit import inlined, kernel, signed
from dtutils.compiled.kernels.scoring import no_cut, score_and_gain
from dtutils.compiled.kernels.summaries import clear
from dtutils.formulas.rounding import TOLERANCE
from dtutils.tables.arrays import Ints
from dtutils.tree.constants import MOST_IN_A_GROUP

# The routes by which categories are moved to the left side, in the order that wins ties.
ONE_ALONE, FROM_LOWEST, FROM_HIGHEST, ALL_KNOWN = range(4)
PRESENT, ORDERED = range(2)  # the entries of `Categories.lengths`
_CODE_BITS = 21  # room for the most categories that a column may have


@kernel
def scan_categories(
    rows: Ints,
    codes: Ints,
    targets: Targets,
    scoring: Scoring,
    node: Node,
    groups: Categories,
    to_beat: float,
    take_first: bool,
) -> Cut:
    """The best subset that scores above `to_beat`, or else the first."""
    _add_up(rows, codes, targets, groups)
    if take_first:  # this cut is the one to be made, and `choose_sides` will weigh its sides
        for row in rows:
            groups.size[codes[row]] += targets.weights[row]
    _put_in_order(groups, scoring, node)
    n_blank, best, n_counts = groups.n_rows[BLANK], no_cut(), groups.counts.shape[1]
    for k in range(n_counts):
        scoring.counts[BLANKS, k] = groups.counts[BLANK, k]

    n_rows, weight, total = 0, 0.0, 0.0
    for route in range(4):
        n_steps = _route_length(groups, scoring, route)
        for step in range(n_steps):
            if step == 0 or route == ONE_ALONE:
                n_rows, weight, total = 0, 0.0, 0.0
                clear(scoring.counts[LEFT])
            code = _category_at(groups, route, step)
            n_rows += groups.n_rows[code]
            weight += groups.pairs[code, 0]
            total += groups.pairs[code, 1]
            for k in range(n_counts):
                scoring.counts[LEFT, k] += groups.counts[code, k]
            if route == ALL_KNOWN and step < n_steps - 1:
                continue
            for way in range(2 if n_blank > 0 else 1):  # the blanks go right, then left
                n_left = n_rows + way * n_blank
                if min(n_left, len(rows) - n_left) < scoring.min_samples_leaf:
                    continue
                left = weight + way * groups.pairs[BLANK, 0]
                left_total = total + way * groups.pairs[BLANK, 1]
                score, gain = score_and_gain(scoring, node, left, left_total, way == 1)
                if score > to_beat:
                    best = Cut(score, gain, step, route, way == 1, n_blank > 0, left, left_total)
                    if take_first:
                        return best
                    to_beat = score
    return best


@kernel
def choose_sides(cut: Cut, groups: Categories) -> bool:
    """Fill `groups.goes_right` for the cut last found, so that the left side is the one to list.

    That is the side without the blanks or, if there are none, the smaller. Return whether it
    is the cut's right side.
    """
    present, goes_right = groups.present[: groups.lengths[PRESENT]], groups.goes_right
    for code in present:
        goes_right[code] = 1
    for step in range(cut.low if cut.high == ONE_ALONE else 0, cut.low + 1):
        goes_right[_category_at(groups, cut.high, step)] = 0

    swapped = cut.blanks_left
    if not cut.saw_blanks:
        with_first, without = 0.0, 0.0
        for code in present:
            if goes_right[code] == goes_right[present[0]]:
                with_first += groups.size[code]
            else:
                without += groups.size[code]
        swapped = (goes_right[present[0]] == 1) != (with_first > without * (1 + TOLERANCE))
    if swapped:
        for code in present:
            goes_right[code] = 1 - goes_right[code]
    goes_right[BLANK] = 1
    return swapped


@inlined
def _route_length(groups: Categories, scoring: Scoring, route: int) -> int:
    is_cautious, n_ordered = scoring.min_category_rows > 0, groups.lengths[ORDERED]
    if route == ONE_ALONE:
        return groups.lengths[PRESENT] if is_cautious else 0
    if route == ALL_KNOWN:
        return groups.lengths[PRESENT] if groups.n_rows[BLANK] else 0
    if is_cautious:
        return min(n_ordered, MOST_IN_A_GROUP)
    return n_ordered if route == FROM_LOWEST else 0


@inlined
def _category_at(groups: Categories, route: int, step: int) -> int:
    if route == FROM_LOWEST:
        return groups.ordered[step]
    if route == FROM_HIGHEST:
        return groups.ordered[groups.lengths[ORDERED] - 1 - step]
    return groups.present[step]


@inlined
def _add_up(rows: Ints, codes: Ints, targets: Targets, groups: Categories) -> None:
    """Sum the rows by category. Only those present are touched, however many the column has."""
    for i in range(groups.lengths[PRESENT] + 1):
        code = groups.present[i] if i < groups.lengths[PRESENT] else BLANK
        groups.n_rows[code] = 0
        groups.size[code] = groups.pairs[code, 0] = groups.pairs[code, 1] = 0.0
        clear(groups.counts[code])
    n_present = 0
    for row in rows:
        code = codes[row]
        if groups.n_rows[code] == 0 and code != BLANK:
            groups.present[n_present] = code
            n_present += 1
        groups.n_rows[code] += 1
        add_pair(groups.pairs, code, targets.pairs[row, 0], targets.pairs[row, 1])
        if groups.counts.shape[1]:
            groups.counts[code, targets.labels[row]] += targets.pairs[row, 0]
    groups.lengths[PRESENT] = n_present
    if 20 * n_present < len(groups.n_rows):
        shell_sort(groups.present[:n_present])
    else:  # with so many, reading them off is quicker
        i = 0
        for code in range(1, len(groups.n_rows)):
            if groups.n_rows[code]:
                groups.present[i] = code
                i += 1


@inlined
def _put_in_order(groups: Categories, scoring: Scoring, node: Node) -> None:
    """List the common categories by their means, and tied ones by their codes."""
    lead = _majority_class(scoring, node) if scoring.n_classes > 2 else -1
    n_common, largest = 0, 0.0
    for code in groups.present[: groups.lengths[PRESENT]]:
        if groups.n_rows[code] >= scoring.min_category_rows:
            groups.ordered[n_common] = code
            largest = max(largest, abs(_mean(groups, code, lead)))
            n_common += 1
    step = TOLERANCE * (largest + math.sqrt(max(node.impurity, 0.0)))
    ordered = groups.ordered[:n_common]
    for i in range(n_common):  # the rounded mean in the high bits, the code in the low
        ordered[i] += signed(np.rint(_mean(groups, ordered[i], lead) / (step or 1.0))) << _CODE_BITS
    shell_sort(ordered)
    for i in range(n_common):
        ordered[i] &= (1 << _CODE_BITS) - 1
    groups.lengths[ORDERED] = n_common


@inlined
def _mean(groups: Categories, code: int, lead: int) -> float:
    total = groups.pairs[code, 1] if lead < 0 else groups.counts[code, lead]
    return total / groups.pairs[code, 0]


@inlined
def _majority_class(scoring: Scoring, node: Node) -> int:
    counts, most, lead = scoring.counts[TOTAL], 0.0, 0
    for count in counts:
        most = max(most, count)
    while counts[lead] / node.weight < most / node.weight - TOLERANCE:
        lead += 1
    return lead


@kernel
def shell_sort(values: Ints) -> None:
    """Insertion sort over shrinking gaps. numba's own sort allocates, which kernels cannot."""
    gap = 1
    while gap < len(values) // 3:
        gap = 3 * gap + 1
    while gap > 0:
        for i in range(gap, len(values)):
            value, j = values[i], i
            while j >= gap and values[j - gap] > value:
                values[j] = values[j - gap]
                j -= gap
            values[j] = value
        gap //= 3
