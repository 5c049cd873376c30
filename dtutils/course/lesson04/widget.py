"""Lesson 4's widget: drag a threshold along the gain curve of the watermelons."""

from functools import cache

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from dtutils.course.authoring import Choice, Widget
from dtutils.course.widgets.frames import empty_frame
from dtutils.datasets import load_watermelon
from dtutils.formulas.impurity import entropy
from dtutils.formulas.rankings import best_threshold, threshold_gains
from dtutils.formulas.splits import information_gain
from dtutils.language import current_language, later, tr
from dtutils.plots import plot_threshold_gains, style

STEP = 0.02


@cache
def _table(language: str) -> tuple[pd.DataFrame, pd.Series]:
    return load_watermelon("3.0", language=language)


def _melons(column: str) -> tuple[pd.Series, pd.Series]:
    X, y = _table(current_language())
    return X[tr(column)], y


def stops(column: str) -> list[float]:
    """Where the slider stops: at every candidate, and in even steps, all within the data."""
    x, y = _melons(column)
    even = np.arange(0, x.max(), STEP)
    both = [*threshold_gains(x, y)["threshold"], *even[even >= x.min()]]
    return sorted({round(float(stop), 4) for stop in both})


def frame(column: str) -> Figure:
    """The gain curve of one column."""
    fig, ax = empty_frame(size=(style.WIDTH, 3.6), left=0.09, right=0.89, bottom=0.15, top=0.89)
    x, y = _melons(column)
    ax.set_xlim(x.min() - STEP, x.max() + STEP)
    plot_threshold_gains(x, y, ax=ax, title="")
    style.pin_labels(ax, below=20, left=32)
    for artist in (*ax.patches, *ax.lines, *ax.collections, *ax.texts):
        artist.set_animated(True)  # to be drawn over the shading
    return fig


def draw(fig: Figure, threshold: float, column: str) -> None:
    """The student's threshold on the curve, with the rows that go left shaded."""
    (ax,), (x, y) = fig.axes, _melons(column)
    gain, best = information_gain(x <= threshold, y), best_threshold(x, y).gain
    ax.axvspan(ax.get_xlim()[0], threshold, color=style.FAINT, alpha=0.6, linewidth=0, zorder=0.9)
    ax.vlines(threshold, ax.get_ylim()[0], gain, color=style.INK, linewidth=1.6)
    ax.plot(threshold, gain, "D", color=style.INK, markersize=6)
    title = later("{question} gains {gain:.3f} bits; the best gains {best:.3f}")
    if gain > best - 1e-9:
        title = later("{question} gains {gain:.3f} bits; no threshold does better")
    question = f"{x.name} ≤ {threshold:g}"
    style.set_title(ax, tr(title, question=question, gain=gain, best=best))


def caption(threshold: float, column: str) -> str:
    x, y = _melons(column)
    left = x <= threshold
    if left.nunique() == 1:
        return tr("Every melon is on the same side, so the question gains nothing.")
    sides = {
        later("Left (shaded): {good} good, {bad} bad, entropy {bits}"): y[left],
        later("Right: {good} good, {bad} bad, entropy {bits}"): y[~left],
    }
    gain = information_gain(left, y)
    digits = next((d for d in range(3, 9) if _gain_as_shown(y, left, d) == round(gain, 3)), 9)
    lines, terms = [], []
    for side, labels in sides.items():
        good, bits = int(labels.isin(["yes", "是"]).sum()), f"{entropy(labels):.{digits}f}"
        lines.append(tr(side, good=good, bad=len(labels) - good, bits=bits))
        terms.append(f"{len(labels)}/{len(y)} × {bits}")
    total = f"{entropy(y):.{digits}f} − ({' + '.join(terms)}) ≈ {gain:.3f}"
    return "\n".join([*lines, tr("Gain = {total}", total=total)])


def _gain_as_shown(y: pd.Series, left: pd.Series, digits: int) -> float:
    """What a student gets who works the sum from entropies rounded to `digits`."""
    after = sum(side.mean() * round(entropy(y[side]), digits) for side in (left, ~left))
    return round(round(entropy(y), digits) - after, 3)


WIDGET = Widget(
    draw,
    controls=[
        Choice("threshold", later("threshold"), stops("density"), 0.44, slider=True, follows=stops),
        Choice("column", later("column"), [later("density"), later("sugar")], value="density"),
    ],
    caption=caption,
    frame=frame,
    frame_controls=["column"],
)
