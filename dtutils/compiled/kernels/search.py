"""Choose a node's best split, by the rules of `tree/splitter.py`."""

import math

import numpy as np

from dtutils.compiled.kernels.bundles import (
    GAIN_RATIO,
    NEWTON_STEP,
    Categories,
    Cut,
    Histograms,
    Limits,
    Lists,
    Node,
    Scoring,
    Table,
    Targets,
    Work,
)
from dtutils.compiled.kernels.categories import scan_categories, shell_sort
from dtutils.compiled.kernels.histogram_finder import scan_histogram
from dtutils.compiled.kernels.jit import inlined, pasted, share
from dtutils.compiled.kernels.scoring import no_cut
from dtutils.compiled.kernels.shortlist import pick_favourite
from dtutils.compiled.kernels.sorted_finder import scan_sorted
from dtutils.formulas.rounding import TOLERANCE
from dtutils.tables.arrays import Ints
from dtutils.tree.draws import child_seed, draw_feature, mix

for shared_function in (mix, child_seed, draw_feature):
    share(shared_function)


@pasted
def best_split(
    node: Node,
    seed: int,
    table: Table,
    targets: Targets,
    scoring: Scoring,
    limits: Limits,
    work: Work,
    groups: Categories,
    lists: Lists | None,
    histograms: Histograms | None,
) -> tuple[int, Cut]:
    """The best split on the features drawn for this node, drawing on if they have none."""
    drawn, n_tried = work.drawn, 0
    for i in range(len(drawn)):
        drawn[i] = work.features[i]
    while n_tried < len(drawn):
        n_drawn = min(max(limits.max_features, n_tried + 1), len(drawn))
        if limits.max_features < len(drawn):
            for i in range(n_tried, n_drawn):
                draw_feature(drawn, i, seed)
            shell_sort(drawn[n_tried:n_drawn])
        features = drawn[n_tried:n_drawn]
        feature, cut = _best_among(
            features, node, table, targets, scoring, work, groups, lists, histograms
        )
        if cut.score > -math.inf:
            return feature, cut
        n_tried = n_drawn
    return 0, no_cut()


@pasted
def _best_among(
    features: Ints,
    node: Node,
    table: Table,
    targets: Targets,
    scoring: Scoring,
    work: Work,
    groups: Categories,
    lists: Lists | None,
    histograms: Histograms | None,
) -> tuple[int, Cut]:
    """Scan every feature for the best score, then the first that ties with it for its first cut.

    The favourite goes ahead of its turn, since a high score to beat rules the others out quickly.
    """
    favourite, cut = 0, no_cut()
    if lists is not None and node.stop - node.start >= targets.grading.least_rows:
        favourite = pick_favourite(features, node, table.is_categorical, lists)
    can_be_perfect = scoring.criterion != GAIN_RATIO and scoring.criterion != NEWTON_STEP
    # Given a literal False, numba would compile each finder a second time.
    i, to_beat, take_first, is_ahead = favourite, -math.inf, bool(np.False_), favourite > 0
    while True:
        feature = features[i]
        if table.is_categorical[feature]:
            rows, codes = work.rows[node.start : node.stop], table.codes[feature]
            cut = scan_categories(rows, codes, targets, scoring, node, groups, to_beat, take_first)
        elif histograms is not None:
            histogram = histograms.sums[node.place, feature]
            cut = scan_histogram(histogram, scoring, node, to_beat, take_first)
        elif lists is not None:
            rows = lists.entries[lists.line[feature]][node.start : node.stop]
            cut = scan_sorted(rows, feature, table, targets, scoring, node, to_beat, take_first)
        if take_first:
            return feature, cut

        work.scores[i], to_beat = cut.score, max(to_beat, cut.score)
        if is_ahead:
            i, to_beat, is_ahead = 0, _below_ties(to_beat, node), False
            continue
        i += 1
        if i == favourite:
            i, to_beat = i + 1, max(to_beat, work.scores[i])
        # Nothing can beat a split that leaves no impurity.
        if i == len(features) or (can_be_perfect and to_beat >= node.impurity - node.noise / 4):
            if to_beat == -math.inf:
                return 0, cut
            i, to_beat, take_first = 0, _below_ties(to_beat, node), True
            while work.scores[i] <= to_beat:
                i += 1


@inlined
def _below_ties(score: float, node: Node) -> float:
    """The last term keeps a tie even where the score and the noise are both 0."""
    return score - (node.noise + TOLERANCE * abs(score) + 1e-300)
