"""Lesson 2's pictures: splits as dots, weighted entropy as an area, and features ranked."""

from operator import sub
from typing import NamedTuple, cast

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from dtutils.course.lesson01.arithmetic import operands
from dtutils.course.lesson01.figures import PETS, draw_pets
from dtutils.formulas.impurity import entropy
from dtutils.formulas.splits import weighted_entropy
from dtutils.language import tr
from dtutils.plots import style
from dtutils.tables.arrays import Array, ColumnLike


class Child(NamedTuple):
    value: str
    labels: Array
    entropy: float


def children_of(x: ColumnLike, y: ColumnLike) -> list[Child]:
    """One child for each value of `x`, in order of first appearance."""
    x, y = np.asarray(x), np.asarray(y)
    return [Child(str(v), np.sort(y[x == v]), entropy(y[x == v])) for v in pd.unique(x)]


def three_splits(pets: pd.DataFrame, animal: pd.Series) -> Figure:
    """The same pets, split in two by each feature in turn."""
    fig, ax = style.figure(size=(style.WIDTH, 2.75))
    paper = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
    for place, name in enumerate(pets.columns):
        middle = 12.5 * place
        style.write(ax, middle, 1.7, f"{name}?", ha="center", weight="bold", fontsize=10)
        draw_pets(ax, middle, 0, animal, across=5)
        for side, child in zip((-1, 1), children_of(pets[name], animal), strict=True):
            x = middle + 2.8 * side
            ax.plot([middle + side, x], [-1.2, -4.6], color=style.GREY, zorder=0)
            style.write(ax, middle + 2.2 * side, -2.9, child.value, ha="center", bbox=paper)
            draw_pets(ax, x, -5.4, child.labels, across=(len(child.labels) + 1) // 2)
    ax.set(xlim=(-5.3, 12.5 * pets.shape[1] - 7.2), ylim=(-7, 2.8), aspect="equal")
    ax.set_axis_off()
    style.class_legend(ax, PETS)
    style.finish(ax, title=tr("Three questions split the same ten pets in three ways"), grid=None)
    return fig


def frame_areas(ax: Axes, y: pd.Series) -> None:
    """What `draw_areas` shows for any split of these rows: the axes and the key."""
    ax.set(xlim=(0, 1.16 * len(y)), ylim=(-0.16, 1.27), xticks=[], yticks=[0, 0.5, 1])
    ax.xaxis.labelpad = 17
    ax.spines["bottom"].set_bounds(0, len(y))
    for k, name in enumerate(np.unique(y).tolist()):
        ax.plot([], [], style.class_marker(k), color=style.class_color(k), label=name)
    ax.plot([], [], "--", color=style.INK, label=tr("before:"))
    ax.plot([], [], color=style.ACCENT, label=tr("after:"))
    style.legend(ax, loc="upper left", ncols=4, columnspacing=4.5, handletextpad=0.4, borderpad=0)


def draw_areas(ax: Axes, x: pd.Series, y: pd.Series) -> None:
    """One rectangle a child, as wide as its rows and as high as its entropy, over those rows."""
    children, classes = children_of(x, y), np.unique(y).tolist()
    sizes = np.array([len(child.labels) for child in children])
    ends = np.cumsum(sizes)
    outline = [
        corner
        for start, end, child in zip(ends - sizes, ends, children, strict=True)
        for corner in ((start, 0), (start, child.entropy), (end, child.entropy), (end, 0))
    ]
    ax.fill(*np.transpose(outline), facecolor=style.FAINT, edgecolor=style.GREY)
    labels = np.concatenate([child.labels for child in children])
    for k, name in enumerate(classes):
        places = np.flatnonzero(labels == name) + 0.5
        look = style.class_marker(k)
        ax.plot(places, np.full(len(places), -0.08), look, color=style.class_color(k))
    ax.vlines(ends, -0.16, 0, color=style.GREY, linewidth=1)

    before, after, end = entropy(y), weighted_entropy(x.to_numpy(), y), len(labels)
    ax.hlines(before, 0, end, color=style.INK, linestyles="--")
    ax.hlines(after, 0, end, color=style.ACCENT)
    # These numbers complete the key. They are drawn last, when the key has found its place.
    keys = cast(Legend, ax.get_legend()).get_texts()[-2:]
    for key, number in zip(keys, operands(sub, [before, after]), strict=True):
        beside = {"xycoords": key, "offset": (0, 0), "va": "bottom", "in_layout": False}
        style.write(ax, 1, 0, f" {number}", zorder=Legend.zorder + 1, **beside)
    ax.vlines(1.025 * end, after, before, color=style.ACCENT, linewidth=5)
    gain = tr("gain\n{gain:.3f}", gain=before - after)
    style.write(ax, 1.045 * end, (before + after) / 2, gain, va="center")
    for middle, child in zip(ends - sizes / 2, children, strict=True):
        style.write(ax, middle, -0.19, child.value, ha="center", va="top", color=style.MUTED)


def areas(x: pd.Series, y: pd.Series) -> Figure:
    """Weighted entropy as the average height of the children's rectangles."""
    fig, ax = style.figure(size=(style.SIZE[0], 3.3))
    frame_areas(ax, y)
    draw_areas(ax, x, y)
    title = tr("The gain is how far the entropy falls")
    xlabel = tr("the rows, grouped by {feature}", feature=x.name)
    style.finish(ax, title=title, xlabel=xlabel, ylabel=tr("entropy (bits)"), grid=None)
    return fig


def draw_ranking(ax: Axes, scores: pd.Series, marked: str | None = None) -> None:
    """Bars, the highest score first, with one feature's in the accent colour."""
    scores = scores.sort_values(ascending=False, kind="stable")
    colors = [style.ACCENT if name == marked else style.GREY for name in scores.index]
    ax.barh(scores.index, scores, height=0.7, color=colors)
    for place, score in enumerate(scores):
        style.write(ax, score, place, f"{score:.3f}", offset=(3, 0), va="center")
    ax.set(xlim=(0, 1.4 * scores.max()), ylim=(len(scores) - 0.4, -0.6), xticks=[])
    ax.tick_params(axis="y", length=0, labelcolor=style.INK)


def rankings(scores: pd.DataFrame, *, marked: str) -> Figure:
    """The features ranked by each column of `scores`, side by side."""
    fig, panels = style.figure(1, scores.shape[1], size=(style.WIDTH, 2.9), squeeze=False)
    for ax, (name, column) in zip(panels[0], scores.items(), strict=True):
        draw_ranking(ax, column, marked)
        place = 1 + int((column > column[marked]).sum())
        title = tr("By {score}, {feature} is no. {place}", score=name, feature=marked, place=place)
        style.finish(ax, title=title, xlabel=name, ylabel=tr("feature"), grid=None)
    return fig


def gain_by_luck(average: dict[int, float], best_real: float) -> Figure:
    """The `average` gain of random columns by their number of values, and the best real gain."""
    fig, ax = style.figure(size=(style.SIZE[0], 3.3))
    label = tr("the best real feature: {gain:.3f}", gain=best_real)
    ax.axhline(best_real, color=style.MUTED, linestyle="--", label=label)
    ax.plot(pd.Series(average), "o-", color=style.ACCENT, label=tr("a random column, on average"))
    ax.set(ylim=(0, None), xticks=list(average))
    title = tr("The more values a random column has, the more it gains")
    style.finish(
        ax, title=title, xlabel=tr("values in the column"), ylabel=tr("information gain (bits)")
    )
    return fig
