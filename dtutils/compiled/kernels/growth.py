"""The compiled growth loop: `tree/grower.py` again, for binary trees."""

import math

from dtutils.compiled.kernels.bundles import (
    NEWTON_STEP,
    NONE,
    SQUARED_ERROR,
    Categories,
    Classes,
    Growth,
    Limits,
    Record,
    Rules,
    Table,
    Targets,
    Work,
)
from dtutils.compiled.kernels.division import ask_categories, ask_threshold, divide, weigh
from dtutils.compiled.kernels.histograms import fill_histograms
from dtutils.compiled.kernels.jit import entry_point, inlined, kernel
from dtutils.compiled.kernels.search import best_split
from dtutils.compiled.kernels.summaries import summarise_classes, summarise_errors, summarise_step
from dtutils.tables.arrays import Array, Ints
from dtutils.tree.constants import LEAF, Stop
from dtutils.tree.draws import child_seed


@entry_point
def grow(
    table: Table,
    binned: Ints,
    targets: Targets,
    classes: Classes,
    rules: Rules,
    limits: Limits,
    sides: Categories,
    work: Work,
    growth: Growth,
) -> None:
    """Split waiting nodes. Pause so that Python can add room, use threads or be interrupted.

    `binned` lists the features that keep histograms.
    """
    progress, waiting, cut, cells = growth.progress[0], growth.waiting, work.cut[0], 0
    while progress.n_waiting and cells < limits.cells_to_pause:
        if progress.to_count != NONE:
            node = waiting[progress.to_count]
            if node.stop - node.start >= limits.rows_to_share:
                return
            fill_histograms(binned, table, targets.pairs, work.rows, growth)
            progress.to_count = NONE
        if progress.n_waiting == len(waiting):
            return
        if progress.n_categories + len(sides.present) > len(growth.categories):
            return

        progress.n_waiting -= 1
        node = waiting[progress.n_waiting]
        grown, value = growth.nodes[node.number], growth.values[node.number]
        rows = work.rows[node.start : node.stop]
        cells += len(rows) * len(table.features)
        if rules.criterion == NEWTON_STEP:
            summarise_step(node, rules, limits, value)
        elif rules.criterion == SQUARED_ERROR:
            summarise_errors(node, rows, targets.pairs, targets.y, value)
        else:
            summarise_classes(node, rows, targets.pairs, classes, rules, value)
        _make_leaf(grown, node)

        stop = Stop.PURE if node.is_pure else _reason_to_stop(node, rules, limits)
        if stop == Stop.NOT_A_LEAF:
            best_split(node, limits.max_features, rules, table, targets.pairs, classes, sides, work)
            stop = _reason_to_refuse(cut, node, limits)
        grown.stop = stop.value
        if stop != Stop.NOT_A_LEAF:
            for row in rows if rules.criterion == NEWTON_STEP else rows[:0]:
                growth.steps[row] = value[0]
            continue

        grown.feature, grown.gain, grown.saw_blanks = cut.feature, cut.gain, cut.saw_blanks
        grown.first_child, grown.n_children = progress.n_nodes, 2
        n_left = divide(node, grown, cut, table, sides.goes_right, work)
        left, right, swapped = cut.weight, node.weight - cut.weight, False
        if rules.criterion == NEWTON_STEP:  # those are Hessians
            left = weigh(rows[:n_left], targets.weights)
            right = weigh(rows[n_left:], targets.weights)
        if table.columns[cut.feature].is_text:
            grown.category_start = progress.n_categories
            swapped = ask_categories(grown, cut, sides, growth.categories, left, right)
            progress.n_categories += grown.n_categories
        else:
            ask_threshold(grown, cut, table.columns[cut.feature].blank, left, right)
        _add_children(progress, waiting, cut, n_left, swapped)
        if len(binned):
            _plan_histograms(progress, waiting, rules, limits)


@inlined
def _make_leaf(grown: Record, node: Record) -> None:
    grown.n_rows, grown.weight, grown.impurity = node.stop - node.start, node.weight, node.impurity
    grown.feature, grown.first_child, grown.threshold, grown.low = LEAF, LEAF, math.nan, NONE
    grown.n_children = grown.category_start = grown.n_categories = grown.blank_branch = 0
    grown.margin, grown.gain, grown.saw_blanks = 0.0, 0.0, False


@inlined
def _reason_to_stop(node: Record, rules: Rules, limits: Limits) -> Stop:
    if node.depth == limits.max_depth:
        return Stop.MAX_DEPTH
    if node.stop - node.start < limits.min_samples_split:
        return Stop.MIN_SAMPLES_SPLIT
    return Stop.NO_QUESTION if node.weight < 2 * rules.min_child_weight else Stop.NOT_A_LEAF


@inlined
def _reason_to_refuse(cut: Record, node: Record, limits: Limits) -> Stop:
    if cut.score == -math.inf:
        return Stop.NO_QUESTION
    if abs(cut.gain) <= node.noise:
        cut.gain = 0.0
    if cut.gain <= limits.min_gain + node.noise:
        return Stop.MIN_GAIN
    is_too_little = (cut.gain + node.noise) * node.weight < limits.min_weighted_gain
    return Stop.MIN_GAIN if is_too_little else Stop.NOT_A_LEAF


@kernel
def _add_children(
    progress: Record, waiting: Array, cut: Record, n_left: int, swapped: bool
) -> None:
    """The second child takes its parent's place, and the first goes on top, so that it is next."""
    second, first = waiting[progress.n_waiting], waiting[progress.n_waiting + 1]
    start, stop, weight, total = second.start, second.stop, second.weight, second.total
    first.number, second.number = progress.n_nodes, progress.n_nodes + 1
    first.depth = second.depth = second.depth + 1
    first.constant = second.constant
    first.seed, second.seed = child_seed(second.seed, 0), child_seed(second.seed, 1)
    left, right = (second, first) if swapped else (first, second)
    left.start, left.stop, right.start, right.stop = start, start + n_left, start + n_left, stop
    left.weight, left.total = cut.weight, cut.total
    right.weight, right.total = weight - cut.weight, total - cut.total
    progress.n_nodes += 2
    progress.n_waiting += 2


@kernel
def _plan_histograms(progress: Record, waiting: Array, rules: Rules, limits: Limits) -> None:
    """If either new child may split, the smaller is counted. The larger gets the parent's slot."""
    top = progress.n_waiting - 1
    first, second = waiting[top], waiting[top - 1]
    if Stop.NOT_A_LEAF in (
        _reason_to_stop(first, rules, limits),
        _reason_to_stop(second, rules, limits),
    ):
        progress.to_count, progress.sibling = top, top - 1
        if first.stop - first.start > second.stop - second.start:
            progress.to_count, progress.sibling = top - 1, top
            first.slot, second.slot = second.slot, first.slot
