"""Lesson 4's widget: drag a threshold along the gain curve of the watermelons."""

from functools import cache

import pandas as pd
from matplotlib.figure import Figure

from dtutils.course.authoring import Choice, Slider, Widget
from dtutils.course.widgets.frames import empty_frame
from dtutils.datasets import load_watermelon
from dtutils.formulas.impurity import entropy
from dtutils.formulas.rankings import best_threshold
from dtutils.formulas.splits import information_gain
from dtutils.plots import plot_threshold_gains, style

HIGHEST = 0.8


@cache
def _melons(column: str) -> tuple[pd.Series, pd.Series]:
    X, y = load_watermelon("3.0")
    return X[column], y


def frame(column: str) -> Figure:
    """The gain curve of one column."""
    fig, ax = empty_frame(size=(style.WIDTH, 3.6), left=0.09, right=0.89, bottom=0.15, top=0.89)
    ax.set_xlim(0, HIGHEST)
    plot_threshold_gains(*_melons(column), ax=ax, title="")
    style.pin_labels(ax, below=20, left=32)
    for artist in (*ax.patches, *ax.lines, *ax.collections, *ax.texts):
        artist.set_animated(True)  # to be drawn over the shading
    return fig


def draw(fig: Figure, threshold: float, column: str) -> None:
    """The student's threshold on the curve, with the rows that go left shaded."""
    (ax,), (x, y) = fig.axes, _melons(column)
    threshold = round(threshold, 3)
    gain, best = information_gain(x <= threshold, y), best_threshold(x, y).gain
    ax.axvspan(0, threshold, color=style.FAINT, alpha=0.6, linewidth=0, zorder=0.9)
    ax.vlines(threshold, ax.get_ylim()[0], gain, color=style.INK, linewidth=1.6)
    ax.plot(threshold, gain, "D", color=style.INK, markersize=6)
    verdict = "no threshold does better" if gain > best - 1e-9 else f"the best gains {best:.3f}"
    style.set_title(ax, f"{column} ≤ {threshold:g} gains {gain:.3f} bits; {verdict}")


def caption(threshold: float, column: str) -> str:
    x, y = _melons(column)
    left = x <= round(threshold, 3)
    if left.nunique() == 1:
        return "Every melon is on the same side, so the question gains nothing."
    lines, terms = [], []
    for side, labels in (("Left (shaded)", y[left]), ("Right", y[~left])):
        good = int((labels == "yes").sum())
        lines.append(
            f"{side}: {good} good, {len(labels) - good} bad, entropy {entropy(labels):.3f}"
        )
        terms.append(f"{len(labels)}/{len(y)} × {entropy(labels):.3f}")
    total = f"Gain = {entropy(y):.3f} − ({' + '.join(terms)}) ≈ {information_gain(left, y):.3f}"
    return "\n".join([*lines, total])


WIDGET = Widget(
    draw,
    controls=[
        Slider("threshold", "threshold", 0.0, HIGHEST, value=0.45, step=0.005),
        Choice("column", "column", ["density", "sugar"], value="density"),
    ],
    caption=caption,
    frame=frame,
    frame_controls=["column"],
)
