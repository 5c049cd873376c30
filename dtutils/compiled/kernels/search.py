"""Choose a node's best split, by the rules of `tree/splitter.py`."""

import math

from dtutils.compiled.kernels.bundles import (
    GAIN_RATIO,
    NEWTON_STEP,
    NONE,
    Categories,
    Classes,
    Record,
    Rules,
    Table,
    Work,
)
from dtutils.compiled.kernels.categories import note_sides, order_categories, scan_categories
from dtutils.compiled.kernels.histograms import add_up, add_up_sorted
from dtutils.compiled.kernels.jit import inlined, kernel
from dtutils.compiled.kernels.scoring import bar_to_clear
from dtutils.compiled.kernels.sorting import sort_keys, sort_rows
from dtutils.compiled.kernels.thresholds import scan_bins, scan_rows
from dtutils.formulas.rounding import TOLERANCE
from dtutils.tables.arrays import Array, Ints
from dtutils.tree.draws import child_seed, draw_feature, mix

for shared_function in (mix, child_seed, draw_feature):
    inlined(shared_function)


@kernel
def best_split(
    node: Record,
    max_features: int,
    rules: Rules,
    table: Table,
    pairs: Array,
    classes: Classes,
    sides: Categories,
    work: Work,
) -> None:
    """Leave in `work.cut` the best split on the features drawn, drawing on if they have none.

    It is one function because numba counts references to arrays at each call that passes them on.
    """
    columns, features, _, codes, histograms, lists = table
    all_rows, spare_rows, _, keys, bins, drawn, cuts = work
    rows, cut = all_rows[node.start : node.stop], cuts[0]
    in_order, (counts, by_bin, _) = spare_rows[: len(rows)], classes
    cut.score, cut.enough = -math.inf, node.impurity - node.noise / 4  # no impurity is left
    if rules.criterion == GAIN_RATIO or rules.criterion == NEWTON_STEP:
        cut.enough = math.inf
    for i in range(len(drawn)):
        drawn[i] = features[i]
    first, last, is_first_look = 0, _draw(drawn, 0, max_features, node.seed, keys), True

    while first < len(drawn):
        cut.bar = bar_to_clear(cut, node, rules)
        for i in range(first, last):
            feature, to_beat = drawn[i], cut.score
            column, bit = columns[feature], 1 << feature if feature < 63 else 0
            if node.constant & bit:
                continue
            if (
                column.first_bin == NONE
                and column.line == NONE
                and _is_constant(rows, codes, feature)
            ):
                node.constant |= bit
                continue
            blank, first_bin = column.blank, column.first_bin
            # A histogram is the quickest way if it has no more sums for each row than this.
            room = 8.0 if column.is_text else 2.0 if column.line == NONE else 0.5
            has_few = blank * max(rules.n_classes, 2) <= room * len(rows)
            if first_bin == NONE and column.line == NONE and not has_few:
                sort_rows(rows, codes[feature], keys, in_order)
            if first_bin != NONE or has_few or column.is_text:
                if first_bin != NONE:
                    sums = histograms[node.slot, first_bin : first_bin + blank + 1]
                elif has_few:
                    sums = bins[: blank + 1]
                    add_up(rows, codes[feature], pairs, sums, by_bin)
                else:
                    sums = bins[: add_up_sorted(keys, len(rows), blank, pairs, bins, by_bin)]
                if column.is_text:
                    n_ordered = order_categories(sums, keys, counts, by_bin, rules, node)
                    sort_keys(keys, n_ordered)
                    scan_categories(sums, keys, n_ordered, classes, rules, node, cut)
                    if cut.score > to_beat:
                        note_sides(sums, keys, n_ordered, cut, sides)
                else:
                    scan_bins(sums, classes, rules, node, cut)
            else:
                line = in_order
                if column.line != NONE:
                    line = lists[column.line, node.start : node.stop]
                scan_rows(line, codes[feature], blank, pairs, classes, rules, node, cut)
                if cut.score > to_beat:
                    cut.low, cut.high = codes[feature, cut.low], codes[feature, cut.high]
            if cut.score > to_beat:
                cut.feature = feature
            if cut.score > cut.enough:
                break

        # The last term keeps a tie even where the score and the noise are both 0.
        below_ties = cut.score - (node.noise + TOLERANCE * abs(cut.score) + 1e-300)
        if cut.score == -math.inf:
            first, last = last, _draw(drawn, last, last + 1, node.seed, keys)
        elif is_first_look and cut.previous > below_ties:  # look again, for the first that ties
            cut.score, cut.enough, is_first_look = below_ties, below_ties, False
        else:
            return


@kernel
def _is_constant(rows: Ints, codes: Ints, feature: int) -> bool:
    """Deep in a tree, many columns are. Where one is not, a few rows usually show it."""
    i = 1
    while i < len(rows) and codes[feature, rows[i]] == codes[feature, rows[0]]:
        i += 1
    return i == len(rows)


@kernel
def _draw(drawn: Ints, start: int, stop: int, seed: int, keys: Ints) -> int:
    """Draw features into these places, in ascending order. Return where they end."""
    if stop >= len(drawn):
        return len(drawn)
    for i in range(start, stop):
        draw_feature(drawn, i, seed)
        keys[0, i - start] = drawn[i] << 32
    sort_keys(keys, stop - start)
    for i in range(start, stop):
        drawn[i] = keys[0, i - start] >> 32
    return stop
