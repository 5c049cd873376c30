"""The figures that only lesson 10 needs."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.patches import Rectangle
from sklearn.metrics import precision_recall_curve, roc_curve

from dtutils.language import tr, tr_as
from dtutils.plots import style
from dtutils.tables.arrays import Array, Floats

# Lines that are not classes, told apart by more than their colour.
LINES = [(style.ACCENT, "-", "o"), (style.INK, "--", "s"), (style.GREEN, "-.", "^")]
LINES += [(style.PINK, ":", "D")]


def refits(points: Floats, truth: Floats, said: Mapping[int, Floats], *, title: str) -> None:
    """For each depth: every refitted tree's predictions, their average, and the truth."""
    _, panels = style.figure(1, len(said), size=(style.WIDTH, 3.6), title=title, sharey=True)
    for ax, (depth, predictions) in zip(panels, said.items(), strict=True):
        trees = ax.plot(points, predictions.T, color=style.GREY, lw=0.6, alpha=0.5)
        (average,) = ax.plot(points, predictions.mean(axis=0), color=style.ACCENT, lw=2.2)
        (true,) = ax.plot(points, truth, color=style.INK, ls="--")
        style.finish(ax, title=tr("Depth {depth}", depth=depth), xlabel="x", grid=None)
    names = [tr("one tree"), tr("their average"), tr("the truth")]
    style.legend(panels[0], [trees[0], average, true], names, loc="lower left")
    style.finish(panels[0], ylabel=tr("prediction"), grid=None)


def error_parts(parts: pd.DataFrame, *, title: str) -> None:
    """Stacked bars by depth. The columns are bias², variance, noise and the measured error."""
    ax, places = style.axes(), np.arange(len(parts))
    bias, variance, noise, measured = parts.to_numpy().T
    ax.bar(places, noise, color=style.FAINT, label=tr("noise"))
    ax.bar(places, variance, bottom=noise, color=style.GREY, label=tr("variance"))
    ax.bar(places, bias, bottom=noise + variance, color=style.ACCENT, label=tr("bias²"))
    ax.plot(places, measured, "D", color=style.INK, label=tr("measured error"))
    ax.set_xticks(places, [str(depth) for depth in parts.index])
    style.legend(ax, outside=True, reverse=True)
    style.finish(ax, title=title, xlabel=tr("depth"), ylabel=tr("mean squared error"))


def averaging(groups: Mapping[str, Floats], *, title: str) -> None:
    """The variance of an average as trees are added. An array is tables × trees × points."""
    ax = style.axes()
    for (name, said), (color, ls, marker) in zip(groups.items(), LINES, strict=False):
        counts = np.arange(1, said.shape[1] + 1)
        variances = [said[:, :count].mean(axis=1).var(axis=0).mean() for count in counts]
        ax.plot(counts, variances, color=color, ls=ls, marker=marker, ms=4, label=name)
    ax.set(ylim=(0, None), xticks=[1, *counts[4::5]])
    style.legend(ax, outside=True)
    style.finish(ax, title=title, xlabel=tr("trees"), ylabel=tr("variance of the average"))


def folds(pairs: Sequence[tuple[Sequence[int], Sequence[int]]]) -> None:
    """Which rows each round of cross-validation holds out."""
    n_rows = sum(map(len, pairs[0]))
    ax = style.axes(size=(6.8, 1.2 + 0.4 * len(pairs)))
    for fold, (_, held_out) in enumerate(pairs):
        for row in range(n_rows):
            color = style.VALIDATION if row in held_out else style.FAINT
            word = tr("held out") if row in held_out else tr("trains")
            ax.add_patch(Rectangle((row - 0.46, fold - 0.44), 0.92, 0.88, color=color))
            style.write(ax, row, fold, word, ha="center", va="center", color=style.ink_on(color))
    ax.set(xlim=(-0.5, n_rows - 0.5), ylim=(len(pairs) - 0.5, -0.5))
    ax.set(xticks=range(n_rows), yticks=range(len(pairs)))
    title = tr("Every row is held out exactly once")
    style.finish(ax, title=title, xlabel=tr("row number"), ylabel=tr("fold"), grid=None)


def optimism(on_folds: Floats, on_new_rows: Floats, *, title: str) -> None:
    """The winner's two scores as a search grows. An array is tables × candidates."""
    ax, counts = style.axes(), np.arange(1, on_folds.shape[1] + 1)
    winners = np.array([on_folds[:, :count].argmax(axis=1) for count in counts]).T
    curves = {tr("by cross-validation"): on_folds, tr("on new rows"): on_new_rows}
    for (name, scores), (color, ls, marker) in zip(curves.items(), LINES, strict=False):
        means = np.take_along_axis(scores, winners, axis=1).mean(axis=0)
        ax.plot(counts, means, color=color, ls=ls, marker=marker, ms=4, label=name)
    ax.set_xticks([1, *counts[4::5]])
    style.finish(ax, title=title, xlabel=tr("candidates tried"), ylabel=tr("the winner's accuracy"))


def curves(y: Array, scores: Mapping[str, Array], *, title: str) -> None:
    """The ROC curve and the precision-recall curve of each model's scores."""
    _, (left, right) = style.figure(1, 2, size=(style.WIDTH, 3.9), title=title)
    for (name, score), (color, ls, _) in zip(scores.items(), LINES, strict=False):
        look = {"color": color, "ls": ls, "marker": "o" if len(set(score)) <= 10 else "", "ms": 4}
        left.plot(*roc_curve(y, score, drop_intermediate=False)[:2], label=name, **look)
        precision, recall, _ = precision_recall_curve(y, score)
        # In steps, whose area is the average precision. The last point has no threshold.
        precision[-1] = precision[-2]
        right.plot(recall, precision, drawstyle="steps-post", markevery=slice(-1), **look)
    left.plot([0, 1], [0, 1], color=style.MUTED, ls=":", label=tr_as("a curve", "guessing"))
    right.plot([0, 1], [np.mean(y)] * 2, color=style.MUTED, ls=":")
    for ax in (left, right):
        ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    style.legend(left, loc="lower right")
    style.finish(left, title=tr("ROC curve"), xlabel=tr("false positive rate"), ylabel=tr("recall"))
    style.finish(right, title=tr("PR curve"), xlabel=tr("recall"), ylabel=tr("precision"))
