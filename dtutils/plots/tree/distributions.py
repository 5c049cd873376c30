"""The small chart inside a decision node: its rows along the column it asks about."""

from dataclasses import dataclass

import numpy as np

from dtutils.language import tr
from dtutils.plots import style
from dtutils.plots.drawing import Block, Dots, Drawing, label
from dtutils.plots.text import number, wrap
from dtutils.tables import category_text
from dtutils.tables.arrays import Array, Floats, Ints, Mask
from dtutils.tree.routing import branches_at
from dtutils.tree.structure import Node

WIDTH, HEIGHT = 96.0, 32.0
FONT = 6.5
BINS = 20
MOST_DOTS = 300
MOST_CATEGORIES = 6


@dataclass(frozen=True)
class Sample:
    """The rows that reach one node, with at most one kind of target."""

    x: Floats  # the column that the node asks about
    shares: Floats
    classes: Ints | None
    targets: Floats | None
    target_range: tuple[float, float]  # of the whole table, so that all nodes share a scale

    def where(self, rows: Ints, shares: Floats | None = None) -> "Sample":
        shares = self.shares[rows] if shares is None else shares
        classes = None if self.classes is None else self.classes[rows]
        targets = None if self.targets is None else self.targets[rows]
        return Sample(self.x[rows], shares, classes, targets, self.target_range)

    def target_places(self) -> Floats:
        """Each target from 0, the table's lowest, to 1, its highest."""
        assert self.targets is not None
        return _places(self.targets, *self.target_range)

    def totals(self, groups: Ints, n_groups: int) -> list[tuple[str, Array]]:
        """For each class present, its colour and its rows in each group."""
        if self.classes is None:
            return [(style.GREY, np.bincount(groups, self.shares, n_groups))]
        return [
            (style.class_color(k), np.bincount(groups, self.shares * (self.classes == k), n_groups))
            for k in np.unique(self.classes)
        ]


def distribution(node: Node, sample: Sample, row_value: float) -> Drawing:
    """The chart of one node. `row_value` marks the highlighted row, unless it is NaN."""
    assert node.column is not None
    numeric = node.column.categories is None
    known = ~np.isnan(sample.x) if numeric else sample.x >= 0
    if not known.any():
        return Drawing()
    chart = _along_numbers if numeric else _by_category
    return chart(node, sample.where(known.nonzero()[0]), row_value)


def _places(values: Floats, low: float, high: float) -> Floats:
    return (values - low) / (high - low) if high > low else np.full(len(values), 0.5)


def _along_numbers(node: Node, sample: Sample, row_value: float) -> Drawing:
    marks = np.array([np.nan if node.threshold is None else node.threshold, row_value])
    everything = np.concatenate([sample.x, marks])
    low, high = float(np.nanmin(everything)), float(np.nanmax(everything))
    places, (cut, row) = _places(sample.x, low, high), _places(marks, low, high)
    cut = 1.0 if node.threshold is None else cut

    chart = Drawing(WIDTH, HEIGHT + 13)
    beyond = branches_at(node.tree, node.id, sample.x) == 1
    if sample.targets is None:
        _histogram(chart, sample, places, cut, beyond)
    else:
        heights = HEIGHT * (1 - sample.target_places())
        points = np.column_stack([WIDTH * places, heights])
        chart.add(0, 0, Dots(points[_thinned(len(points))], style.tint(style.BLUE, 0.7)))
        for side, start, end in ((~beyond, 0, cut), (beyond, cut, 1)):
            if side.any():
                mean = float(np.average(heights[side], weights=sample.shares[side]))
                ends = (WIDTH * start, mean), (WIDTH * end, mean)
                chart.line(*ends, color=style.ACCENT, thickness=1.4)
    chart.line((0, HEIGHT), (WIDTH, HEIGHT), color=style.GREY, thickness=0.6)
    if node.threshold is not None:
        chart.line((WIDTH * cut, -1), (WIDTH * cut, HEIGHT + 2), color=style.INK)
    if not np.isnan(row_value):
        x, y = WIDTH * row, HEIGHT + 1
        chart.line((x - 2.5, y + 3), (x, y), (x + 2.5, y + 3), color=style.INK, thickness=1.6)

    first = label(number(low), FONT, style.MUTED, align="left")
    last = label(number(high), FONT, style.MUTED, align="right")
    if first.width + last.width + 4 < WIDTH:
        chart.add(0, HEIGHT + 5, first)
        chart.add(WIDTH - last.width, HEIGHT + 5, last)
    return chart


