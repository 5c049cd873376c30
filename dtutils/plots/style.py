"""The course's one visual style. It is set on each artist, so `rcParams` never change.

A figure takes three steps: get axes, draw with plain matplotlib, and `finish`.

>>> from dtutils.plots import style
>>> ax = style.axes()
>>> _ = ax.plot([1, 2, 3], [0.7, 0.9, 0.8], color=style.VALIDATION, label="validation")
>>> ax = style.finish(ax, title="Depth 2 does best", xlabel="depth", ylabel="accuracy")
>>> ax.get_title()
'Depth 2 does best'
"""

from collections.abc import Sequence
from typing import Any, Literal

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.colors import LinearSegmentedColormap, to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text

from dtutils.language import tr_as
from dtutils.plots.fonts import families, text_properties
from dtutils.plots.text import text_width, wrap

DPI = 110
WIDTH = 8.0  # inches: at `DPI`, just inside JupyterLab's column
HEIGHT = 4.9  # inches: at `DPI`, what JupyterLab shows at once on a screen of 1280×720
SIZE = (6.8, 3.7)
TITLE_SIZE, LABEL_SIZE, SMALL_SIZE = 11.0, 10.0, 9.0

INK, MUTED, GREY, FAINT = "#1f2933", "#5b6670", "#a3acb5", "#e6e9ec"
# Okabe and Ito's colours, then Paul Tol's: both sets are made for colour-blind readers.
BLUE, ORANGE, GREEN, PINK, SKY = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"
_MORE_COLORS = ("#332288", "#f0e442", "#882255", "#999933", "#44aa99")
CLASS_COLORS = (BLUE, ORANGE, GREEN, PINK, SKY, *_MORE_COLORS)
CLASS_MARKERS = ("o", "^", "s", "D", "v", "P", "X", "<", ">", "*")
ACCENT = "#d55e00"  # the thing to look at; never a class
TRAIN, VALIDATION = MUTED, ACCENT
SEQUENTIAL = LinearSegmentedColormap.from_list("low to high", ["#f6f4fb", "#a99fd3", "#3f2a86"])
DIVERGING = LinearSegmentedColormap.from_list("below to above", [BLUE, "#f7f7f7", ORANGE])


def tint(color: Any, strength: float = 0.25) -> str:
    """`color` thinned with white: 0 is white and 1 the colour itself."""
    red, green, blue = 1 - strength * (1 - np.array(to_rgb(color)))
    return to_hex((red, green, blue))


def ink_on(color: Any) -> str:
    """White or `INK`, whichever reads better on `color`."""
    return "white" if np.dot(to_rgb(color), [0.3, 0.59, 0.11]) < 0.5 else INK


def class_color(position: int) -> str:
    """The colour of the class at `position` among the sorted classes; paler after ten."""
    lap, place = divmod(int(position), len(CLASS_COLORS))
    return tint(CLASS_COLORS[place], (1.0, 0.55, 0.3)[lap % 3])


def class_marker(position: int) -> str:
    """The marker of the class at `position`, so that colour is never the only cue."""
    return CLASS_MARKERS[position % len(CLASS_MARKERS)]


def figure(
    rows: int = 1,
    columns: int = 1,
    *,
    size: tuple[float, float] | None = None,
    title: str | None = None,
    **options: Any,
) -> tuple[Figure, Any]:
    """`plt.subplots` in the course's style, with an optional `title` over all the panels."""
    if size is None:
        size = SIZE if rows == columns == 1 else (WIDTH, 0.7 + 2.6 * rows)
    options = {"dpi": DPI, "facecolor": "white", "layout": "constrained", **options}
    fig, panels = plt.subplots(rows, columns, figsize=size, **options)
    for ax in fig.axes:
        _style_frame(ax)
    if title:
        title = wrap_title(title, 72 * size[0] - 20, TITLE_SIZE + 1)
        heading = fig.suptitle(title, x=0.01, ha="left", size=TITLE_SIZE + 1, weight="bold")
        heading.set(color=INK, **text_properties(title))
    return fig, panels


