"""The compiled growth loop: `tree/grower.py` again, for binary trees."""

import math

from dtutils.arrays import Ints
from dtutils.compiled.bundles import (
    N_CATEGORIES,
    N_NODES,
    N_WAITING,
    NEWTON_STEP,
    NOBODY,
    TO_COUNT,
    Categories,
    Cut,
    Limits,
    Node,
    Nodes,
    Scoring,
    Table,
    Targets,
    Work,
)
from dtutils.compiled.division import (
    divide_by_category,
    divide_by_threshold,
    left_is_larger,
    partition,
)
from dtutils.compiled.jit import entry_point, inlined, pasted
from dtutils.compiled.search import best_split
from dtutils.compiled.summaries import summarise
from dtutils.compiled.teamwork import fill_together
from dtutils.constants import LEAF, Stop
from dtutils.draws import child_seed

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
) -> None:
    """Split waiting nodes. Pause so that Python can add room or be interrupted."""
    cells = 0
    while work.counters[N_WAITING] and cells < _CELLS_BETWEEN_PAUSES:
        if work.counters[TO_COUNT] != NOBODY:
            fill_together(table.bins, targets.pairs, work)
            work.counters[TO_COUNT] = NOBODY
        if not _has_room(work, groups, nodes):
            return

        work.counters[N_WAITING] -= 1
        place = work.counters[N_WAITING]
        number, depth, seed = work.waiting[place, 0], work.waiting[place, 3], work.waiting[place, 4]
        node = summarise(place, targets, scoring, limits, work, nodes)
        rows = work.rows[node.start : node.stop]
        cells += len(rows) * len(work.features)
        _make_leaf(number, nodes)

        stop = _reason_to_stop(node, depth, limits)
        if stop == Stop.NOT_A_LEAF:
            feature, cut = best_split(node, seed, table, targets, scoring, limits, work, groups)
            gain = 0.0 if abs(cut.gain) <= node.noise else cut.gain
            if cut.score == -math.inf:
                stop = Stop.NO_QUESTION
            elif gain <= limits.min_gain + node.noise:
                stop = Stop.MIN_GAIN
            else:
                nodes.feature[number], nodes.gain[number] = feature, gain
                _split(number, cut, node, table, targets, limits, work, groups, nodes)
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


@pasted
def _split(
    number: int,
    cut: Cut,
    node: Node,
    table: Table,
    targets: Targets,
    limits: Limits,
    work: Work,
    groups: Categories,
    nodes: Nodes,
) -> None:
    """Divide the node's rows, and put its two children on the waiting list."""
    feature, rows = nodes.feature[number], work.rows[node.start : node.stop]
    depth, seed = work.waiting[node.place, 3] + 1, work.waiting[node.place, 4]
    row_bits = targets.grading.row_bits
    if table.is_categorical[feature]:
        codes = table.codes[feature]
        n_left, swapped = divide_by_category(number, codes, cut, node, work, groups, nodes)
    else:
        n_left, swapped = (
            divide_by_threshold(number, cut, node, table, row_bits, work, nodes),
            False,
        )
        if not cut.saw_blanks and left_is_larger(
            rows, n_left, targets.weights, limits.equal_weights
        ):
            nodes.blank_branch[number] = 0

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
        for line in range(len(work.sorted_rows)):
            in_order = work.sorted_rows[line][node.start : node.stop]
            partition(in_order, work.spare_rows, work.goes_right, row_bits)
        if len(work.histograms):
            work.counters[TO_COUNT] = int(2 * n_left > len(rows))


@inlined
def _make_leaf(number: int, nodes: Nodes) -> None:
    """The rest of a leaf is 0, as the arrays start."""
    nodes.feature[number] = nodes.first_child[number] = nodes.low[number] = LEAF
    nodes.threshold[number] = math.nan


@inlined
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
            n_kept += int(is_kept[row])
