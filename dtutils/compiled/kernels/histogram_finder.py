"""Find a numeric feature's best threshold from its bins' sums of h and g.

Only the smaller child's rows are ever counted: the larger child's histogram is the parent's
minus that. The sums are exact (see `ensemble/rounds.py`), so nothing is lost by subtracting.
"""

from numpy import uint64 as unsigned  # an index that numba need not check for being negative

from dtutils.compiled.kernels.bundles import (
    BLANK_BIN,
    N_WAITING,
    TO_COUNT,
    Cut,
    Histograms,
    Node,
    Scoring,
    Work,
)
from dtutils.compiled.kernels.instructions import add_pair
from dtutils.compiled.kernels.jit import inlined, kernel
from dtutils.compiled.kernels.scoring import bar_to_clear, clears, no_cut, score_and_gain
from dtutils.tables.arrays import Floats, Ints


@inlined
def scan_histogram(
    histogram: Floats, scoring: Scoring, node: Node, to_beat: float, take_first: bool
) -> Cut:
    """The best cut that scores above `to_beat`, or else the first."""
    blank_h, blank_g = histogram[BLANK_BIN, 0], histogram[BLANK_BIN, 1]
    bar = bar_to_clear(scoring, node, to_beat)
    best, high, H, G = no_cut(), 0, 0.0, 0.0
    while high < BLANK_BIN and H + blank_h < node.weight:  # a cut before BLANK_BIN: "is missing"
        H += histogram[unsigned(high), 0]
        G += histogram[unsigned(high), 1]
        low, high = high, high + 1
        promising = clears(bar, node, H, G) or (
            blank_h > 0 and clears(bar, node, H + blank_h, G + blank_g)
        )
        if not promising or histogram[low, 0] == 0:  # every row has some h, so that bin is empty
            continue
        while high < BLANK_BIN and histogram[high, 0] == 0:
            high += 1
        for way in range(2 if blank_h > 0 else 1):  # the blanks go right, then left
            left, left_g = H + way * blank_h, G + way * blank_g
            score, gain = score_and_gain(scoring, node, left, left_g, way == 1)
            if score > to_beat:
                best = Cut(score, gain, low, high, way == 1, blank_h > 0, left, left_g)
                if take_first:
                    return best
                to_beat, bar = score, bar_to_clear(scoring, node, score)
    return best


@kernel
def fill_histograms(part: int, histograms: Histograms, pairs: Floats, work: Work) -> None:
    """Count the smaller of the two newest children, and leave the rest to the other.

    The first child waits on top, and the second in the place that holds the parent's histograms.
    The root, at place 0, has nobody to share with. Each thread takes one `part` of the features.
    """
    bins, numeric, sums, flags = histograms
    n_features, n_parts = len(numeric), len(flags)
    features = numeric[part * n_features // n_parts : (part + 1) * n_features // n_parts]
    place = work.counters[N_WAITING] - 1
    smaller = work.waiting[place - work.counters[TO_COUNT]]
    own, rows = sums[place], work.rows[smaller[1] : smaller[2]]
    for feature in features:
        for b in range(BLANK_BIN + 1):
            own[feature, b, 0] = own[feature, b, 1] = 0.0
    n_in_fives = len(features) - len(features) % 5
    for i in range(0, n_in_fives, 5):
        _count_five(own, features[i : i + 5], rows, bins, pairs)
    for feature in features[n_in_fives:]:
        histogram, column = own[feature], bins[feature]
        for row in rows:
            add_pair(histogram, column[row], pairs[row, 0], pairs[row, 1])
    if place > 0:
        parents, swap = sums[place - 1], work.counters[TO_COUNT] == 1
        for feature in features:
            _subtract(parents[feature], own[feature], swap)


@inlined
def _count_five(histograms: Floats, features: Ints, rows: Ints, bins: Ints, pairs: Floats) -> None:
    """Five features share each fetch of a row, and their histograms fit in the fastest cache."""
    five = features[0], features[1], features[2], features[3], features[4]  # kept in registers
    for row in rows:
        h, g = pairs[row, 0], pairs[row, 1]
        for feature in five:
            add_pair(histograms[feature], bins[feature, row], h, g)


@inlined
def _subtract(parent: Floats, child: Floats, swap: bool) -> None:
    """Leave the sibling in the parent's place, or the other way round."""
    for b in range(BLANK_BIN + 1):
        for k in range(2):
            counted, sibling = child[b, k], parent[b, k] - child[b, k]
            child[b, k], parent[b, k] = (sibling, counted) if swap else (counted, sibling)