def axes(ax: Axes | None = None, *, size: tuple[float, float] = SIZE) -> Axes:
    """The caller's `ax` in the course's style, or new axes on a figure of `size` inches."""
    if ax is None:
        return figure(size=size)[1]
    if not isinstance(ax, Axes):
        raise TypeError(
            f"ax must be one matplotlib Axes, not {type(ax).__name__}. "
            "From plt.subplots(1, 2), pass axes[0] or axes[1]."
        )
    _style_frame(ax)
    fig = ax.get_figure(root=True)
    if (
        fig is not None and fig.patch.get_facecolor()[-1] == 0
    ):  # dark ink would vanish on a dark page
        fig.set_facecolor("white")
    return ax


def finish(
    ax: Axes,
    *,
    title: str | None = None,
    xlabel: object = None,
    ylabel: object = None,
    grid: Literal["x", "y", "both"] | None = "y",
    math: bool = False,
) -> Axes:
    """Label `ax`, give labelled artists a legend, and put all its text in the course's fonts.

    Call it last. The title should state the finding; it is wrapped to the panel's width.
    Dollar signs stay dollar signs unless `math` is true.
    """
    width, height = room(ax)
    if title:
        bold = ax.figure.get_suptitle() == ""
        if (
            ax.axison and ax.get_yscale() == "linear"
        ):  # long labels on the y axis push the title to the right
            labels = [text_width(tick.get_text(), SMALL_SIZE) for tick in ax.get_yticklabels()]
            width = max(width - max([*labels, 30]) + 30, width / 2)
        title = title if math else wrap_title(title, width, bold=bold)
        ax.set_title(title, loc="center", x=0, ha="left", size=TITLE_SIZE, color=INK, pad=8)
        ax.title.set_fontweight("bold" if bold else "normal")
    for label, name, length in ((ax.xaxis.label, xlabel, width), (ax.yaxis.label, ylabel, height)):
        if name is not None:
            label.set_text(str(name) if math else wrap(name, length, LABEL_SIZE))
    ax.grid(False)
    if grid:
        ax.grid(True, axis=grid, color=FAINT, linewidth=0.8)
    if ax.get_legend() is None and ax.get_legend_handles_labels()[0]:
        legend(ax)

    texts = [ax.title, ax.xaxis.label, ax.yaxis.label]
    texts += [text for text in ax.texts if math or text.get_fontfamily() != list(families())]
    if (key := ax.get_legend()) is not None:
        texts += [key.get_title(), *key.get_texts()]
    for axis in (ax.xaxis, ax.yaxis):
        if axis.get_scale() == "linear":  # a logarithmic axis writes its powers in mathtext
            texts += axis.get_ticklabels()
    for text in texts:
        text.set(**text_properties(text.get_text(), math=math))
    return ax


def pin_labels(ax: Axes, *, below: float, left: float = 0) -> None:
    """Fix the axis labels so many points `below` and `left` of `ax`, whatever its ticks say."""
    width, height = room(ax)
    ax.xaxis.set_label_coords(0.5, -below / height)
    ax.yaxis.set_label_coords(-left / width, 0.5)


def set_title(ax: Axes, title: str) -> None:
    """A title as `finish` sets it, but on one line, and placed without measuring anything."""
    look = {"size": TITLE_SIZE, "weight": "bold", "color": INK, **text_properties(title)}
    ax.set_title(title, loc="center", x=0, y=1, ha="left", pad=8, **look)


def write(ax: Axes, x: float, y: float, text: str, **options: Any) -> Text:
    """`ax.text` in the course's style; `offset=(right, up)` moves it by so many points."""
    options = {"fontsize": SMALL_SIZE, "color": INK, **text_properties(text), **options}
    if "offset" in options:
        offset = options.pop("offset")
        return ax.annotate(text, (x, y), offset, textcoords="offset points", **options)
    return ax.text(x, y, text, **options)


