"""Find a numeric feature's best threshold by walking its rows in order.

Each column is sorted once. Splitting a node keeps both children's rows in that order, so no
node ever sorts.
"""

from numpy import uint64 as unsigned  # an index that numba need not check for being negative

from dtutils.compiled.kernels.bundles import (
    BLANK,
    BLANKS,
    GRADE_SHIFT,
    LEFT,
    Cut,
    Node,
    Scoring,
    Table,
    Targets,
)
from dtutils.compiled.kernels.instructions import fetch_ahead
from dtutils.compiled.kernels.jit import inlined, signed
from dtutils.compiled.kernels.scoring import bar_to_clear, clears, no_cut, score_and_gain
from dtutils.compiled.kernels.shortlist import might_clear
from dtutils.compiled.kernels.summaries import clear
from dtutils.tables.arrays import Ints

_LOOK_AHEAD = 32  # rows: about as long as a fetch from main memory takes


@inlined
def scan_sorted(
    entries: Ints,
    feature: int,
    table: Table,
    targets: Targets,
    scoring: Scoring,
    node: Node,
    to_beat: float,
    take_first: bool,
) -> Cut:
    """The best cut that scores above `to_beat`, or else the first."""
    codes, has_ties = table.codes[feature], table.has_ties[feature]
    best, many_classes, row_bits = no_cut(), scoring.n_classes > 2, targets.grading.row_bits
    if has_ties and codes[entries[0] & row_bits] == codes[entries[-1] & row_bits]:
        return best
    if many_classes:
        clear(scoring.counts[LEFT])
        clear(scoring.counts[BLANKS])
    n_known, blank_weight, blank_total = len(entries), 0.0, 0.0
    if has_ties:
        n_known, blank_weight, blank_total = _add_blanks(entries, codes, targets, scoring)
    n_blank = len(entries) - n_known

    bar = bar_to_clear(scoring, node, to_beat)
    can_rule_out = len(entries) >= targets.grading.least_rows and n_blank == 0 and bar > 0
    if can_rule_out and not might_clear(entries, bar, targets.grading):
        return best

    last_cut = min(n_known, len(entries) - 1) - 1  # after the last known row, it asks "is missing"
    i, weight, total = signed(-1), 0.0, 0.0
    while i < last_cut:
        stop = i + 1 if many_classes or n_blank else last_cut
        i, weight, total = _walk_on(entries, i, stop, targets, node, bar, weight, total)
        row = entries[unsigned(i)] & row_bits
        if many_classes:
            scoring.counts[LEFT, targets.labels[row]] += targets.pairs[row, 0]
        elif not clears(bar, node, weight, total) and not (
            n_blank > 0 and clears(bar, node, weight + blank_weight, total + blank_total)
        ):
            continue
        if has_ties and codes[row] == codes[entries[i + 1] & row_bits]:
            continue
        for way in range(2 if n_blank > 0 else 1):  # the blanks go right, then left
            n_left = i + 1 + way * n_blank
            if min(n_left, len(entries) - n_left) < scoring.min_samples_leaf:
                continue
            left, left_total = weight + way * blank_weight, total + way * blank_total
            score, gain = score_and_gain(scoring, node, left, left_total, way == 1)
            if score > to_beat:
                best = Cut(score, gain, i, n_known, way == 1, n_blank > 0, left, left_total)
                if take_first:
                    return best
                to_beat, bar = score, bar_to_clear(scoring, node, score)
    return best


@inlined
def _walk_on(
    entries: Ints,
    i: int,
    stop: int,
    targets: Targets,
    node: Node,
    bar: float,
    weight: float,
    total: float,
) -> tuple[int, float, float]:
    """Add the rows after `i` to the left side, until it clears the bar or `stop` is reached."""
    pairs, row_bits = targets.pairs, targets.grading.row_bits
    while targets.grading.blur == 0:  # the entries hold the classes themselves
        i += 1
        weight += 1
        total += entries[unsigned(i)] >> GRADE_SHIFT
        if clears(bar, node, weight, total) or i == stop:
            return i, weight, total
    while True:
        i += 1
        fetch_ahead(pairs, entries[unsigned(min(i + _LOOK_AHEAD, len(entries) - 1))] & row_bits)
        row = unsigned(entries[unsigned(i)] & row_bits)
        weight += pairs[row, 0]
        total += pairs[row, 1]
        if clears(bar, node, weight, total) or i == stop:
            return i, weight, total


@inlined
def _add_blanks(
    entries: Ints, codes: Ints, targets: Targets, scoring: Scoring
) -> tuple[int, float, float]:
    """Blanks sort last. Return the number of rows before them, and their sums."""
    n_known, weight, total = len(entries), 0.0, 0.0
    row_bits = targets.grading.row_bits
    while codes[entries[n_known - 1] & row_bits] == BLANK:
        n_known -= 1
        row = entries[n_known] & row_bits
        weight += targets.pairs[row, 0]
        total += targets.pairs[row, 1]
        if scoring.n_classes > 2:
            scoring.counts[BLANKS, targets.labels[row]] += targets.pairs[row, 0]
    return n_known, weight, total
