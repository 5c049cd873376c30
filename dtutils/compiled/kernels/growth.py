"""The compiled growth loop: `tree/grower.py` again, for binary trees."""

import math

from dtutils.compiled.kernels.bundles import (
    N_CATEGORIES,
    N_NODES,
    N_WAITING,
    NEWTON_STEP,
    NOBODY,
    TO_COUNT,
    Categories,
    Cut,
    Histograms,
    Limits,
    Lists,
    Node,
    Nodes,
    Scoring,
    Table,
    Targets,
    Work,
)
from dtutils.compiled.kernels.division import (
    divide_by_bin,
    divide_by_category,
    divide_by_threshold,
    left_is_larger,
    partition,
)
from dtutils.compiled.kernels.jit import entry_point, inlined, pasted, signed
from dtutils.compiled.kernels.search import best_split
from dtutils.compiled.kernels.summaries import summarise_rows, summarise_step
from dtutils.compiled.kernels.teamwork import fill_together
from dtutils.tables.arrays import Ints
from dtutils.tree.constants import LEAF, Stop
from dtutils.tree.draws import child_seed

_CELLS_BETWEEN_PAUSES = 100_000_000  # a fraction of a second


@entry_point
def grow(
    table: Table,
    targets: Targets,
    scoring: Scoring,
    limits: Limits,
    work: Work,
    groups: Categories,
    nodes: Nodes,
    lists: Lists | None,
    histograms: Histograms | None,
) -> None:
    """Split waiting nodes. Pause so that Python can add room or be interrupted.

    Given None for `lists`, numba drops the code under `if lists is not None`, and likewise for
    `histograms`. So a model waits only for its own split finder to be compiled.
    """
    cells = 0
    while work.counters[N_WAITING] and cells < _CELLS_BETWEEN_PAUSES:
        if histograms is not None and work.counters[TO_COUNT] != NOBODY:
            fill_together(histograms, targets.pairs, work)
            work.counters[TO_COUNT] = NOBODY
        if not _has_room(work, groups, nodes):
            return

        work.counters[N_WAITING] -= 1
        place = work.counters[N_WAITING]
        number, depth, seed = work.waiting[place, 0], work.waiting[place, 3], work.waiting[place, 4]
        if lists is not None and scoring.criterion != NEWTON_STEP:  # only boosting lacks lists
            node = summarise_rows(place, targets, scoring, work, nodes.value[number])
        else:
            node = summarise_step(place, scoring, limits, work, nodes.value[number])
        rows = work.rows[node.start : node.stop]
        cells += len(rows) * len(work.features)
        _make_leaf(number, node, nodes)

        stop = _reason_to_stop(node, depth, limits)
        if stop == Stop.NOT_A_LEAF:
            feature, cut = best_split(
                node, seed, table, targets, scoring, limits, work, groups, lists, histograms
            )
            gain = 0.0 if abs(cut.gain) <= node.noise else cut.gain
            if cut.score == -math.inf:
                stop = Stop.NO_QUESTION
            elif _gains_too_little(gain, node, limits):
                stop = Stop.MIN_GAIN
            else:
                nodes.feature[number], nodes.gain[number] = feature, gain
                _split(cut, node, table, targets, limits, work, groups, nodes, lists, histograms)
        nodes.stop[number] = stop.value
        if stop != Stop.NOT_A_LEAF and scoring.criterion == NEWTON_STEP:
            step = nodes.value[number, 0]
            for row in rows:
                work.steps[row] = step


@inlined
def _reason_to_stop(node: Node, depth: int, limits: Limits) -> Stop:
    if node.is_pure:
        return Stop.PURE
    if depth == limits.max_depth:
        return Stop.MAX_DEPTH
    if node.stop - node.start < limits.min_samples_split:
        return Stop.MIN_SAMPLES_SPLIT
    return Stop.NOT_A_LEAF