def legend(
    ax: Axes,
    handles: Sequence[Artist] | None = None,
    labels: Sequence[object] | None = None,
    *,
    title: object = None,
    outside: bool = False,
    **options: Any,
) -> Legend:
    """A legend of `handles`, by default the labelled artists; `outside` puts it on the right."""
    handles = ax.get_legend_handles_labels()[0] if handles is None else handles
    labels = [handle.get_label() for handle in handles] if labels is None else labels
    names = [wrap(label, 110 if outside else 260, SMALL_SIZE) for label in labels]
    if outside:
        options = {"loc": "upper left", "bbox_to_anchor": (1.01, 1), "borderaxespad": 0, **options}
    defaults = {"fontsize": SMALL_SIZE, "title_fontsize": SMALL_SIZE, "alignment": "left"}
    colors = {"labelcolor": INK, "facecolor": "white", "edgecolor": "none", "framealpha": 0.85}
    heading = None if title is None else wrap(title, 130, SMALL_SIZE)
    key = ax.legend(handles, names, title=heading, **{**defaults, **colors, **options})
    key.get_title().set_color(MUTED)
    for text in (key.get_title(), *key.get_texts()):
        text.set(**text_properties(text.get_text()))
    return key


def class_legend(
    ax: Axes, classes: Sequence[object], *, title: object = None, markers: bool = True
) -> Legend:
    """A key to the sorted `classes`, right of `ax`; past twelve it counts the rest."""
    labels = list(classes if len(classes) <= 12 else classes[:11])
    handles = [
        Line2D([], [], ls="", marker=class_marker(k) if markers else "s", color=class_color(k))
        for k in range(len(labels))
    ]
    if len(labels) < len(classes):
        handles.append(Line2D([], [], ls=""))
        labels.append(tr_as("classes", "{n:,} more", n=len(classes) - len(labels)))
    return legend(ax, handles, labels, title=title, outside=True, handletextpad=0.2)


def colorbar(ax: Axes, colored: ScalarMappable, label: str) -> Colorbar:
    """A key to the colours of an image or a scatter, right of `ax`."""
    bar = ax.figure.colorbar(colored, ax=ax, aspect=30, pad=0.02)
    bar.ax.spines["outline"].set_visible(False)
    bar.ax.tick_params(color=GREY, labelcolor=MUTED, labelsize=SMALL_SIZE)
    bar.ax.tick_params(labelfontfamily=list(families()))
    label = wrap(label, room(ax)[1], LABEL_SIZE)
    bar.set_label(label, color=INK, fontsize=LABEL_SIZE, **text_properties(label))
    return bar


def room(ax: Axes) -> tuple[float, float]:
    """About how wide and high `ax` will be drawn, in points."""
    fig, cell = ax.get_figure(root=True), ax.get_subplotspec()
    assert fig is not None
    points = 72 / fig.dpi
    if cell is None or fig.get_layout_engine() is None:
        box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
        return box.width * points, box.height * points
    # The layout engine has yet to run: the panel gets its cell, less what its labels take.
    grid, whole = cell.get_gridspec(), ax.figure.bbox
    widths, heights = np.array(grid.get_width_ratios()), np.array(grid.get_height_ratios())
    width = whole.width * points * widths[cell.colspan].sum() / widths.sum()
    height = whole.height * points * heights[cell.rowspan].sum() / heights.sum()
    return max(width - 55, width / 2), max(height - 55, height / 2)


def height_of_lines(count: int, spacing: float = 0.27, margins: float = 1.2) -> float:
    """Inches for a chart of `count` labelled lines, which close up to fit a screen."""
    return max(min(margins + spacing * max(count, 3), HEIGHT), margins + 0.15 * count)


def wrap_title(title: str, width: float, size: float = TITLE_SIZE, *, bold: bool = True) -> str:
    """`title` on as many lines of `width` points as it needs."""
    return "\n".join(wrap(line, width, size, lines=4, bold=bold) for line in title.split("\n"))


def _style_frame(ax: Axes) -> None:
    ax.set_facecolor("white")
    ax.set_axisbelow(True)
    if not ax.has_data():
        ax.set_prop_cycle(color=CLASS_COLORS)
    for side, spine in ax.spines.items():
        spine.set(visible=side not in ("top", "right"), color=GREY)
    family = text_properties()["fontfamily"]
    ax.tick_params(which="both", color=GREY, labelcolor=MUTED, labelsize=SMALL_SIZE)
    ax.tick_params(which="both", labelfontfamily=family)
    for label in (ax.xaxis.label, ax.yaxis.label):
        label.set(color=INK, fontsize=LABEL_SIZE)