def _histogram(chart: Drawing, sample: Sample, places: Floats, cut: float, beyond: Mask) -> None:
    """Stacked bars, with an edge at the threshold so that no bar mixes the two sides."""
    before = int(np.ceil(cut * BINS))
    bins = np.floor((places - cut) * BINS).astype(int)
    bins = np.where(beyond, bins.clip(0, None), bins.clip(None, -1))
    bins = (bins + before + 1).clip(0, BINS + 1)
    edges = WIDTH * (cut + (np.arange(BINS + 3) - before - 1) / BINS)
    edges = edges.clip(-2, WIDTH + 2)  # an end value on an edge still gets a visible bar
    totals = sample.totals(bins, BINS + 2)
    scale = HEIGHT / np.sum([counts for _, counts in totals], axis=0).max()
    tops = np.full(BINS + 2, HEIGHT)
    for color, counts in totals:
        heights = np.maximum(scale * counts, 0.7 * (counts > 0))  # a single row still shows
        tops -= heights
        for k in counts.nonzero()[0]:
            width = max(edges[k + 1] - edges[k] - 0.5, 1.0)
            chart.add(edges[k], tops[k], Block(width, heights[k], color))


def _by_category(node: Node, sample: Sample, row_value: float) -> Drawing:
    """One line for each of the commonest categories, in the order of their branches."""
    assert node.column is not None and node.column.categories is not None
    codes, groups = np.unique(sample.x, return_inverse=True)
    sizes = np.bincount(groups, sample.shares)
    branches = branches_at(node.tree, node.id, codes)
    # Each branch's commonest category comes first, so that a small branch is not left out.
    ranked = np.argsort(-sizes, kind="stable")
    _, firsts = np.unique(branches[ranked], return_index=True)
    leaders = np.isin(np.arange(len(codes)), ranked[firsts])
    shown = np.lexsort((-sizes, ~leaders, codes != row_value))[:MOST_CATEGORIES]
    shown = shown[np.lexsort((-sizes[shown], branches[shown]))]

    names = [
        label(
            wrap(category_text(node.column.categories[int(codes[k])]), 52, FONT, lines=1),
            FONT,
            style.INK if codes[k] == row_value else style.MUTED,
            bold=codes[k] == row_value,
            align="right",
        )
        for k in shown
    ]
    left = max(name.width for name in names) + 3
    length = WIDTH - min(left, 50)
    chart = Drawing(left + length)
    totals = sample.totals(groups, len(codes))
    for line, (k, name) in enumerate(zip(shown, names, strict=True)):
        if line and branches[k] != branches[shown[line - 1]]:
            chart.line((0, chart.height + 1), (chart.width, chart.height + 1), color=style.GREY)
            chart.height += 2.5
        top = chart.height
        chart.add(left - 3 - name.width, top, name)
        if sample.targets is None:
            start = left
            for color, counts in totals:
                width = length * counts[k] / sizes[shown].max()
                chart.add(start, top + 1.2, Block(width, 5.5, color))
                start += width
        else:
            own = sample.where(np.flatnonzero(groups == k))
            across = left + length * own.target_places()
            points = np.column_stack([across, np.full(len(across), top + 4)])
            chart.add(0, 0, Dots(points[_thinned(len(points))], style.tint(style.BLUE, 0.7)))
            mean = float(np.average(across, weights=own.shares))
            chart.line((mean, top + 0.5), (mean, top + 7.5), color=style.ACCENT, thickness=1.4)
        chart.height += name.height + 0.5
    if len(shown) < len(codes):
        rest = label(
            tr("and {n:,} more", n=len(codes) - len(shown)), FONT, style.MUTED, align="left"
        )
        chart.add(left if left + rest.width < chart.width else 0, chart.height, rest)
        chart.height += rest.height
    return chart


def _thinned(n_points: int) -> Ints:
    return np.random.default_rng(0).permutation(n_points)[:MOST_DOTS]
