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
from dtutils.compiled.kernels.categories import scan_categories
from dtutils.compiled.kernels.histograms import add_up
from dtutils.compiled.kernels.jit import inlined, kernel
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
    """Leave in `work.cut` the best split on the features drawn, drawing on if they have none."""
    columns, features, _, all_codes, histograms, lists = table
    all_rows, spare_rows, _, _, keys, bins, drawn, cuts = work
    rows, cut = all_rows[node.start : node.stop], cuts[0]
    cut.score, cut.enough = -math.inf, node.impurity - node.noise / 4  # no impurity is left
    if rules.criterion in (GAIN_RATIO, NEWTON_STEP):
        cut.enough = math.inf
    for i in range(len(drawn)):
        drawn[i] = features[i]
    first, last, is_first_look = 0, _draw(drawn, 0, max_features, node.seed, keys), True

    while first < len(drawn):
        for i in range(first, last):
            column, codes, to_beat = columns[drawn[i]], all_codes[drawn[i]], cut.score
            # With few codes, a histogram is quicker than any order.
            has_few = column.blank * max(rules.n_classes, 2) <= (8 if column.is_text else 2) * len(
                rows
            )
            in_order = spare_rows[: len(rows)]
            if column.line != NONE:
                in_order = lists[column.line, node.start : node.stop]
            elif column.first_bin == NONE and not has_few:
                sort_rows(rows, codes, keys, in_order)

            if column.first_bin != NONE:
                sums = histograms[node.slot, column.first_bin : column.first_bin + column.blank + 1]
            elif has_few or column.is_text:
                counted = rows if has_few else in_order
                n_known = add_up(
                    counted, codes, column.blank, not has_few, pairs, bins, classes.by_bin
                )
                sums = bins[: n_known + 1]
            else:
                sums = bins[:0]

            if column.is_text:
                scan_categories(sums, keys, classes, sides, rules, node, cut)
            elif len(sums):
                scan_bins(sums, classes, rules, node, cut)
            else:
                scan_rows(in_order, codes, column.blank, pairs, classes, rules, node, cut)
            if cut.score > to_beat:
                cut.feature = drawn[i]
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
