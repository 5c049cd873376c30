"""Lesson 1's pictures: the parts of a tree, nodes as dots, and entropy as an area."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from dtutils.estimators.trees import DecisionTreeClassifier
from dtutils.formulas.impurity import class_shares, entropy
from dtutils.language import listed, tr, tr_count
from dtutils.plots import style
from dtutils.tables.arrays import ColumnLike
from dtutils.tree.structure import Node

PETS = ("cat", "dog")


def tree_parts(model: DecisionTreeClassifier) -> Figure:
    """A binary tree of depth 2 with nothing but its questions, and the name of each part."""
    fig, ax = style.figure(size=(style.WIDTH, 3.5))
    _draw_subtree(ax, model.tree_.root, 0.0, model.classes_.tolist())
    parts = {
        tr("root node"): tr("the first question"),
        tr("decision nodes"): tr("further questions"),
        tr("leaf nodes"): tr("the predictions"),
    }
    for depth, (name, job) in enumerate(parts.items()):
        style.write(ax, 2.05, -depth, name, color=style.ACCENT, weight="bold", fontsize=11)
        style.write(ax, 2.05, -depth, job, offset=(0, -13), color=style.MUTED)
        level = tr("depth {depth}", depth=depth)
        style.write(ax, -2.55, -depth, level, va="center", color=style.MUTED)
    ax.set(xlim=(-2.6, 3.1), ylim=(-2.3, 0.3))
    ax.set_axis_off()
    style.finish(ax, title=tr("A decision tree asks questions until it reaches a leaf"), grid=None)
    return fig


def _draw_subtree(ax: Axes, node: Node, x: float, classes: list[str]) -> None:
    y, reach = -node.depth, 0.5**node.depth
    if node.children:
        text, edge, fill = f"{node.feature}?", style.MUTED, "white"
    else:
        text, edge = node.prediction, style.class_color(classes.index(node.prediction))
        fill = style.tint(edge)
    box = {"boxstyle": "round,pad=0.55", "facecolor": fill, "edgecolor": edge, "linewidth": 1.4}
    style.write(ax, x, y, text, ha="center", va="center", fontsize=11, bbox=box)
    for side, child in zip((-1, 1), node.children, strict=False):
        assert child.condition is not None
        ax.plot([x, x + side * reach], [y, y - 1], color=style.GREY, linewidth=1.6)
        paper = {"facecolor": "white", "edgecolor": "none", "pad": 2}
        middle = (x + side * reach / 2, y - 0.5)
        style.write(ax, *middle, child.condition.answer, ha="center", va="center", bbox=paper)
        _draw_subtree(ax, child, x + side * reach, classes)


def draw_pets(ax: Axes, x: float, y: float, labels: ColumnLike, *, across: int) -> None:
    """A node as a box centred on (x, y), with one marker for each pet, a unit apart."""
    labels = np.sort(np.asarray(labels))
    row, column = np.divmod(np.arange(len(labels)), across)
    width, height = column.max() + 1.4, row.max() + 1.4
    corner, shape = (x - width / 2, y - height / 2), "round,pad=0,rounding_size=0.3"
    ax.add_patch(FancyBboxPatch(corner, width, height, shape, fc="white", ec=style.GREY))
    xs, ys = x + column - column.max() / 2, y - row + row.max() / 2
    for k, name in enumerate(PETS):
        own, color = labels == name, style.class_color(k)
        ax.plot(xs[own], ys[own], style.class_marker(k), color=color, markersize=9)


def nodes(groups: Mapping[str, Sequence[str]]) -> Figure:
    """Nodes of six pets, side by side under their names."""
    fig, ax = style.figure(size=(style.WIDTH, 1.75))
    for place, (name, labels) in enumerate(groups.items()):
        draw_pets(ax, 6 * place, 0, labels, across=3)
        style.write(ax, 6 * place, 1.6, name, ha="center", weight="bold", fontsize=11)
        cats, dogs = map(list(labels).count, PETS)
        counts = listed(
            [tr_count("{n} cat", "{n} cats", cats), tr_count("{n} dog", "{n} dogs", dogs)]
        )
        style.write(ax, 6 * place, -2.1, counts, ha="center", color=style.MUTED)
    ax.set(xlim=(-2.6, 6 * len(groups) - 3), ylim=(-2.5, 2.5), aspect="equal")
    ax.set_axis_off()
    style.class_legend(ax, PETS)
    style.finish(ax, title=tr("Some nodes are more mixed than others"), grid=None)
    return fig


def surprise(labels: ColumnLike) -> Figure:
    """One rectangle for each class, as wide as its share and as high as its surprise."""
    fig, ax = style.figure(size=(style.SIZE[0], 3.4))
    classes, shares = np.unique(labels), class_shares(labels)
    heights, starts = -np.log2(shares), np.cumsum(shares) - shares
    for k, (name, start, p, bits) in enumerate(zip(classes, starts, shares, heights, strict=True)):
        color = style.class_color(k)
        ax.bar(start, bits, p, align="edge", color=style.tint(color, 0.45), edgecolor=color)
        text = f"{name}: {p:.2g} × {bits:.3f}"
        style.write(ax, start + p / 2, bits, text, offset=(0, 4), ha="center")
    level = entropy(labels)
    ax.axhline(level, color=style.ACCENT, linestyle="--")
    average = tr("average: {bits:.3f}", bits=level)
    style.write(ax, 0, level, average, offset=(5, 5), color=style.ACCENT)
    ax.set(xlim=(0, 1.01), ylim=(0, 1.15 * heights.max()))
    title = tr("Entropy is the average surprise: here {bits:.3f} bits", bits=level)
    style.finish(
        ax, title=title, xlabel=tr("share of the rows"), ylabel=tr("surprise (bits)"), grid=None
    )
    return fig


def small_nodes(average: Mapping[int, float], whole: float) -> Figure:
    """The `average` entropy of random groups by their size, under that of the `whole` table."""
    curve = pd.Series(average)
    fig, ax = style.figure(size=(style.SIZE[0], 3.3))
    label = tr("all the penguins: {bits:.2f}", bits=whole)
    ax.axhline(whole, color=style.MUTED, linestyle="--", label=label)
    ax.plot(curve, "o-", color=style.ACCENT, label=tr("a random group, on average"), clip_on=False)
    for size, bits in list(average.items())[:4]:
        style.write(ax, size, bits, f"{bits:.2f}", offset=(8, -10) if bits else (13, 3))
    ax.set(xscale="log", ylim=(0, 1.1 * whole))
    ax.set_xticks(curve.index, [str(size) for size in curve.index])
    ax.minorticks_off()
    style.legend(ax, loc="lower right")
    title = tr("A small group looks purer than the table it was drawn from")
    style.finish(ax, title=title, xlabel=tr("penguins in the group"), ylabel=tr("entropy (bits)"))
    return fig
