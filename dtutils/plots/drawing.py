"""A drawing whose size is known before it is drawn, and which scales as a whole to fit its axes.

Lengths are points at full size, from the top left corner; y grows downwards.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text

from dtutils.plots import style
from dtutils.plots.text import text_width
from dtutils.tables.arrays import Floats

LINE_HEIGHT, ASCENT = 1.25, 0.89  # times the font size
SLACK = 1.06  # letters snap to whole pixels, which can widen a line
EDGES, BOXES, BLOCKS, DOTS, LINES = range(1, 6)  # from back to front


@dataclass(frozen=True)
class Label:
    text: str
    size: float
    color: str
    bold: bool
    align: Literal["left", "center", "right"]
    width: float
    on_baseline: bool  # level with its neighbours, at the price of a pixel outside its room


@dataclass(frozen=True)
class Box:
    width: float
    height: float
    fill: str
    outline: str
    thickness: float
    name: str | None = None


@dataclass(frozen=True)
class Block:
    width: float
    height: float
    color: Any


@dataclass(frozen=True)
class Stroke:
    path: Path
    color: str
    thickness: float
    layer: int = LINES
    name: str | None = None


@dataclass(frozen=True)
class Dots:
    points: Floats
    color: str


Shape = Label | Box | Block | Stroke | Dots


@dataclass
class Drawing:
    width: float = 0.0
    height: float = 0.0
    shapes: list[tuple[float, float, Shape]] = field(default_factory=list)

    def add(self, x: float, y: float, part: Shape | Drawing) -> None:
        if isinstance(part, Drawing):
            self.shapes += [(x + right, y + down, shape) for right, down, shape in part.shapes]
        else:
            self.shapes.append((x, y, part))

    def scale_to(self, space: tuple[float, float]) -> float:
        """The scale at which the drawing just fits a (width, height)."""
        return min(space[0] / self.width, space[1] / self.height)

    def line(self, *points: tuple[float, float], color: str, thickness: float = 0.8) -> None:
        self.add(0, 0, Stroke(Path(points), color, thickness))


def label(
    text: str,
    size: float,
    color: str = style.INK,
    *,
    bold: bool = False,
    align: Literal["left", "center", "right"] = "center",
    on_baseline: bool = False,
) -> Drawing:
    width = SLACK * text_width(text, size, bold=bold) + 1
    height = LINE_HEIGHT * size * (text.count("\n") + 1)
    return Drawing(
        width, height, [(0, 0, Label(text, size, color, bold, align, width, on_baseline))]
    )


def stack(parts: Iterable[Drawing], gap: float = 0.0) -> Drawing:
    """`parts` one under another, centred."""
    parts = [part for part in parts if part.height]
    whole = Drawing(max((part.width for part in parts), default=0.0))
    for part in parts:
        whole.height += gap if whole.height else 0
        whole.add((whole.width - part.width) / 2, whole.height, part)
        whole.height += part.height
    return whole


def flow(parts: Iterable[Drawing], width: float, gap: float) -> Drawing:
    """`parts` side by side like words, on as many centred lines of `width` as they need."""
    lines: list[Drawing] = []
    for part in parts:
        if not lines or lines[-1].width + gap + part.width > width:
            lines.append(Drawing(-gap))
        line = lines[-1]
        line.add(line.width + gap, 0, part)
        line.width, line.height = line.width + gap + part.width, max(line.height, part.height)
    return stack(lines, 3)


def boxed(content: Drawing, box: Box, padding: tuple[float, float]) -> Drawing:
    """`content` in the middle of `box`, which grows to hold it."""
    width = max(box.width, content.width + 2 * padding[0])
    height = max(box.height, content.height + 2 * padding[1])
    whole = Drawing(width, height, [(0, 0, replace(box, width=width, height=height))])
    whole.add((width - content.width) / 2, (height - content.height) / 2, content)
    return whole


def draw(drawing: Drawing, ax: Axes, *, largest: float = 1.3) -> None:
    """Fit `drawing` into `ax`, enlarged at most `largest` times."""
    width, height = style.room(ax)
    scale = min(drawing.scale_to((width, height)), largest)
    spare = (width / scale - drawing.width) / 2
    ax.set(xlim=(-spare, drawing.width + spare), ylim=(height / scale, 0))
    ax.set_aspect("equal", adjustable="box", anchor="N")
    ax.set_axis_off()

    scaler = _Scaler(ax)
    corners, colors = [], []
    for x, y, shape in drawing.shapes:
        if isinstance(shape, Label):
            scaler.labels.append((_write(ax, x, y, shape), shape))
        elif isinstance(shape, Block):
            right, bottom = x + shape.width, y + shape.height
            corners.append([(x, y), (right, y), (right, bottom), (x, bottom)])
            colors.append(shape.color)
        elif isinstance(shape, Dots):
            across, down = (shape.points + np.array([x, y])).T
            scaler.dots.append(
                ax.scatter(across, down, c=shape.color, lw=0, alpha=0.6, zorder=DOTS)
            )
        else:
            patch = _patch(x, y, shape)
            patch.set(gid=shape.name, in_layout=False, clip_on=False)
            ax.add_artist(patch)
            scaler.outlines.append((patch, shape.thickness))
    blocks = PolyCollection(corners, facecolors=colors, linewidths=0, zorder=BLOCKS)
    ax.add_collection(blocks, autolim=False)
    ax.add_artist(scaler)
    ax.apply_aspect()
    scaler.rescale()


def _write(ax: Axes, x: float, y: float, shape: Label) -> Text:
    x += {"left": 0, "center": 0.5, "right": 1}[shape.align] * shape.width
    y += shape.on_baseline * ASCENT * shape.size
    text = style.write(ax, x, y, shape.text, color=shape.color, ha=shape.align)
    text.set_verticalalignment("baseline" if shape.on_baseline else "top")
    weight = "bold" if shape.bold else "normal"
    text.set(fontweight=weight, linespacing=0.98 * LINE_HEIGHT, in_layout=False, zorder=LINES + 1)
    return text


def _patch(x: float, y: float, shape: Box | Stroke) -> FancyBboxPatch | PathPatch:
    if isinstance(shape, Stroke):
        path = Path(shape.path.vertices + np.array([x, y]), shape.path.codes)
        return PathPatch(path, fill=False, ec=shape.color, zorder=shape.layer, capstyle="butt")
    rounded = "round,pad=0,rounding_size=4"
    colors: dict[str, Any] = {"facecolor": shape.fill, "edgecolor": shape.outline}
    return FancyBboxPatch((x, y), shape.width, shape.height, rounded, zorder=BOXES, **colors)


class _Scaler(Artist):
    """Sizes fonts and lines to match the boxes, just before each draw.

    Matplotlib scales shapes with their axes but leaves text as it is, so a resized window,
    `tight_layout` or another `dpi` would otherwise push labels out of their boxes.
    """

    zorder = -1

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.set_in_layout(False)
        self.ax = ax
        self.labels: list[tuple[Text, Label]] = []
        self.outlines: list[tuple[FancyBboxPatch | PathPatch, float]] = []
        self.dots: list[PathCollection] = []
        self.fitted_to = (0.0, 0.0)

    def draw(self, renderer: RendererBase) -> None:
        self.rescale(renderer)

    def rescale(self, renderer: RendererBase | None = None) -> None:
        pixels, dpi = self.ax.bbox.width / abs(self.ax.viewLim.width), self.ax.figure.dpi
        scale = pixels * 72 / dpi
        if renderer is not None and self.fitted_to == (pixels, dpi):
            return
        for patch, thickness in self.outlines:
            patch.set_linewidth(thickness * scale)
        for dots in self.dots:
            dots.set_sizes([(2.4 * scale) ** 2])
        for text, shape in self.labels:
            size = max(shape.size * scale, 1.0)  # matplotlib sets no smaller type
            text.set_fontsize(size)
            while renderer is not None and size > 1.0:
                if text.get_window_extent(renderer).width <= (shape.width + 2) * pixels:
                    break
                size = max(0.96 * size, 1.0)
                text.set_fontsize(size)
        if renderer is not None:
            self.fitted_to = (pixels, dpi)