@inlined
def _gains_too_little(gain: float, node: Node, limits: Limits) -> bool:
    return (
        gain <= limits.min_gain + node.noise
        or (gain + node.noise) * node.weight < limits.min_weighted_gain
    )


@pasted
def _split(
    cut: Cut,
    node: Node,
    table: Table,
    targets: Targets,
    limits: Limits,
    work: Work,
    groups: Categories,
    nodes: Nodes,
    lists: Lists | None,
    histograms: Histograms | None,
) -> None:
    """Divide the node's rows, and put its two children on the waiting list."""
    number = work.waiting[node.place, 0]
    feature, rows = nodes.feature[number], work.rows[node.start : node.stop]
    depth, seed = work.waiting[node.place, 3] + 1, work.waiting[node.place, 4]
    row_bits, n_left, swapped = targets.grading.row_bits, 0, False
    if table.is_categorical[feature]:
        codes = table.codes[feature]
        n_left, swapped = divide_by_category(number, rows, codes, cut, work, groups, nodes)
    else:
        if histograms is not None:
            n_left = divide_by_bin(number, rows, histograms.bins[feature], cut, work, nodes)
        elif lists is not None:
            in_order = lists.entries[lists.line[feature]][node.start : node.stop]
            n_left = divide_by_threshold(number, rows, in_order, cut, row_bits, work, nodes)
        blanks_left = cut.blanks_left
        if not cut.saw_blanks:
            blanks_left = left_is_larger(rows, n_left, targets.weights, limits.equal_weights)
        nodes.blank_branch[number] = 0 if blanks_left else 1

    first_child, middle = work.counters[N_NODES], node.start + n_left
    nodes.first_child[number], nodes.n_children[number] = first_child, 2
    nodes.saw_blanks[number] = cut.saw_blanks
    work.counters[N_NODES] += 2
    work.counters[N_WAITING] += 2
    for branch in range(2):
        place = node.place + 1 - branch  # the first child on top, so that it is next
        entry, sums = work.waiting[place], work.waiting_sums[place]
        entry[0], entry[3], entry[4] = first_child + branch, depth, child_seed(seed, branch)
        entry[1], entry[2] = (middle, node.stop) if branch else (node.start, middle)
        sums[0], sums[1] = cut.left_weight, cut.left_total
        if (branch == 1) != swapped:
            sums[0], sums[1] = node.weight - cut.left_weight, node.total - cut.left_total

    if depth != limits.max_depth and max(n_left, len(rows) - n_left) >= limits.min_samples_split:
        if histograms is not None:
            work.counters[TO_COUNT] = 1 if 2 * n_left > len(rows) else 0
        elif lists is not None:
            for line in range(len(lists.entries)):
                in_order = lists.entries[line][node.start : node.stop]
                partition(in_order, work.spare_rows, work.goes_right, row_bits)


@pasted
def _make_leaf(number: int, node: Node, nodes: Nodes) -> None:
    """The rest of a leaf is 0, as the arrays start."""
    nodes.n_rows[number] = node.stop - node.start
    nodes.weight[number], nodes.impurity[number] = node.weight, node.impurity
    nodes.feature[number] = nodes.first_child[number] = nodes.low[number] = LEAF
    nodes.threshold[number] = math.nan


@pasted
def _has_room(work: Work, groups: Categories, nodes: Nodes) -> bool:
    """Whether one more split fits."""
    return work.counters[N_WAITING] < len(work.waiting) and (
        work.counters[N_CATEGORIES] + len(groups.present) <= len(nodes.categories)
    )


@entry_point
def keep_rows(sorted_rows: Ints, lines: Ints, is_kept: Ints, kept_rows: Ints) -> None:
    """Copy some lines of sorted rows, leaving out the rows that take no part."""
    for i, line in enumerate(lines):
        kept, n_kept = kept_rows[i], 0
        for row in sorted_rows[line]:
            kept[n_kept] = row  # overwritten unless it is kept, so a line has one spare entry
            n_kept += signed(is_kept[row])
