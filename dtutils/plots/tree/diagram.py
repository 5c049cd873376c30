"""Join a tree's boxes with edges, growing down the page or to the right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.path import Path

from dtutils.plots.drawing import EDGES, Drawing, Stroke
from dtutils.plots.tree.layout import tidy_positions

THICKEST, THINNEST = 15.0, 0.7  # the edges that carry every row, and none
STEM = 5.0  # the stretch of edge between an answer and its box
CURVE = [Path.MOVETO, Path.LINETO, Path.CURVE4, Path.CURVE4, Path.CURVE4, Path.LINETO]


@dataclass(frozen=True)
class Branch:
    """A box together with the edge that leads to it."""

    card: Drawing
    answer: Drawing
    share: float  # of the root's rows
    color: str
    depth: int
    children: Sequence[int]
    name: str

    @property
    def thickness(self) -> float:
        return max(THICKEST * self.share, THINNEST)


def diagram(branches: Sequence[Branch], *, down: bool, tabs: bool = False) -> Drawing:
    """The whole tree. Each level has a band to itself, and edges bend only between bands.

    Lengths run "across" a level or "along" the tree's growth. An answer comes just before its
    box; with `tabs`, to save length, it sits on the box's side on all levels but the last.
    """

    def turned(across: float, along: float) -> tuple[float, float]:
        """(x, y) from (across, along) and back again."""
        return (across, along) if down else (along, across)

    depths = np.array([branch.depth for branch in branches])
    tabbed = tabs & (depths < depths.max())
    card_across, card_along = np.array([turned(b.card.width, b.card.height) for b in branches]).T
    tag_across, tag_along = np.array([turned(b.answer.width, b.answer.height) for b in branches]).T
    breadths = np.where(tabbed, card_across + tag_across + 1, np.maximum(card_across, tag_across))
    children = [branch.children for branch in branches]
    gap = 16 if down and len(branches) <= 9 else 7
    centres = np.array(tidy_positions(children, breadths.tolist(), gap))
    card_centres = centres + tabbed * (breadths - card_across) / 2
    tag_centres = centres - tabbed * (breadths - tag_across) / 2

    reaches = np.array([np.ptp(centres[[k, *below]]) for k, below in enumerate(children)])
    lead_ins = np.where(tabbed | (depths == 0), 0, tag_along + STEM)
    lengths = np.maximum(card_along, tabbed * tag_along)
    band_starts, card_starts, band_ends = [0.0], [], []
    for depth in range(depths.max() + 1):
        level = depths == depth
        card_starts.append(band_starts[-1] + lead_ins[level].max())
        band_ends.append(card_starts[-1] + lengths[level].max())
        band_starts.append(
            band_ends[-1] + min(16 + 0.06 * reaches[level].max(), 44 if down else 30)
        )

    whole = Drawing(*turned((centres + breadths / 2).max(), band_ends[-1]))
    for k, branch in enumerate(branches):
        depth, start = branch.depth, card_starts[branch.depth]
        whole.add(*turned(card_centres[k] - card_across[k] / 2, start), branch.card)
        whole.add(*turned(tag_centres[k] - tag_across[k] / 2, start - lead_ins[k]), branch.answer)

        # The edges leave side by side, like one stream dividing.
        streams = np.array([THICKEST * branches[child].share for child in branch.children])
        ports = card_centres[k] + np.cumsum(streams) - (streams + streams.sum()) / 2
        for child, port in zip(branch.children, ports, strict=True):
            leaves, arrives = band_ends[depth], band_starts[depth + 1]
            middle = (leaves + arrives) / 2
            across = [port] * 3 + [tag_centres[child]] * 3
            along = [start + card_along[k] - 2, leaves, middle, middle, arrives]
            along.append(card_starts[depth + 1] + 2)
            path = Path(list(map(turned, across, along)), CURVE)
            edge = branches[child]
            whole.add(0, 0, Stroke(path, edge.color, edge.thickness, EDGES, edge.name))
    return whole
