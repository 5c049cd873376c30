"""The figures of lesson 7."""

from collections.abc import Sequence

import numpy as np

from dtutils.course.lesson07.solutions import Stump, my_add_up
from dtutils.ensemble.losses import LogisticLoss, sigmoid
from dtutils.language import tr
from dtutils.plots import style
from dtutils.tables.arrays import Floats, Ints


def rounds(x: Floats, y: Floats, stumps: Sequence[Stump]) -> None:
    """For each round: the stump on the residuals it was fitted to, and the sum so far."""
    title = tr("Each stump fits what is left over, and the sum moves closer to the points")
    _, (upper, lower) = style.figure(2, len(stumps), size=(style.WIDTH, 4.6), title=title)
    grid = np.linspace(x.min() - 0.5, x.max() + 0.5, 500)
    for k, (above, below) in enumerate(zip(upper, lower, strict=True)):
        above.axhline(0, color=style.GREY, lw=0.8)
        above.plot(x, y - my_add_up(list(stumps[:k]), x), "o", color=style.MUTED, ms=4)
        above.plot(grid, my_add_up([stumps[k]], grid), color=style.ACCENT, lw=2)
        above.set_xticks(x[1::2])
        below.set_xticks(x[1::2])
        if k > 0:
            below.sharey(lower[0])
        if k > 1:
            above.sharey(upper[1])
        style.finish(
            above, title=tr("Stump {number}", number=k + 1), xlabel="x", ylabel=tr("residual")
        )
        so_far = list(stumps[: k + 1])
        below.plot(x, y, "o", color=style.MUTED, ms=4)
        below.plot(grid, my_add_up(so_far, grid), color=style.INK, lw=2)
        error = np.sum((y - my_add_up(so_far, x)) ** 2)
        style.finish(
            below, title=tr("Sum so far: error {error:.2f}", error=error), xlabel="x", ylabel="y"
        )


def parabola(labels: Sequence[int]) -> None:
    """One leaf's log loss against its step from a score of 0, and the parabola that stands in."""
    y, loss = np.array(labels), LogisticLoss()
    g, h = loss.derivatives(y, np.zeros((1, len(y))))
    G, H = g.sum(), h.sum()
    steps = np.linspace(-1.5, 3.5, 200)
    true = [loss.losses(y, np.full((1, len(y)), step)).sum() for step in steps]
    start = len(y) * np.log(2)

    ax = style.axes()
    ax.plot(steps, true, color=style.INK, lw=2, label=tr("true log loss"))
    bowl = start + G * steps + H * steps**2 / 2
    ax.plot(steps, bowl, "--", color=style.ACCENT, lw=2, label=tr("parabola from G and H"))
    marks = {
        tr("we are here"): (0, start, (8, 6)),
        tr("bottom"): (-G / H, start - G**2 / H / 2, (-17, 12)),
    }
    for text, (step, value, offset) in marks.items():
        ax.plot(step, value, "o", color=style.ACCENT)
        style.write(ax, step, value, text, offset=offset)
    title = tr("The bottom of the parabola is close to the true best step")
    style.finish(
        ax, title=title, xlabel=tr("step w, added to the score"), ylabel=tr("loss of the leaf")
    )


def probabilities(x: Floats, y: Ints, stumps: Sequence[Stump]) -> None:
    """The probability of Gentoo against bill length, after a few rounds and after all."""
    title = tr("With more rounds, the probabilities move closer to the data")
    _, panels = style.figure(1, 3, size=(style.WIDTH, 3.0), title=title, sharey=True)
    grid = np.linspace(x.min(), x.max(), 500)
    groups = np.array_split(np.argsort(x, kind="stable"), 12)
    middles, shares = np.transpose([(x[rows].mean(), y[rows].mean()) for rows in groups])
    for ax, n in zip(panels, (1, 5, len(stumps)), strict=True):
        ax.plot(middles, shares, "o", color=style.MUTED, ms=4)
        ax.plot(grid, sigmoid(my_add_up(list(stumps[:n]), grid)), color=style.ACCENT, lw=2)
        ax.set_ylim(-0.05, 1.05)
        ylabel = tr("probability of Gentoo") if n == 1 else None
        style.finish(
            ax, title=tr("After round {n}", n=n), xlabel=tr("bill length (mm)"), ylabel=ylabel
        )
