"""The figures of lesson 9."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Circle

from dtutils.course.lesson09.data import RADIUS
from dtutils.course.lesson09.solutions import Voter, my_reweight, my_score
from dtutils.estimators.adaboost import AdaBoostClassifier
from dtutils.language import tr, tr_as
from dtutils.plots import style
from dtutils.tables.arrays import Array, Floats, Ints

SIGNS = {-1: "−1", 1: "+1"}
GROUNDS = ListedColormap([style.tint(style.class_color(k), 0.2) for k in range(2)])


def scatter_by_weight(ax: Axes, X: Floats, y: Ints, areas: Floats, ringed: Array) -> None:
    """Rows of the classes −1 and +1, as markers of these areas, some with a ring round them."""
    for k, sign in enumerate(SIGNS):
        rows, color, marker = y == sign, style.class_color(k), style.class_marker(k)
        ax.scatter(X[rows, 0], X[rows, 1], areas[rows], color=color, marker=marker, lw=0, zorder=3)
    rings = (1.4 * np.sqrt(areas[ringed]) + 4) ** 2
    across, up = X[ringed].T
    ax.scatter(across, up, rings, facecolors="none", edgecolors=style.INK, lw=0.9, zorder=4)


def key(ax: Axes, names: Sequence[str]) -> None:
    """A legend, right of `ax`, that names the two classes and the ring."""
    marks = [
        Line2D([], [], ls="", marker=style.class_marker(k), color=style.class_color(k))
        for k in range(2)
    ]
    ring = Line2D([], [], ls="", marker="o", ms=10, mfc="none", color=style.INK)
    style.legend(ax, [*marks, ring], names, outside=True, handletextpad=0.2)


def rounds(x: Array, y: Ints, voters: Sequence[Voter]) -> None:
    """For each round: the weights that its stump was fitted to, and the score so far."""
    title = tr("The rows that one stump gets wrong weigh more for the next")
    size = (style.WIDTH, 4.6)
    _, (upper, lower) = style.figure(2, len(voters), size=size, title=title, sharey="row")
    weights = np.ones(len(y)) / len(y)
    for k, (threshold, left, alpha) in enumerate(voters):
        predicted = np.where(x <= threshold, left, -left)
        scores = my_score(list(voters[: k + 1]), x)
        for ax, heights, said in ((upper[k], weights, predicted), (lower[k], scores, scores)):
            scatter_by_weight(ax, np.c_[x, heights], y, np.full(len(y), 36), said * y <= 0)
            ax.vlines(x, 0, heights, color=style.GREY, lw=1)
            ax.set_xticks(x)
            ax.margins(x=0.08, y=0.15)
        upper[k].axvline(threshold, color=style.ACCENT, ls="--")
        lower[k].axhline(0, color=style.MUTED, lw=0.8)
        heading = tr("Stump {number}: α = {alpha:.2f}", number=k + 1, alpha=alpha)
        style.finish(upper[k], title=heading, xlabel="x", ylabel=None if k else tr("row weight"))
        heading = tr("Vote so far: {wrong} wrong", wrong=np.sum(scores * y <= 0))
        style.finish(lower[k], title=heading, xlabel="x", ylabel=None if k else tr("score f(x)"))
        weights = my_reweight(weights, y, predicted, alpha)
    upper[0].set_ylim(bottom=0)
    key(upper[-1], [*SIGNS.values(), tr_as("a prediction", "wrong")])


def losses() -> None:
    """Three losses of one row, against its margin."""
    margins = np.linspace(-2, 2, 200)
    ax = style.axes()
    ax.plot(margins, np.exp(-margins), color=style.ACCENT, lw=2, label=tr("exponential loss"))
    ax.plot([-2, 0, 0, 2], [1, 1, 0, 0], color=style.INK, lw=2, label=tr("1 if wrong, 0 if right"))
    title = tr("The exponential loss is never below the count of mistakes")
    style.finish(ax, title=title, xlabel=tr("margin y·f(x)"), ylabel=tr("loss of one row"))


def best_alpha(error: float) -> None:
    """The factor Z against α, with the right and the wrong rows' parts of it."""
    alphas, best = np.linspace(0, 1.2, 200), np.log((1 - error) / error) / 2
    right, wrong = (1 - error) * np.exp(-alphas), error * np.exp(alphas)
    ax = style.axes()
    ax.plot(alphas, right + wrong, color=style.INK, lw=2, label=tr("Z, their sum"))
    ax.plot(alphas, right, "--", color=style.MUTED, label=tr("the right rows' part"))
    ax.plot(alphas, wrong, "-.", color=style.ACCENT, label=tr("the wrong rows' part"))
    lowest = 2 * np.sqrt(error * (1 - error))
    ax.plot([best, best], [lowest / 2, lowest], "o:", color=style.INK, lw=1)
    ax.set_ylim(0, 1.3)
    style.legend(ax, loc="lower left", ncols=3)
    title = tr("Z is lowest at α = {alpha:.2f}, where its two parts are equal", alpha=best)
    style.finish(ax, title=title, xlabel="α", ylabel=tr("new loss ÷ old loss"))


def accuracies(curves: Mapping[str, Floats], title: str) -> None:
    """Two accuracies, round by round."""
    ax = style.axes()
    looks = [(style.ACCENT, "-"), (style.INK, "--")]
    for (name, curve), (color, dashes) in zip(curves.items(), looks, strict=True):
        ax.plot(np.arange(1, len(curve) + 1), curve, dashes, color=color, label=name)
    style.legend(ax, loc="lower right")
    style.finish(ax, title=title, xlabel=tr("round"), ylabel=tr("accuracy"))


def noisy_weights(model: AdaBoostClassifier, X: Floats, y: Ints, flipped: Array) -> None:
    """The disc's rows sized by their last weights, beside what the model predicts."""
    title = tr("Flipped rows grow heavy, and the model bends to fit them")
    _, (left, right) = style.figure(1, 2, size=(style.WIDTH, 3.9), title=title)
    weights = np.exp(-y * model.decision_function(X))
    scatter_by_weight(left, X, y, 1 + 12 * weights / weights.mean(), flipped)
    side = np.linspace(-1.05, 1.05, 150)
    grid = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)
    right.pcolormesh(side, side, model.predict(grid).reshape(len(side), -1), cmap=GROUNDS)
    scatter_by_weight(right, X[flipped], y[flipped], np.full(flipped.sum(), 14), flipped[flipped])
    for ax, heading in ((left, tr("Rows, sized by weight")), (right, tr("The prediction"))):
        ax.add_patch(Circle((0, 0), RADIUS, fill=False, color=style.MUTED, ls="--"))
        ax.set(xlim=(-1.05, 1.05), ylim=(-1.05, 1.05), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        style.finish(ax, title=heading, xlabel="x0", ylabel="x1", grid=None)
    key(right, [*SIGNS.values(), tr("flipped")])
