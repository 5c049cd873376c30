"""Lesson 5's widget: lift one row away from the rest and watch the staircase."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from dtutils.course.authoring import Slider, Widget
from dtutils.course.lesson05.figures import NOISE, noisy_wave, true_wave
from dtutils.course.widgets.frames import empty_frame
from dtutils.estimators.trees import DecisionTreeRegressor
from dtutils.language import later, tr
from dtutils.plots import style

HIGHEST = 8
OUTLIER_NEAR = 4.7  # the bottom of the wave
LOOKS: dict[str, dict[str, Any]] = {
    later("true curve"): {"ls": "--", "color": style.GREY},
    later("training rows"): {"ls": "", "marker": "o", "ms": 3.5, "color": style.MUTED},
    later("the row you lift"): {"ls": "", "marker": "o", "ms": 11, "mfc": "none", "mec": style.INK},
    later("tree"): {"lw": 2, "drawstyle": "steps-mid", "color": style.ACCENT},
}


@cache
def fitted(depth: int, outlier: int, leaf: int) -> tuple[DecisionTreeRegressor, pd.Series, int]:
    """The tree, the targets it was fitted to, and the position of the lifted row."""
    X, y = noisy_wave()
    row = int(np.argmin(np.abs(X["x"] - OUTLIER_NEAR)))
    y.iloc[row] += outlier
    tree = DecisionTreeRegressor(max_depth=depth, min_samples_leaf=leaf, engine="readable")
    return tree.fit(X, y), y, row


@cache
def errors(depth: int, outlier: int, leaf: int) -> tuple[float, float]:
    """Mean squared error on the training rows, and on new rows that have no outlier."""
    tree, y, _ = fitted(depth, outlier, leaf)
    X_new, y_new = noisy_wave(1000, seed=1)
    return (
        float(np.mean((y - tree.predict(noisy_wave()[0])) ** 2)),
        float(np.mean((y_new - tree.predict(X_new)) ** 2)),
    )


def frame() -> Figure:
    """The axes and the key."""
    fig, ax = empty_frame(size=(style.WIDTH, 3.6), left=0.08, right=0.98, bottom=0.14, top=0.9)
    ax.set_xlim(0, 6)
    key = [Line2D([], [], label=tr(name), **look) for name, look in LOOKS.items()]
    style.legend(ax, key, loc="upper left", ncols=4, columnspacing=1, handlelength=1.5)
    style.finish(ax, xlabel="x", ylabel="y")
    style.pin_labels(ax, below=18, left=24)
    ax.yaxis.set_animated(True)  # it stretches to hold the lifted row
    return fig


def draw(fig: Figure, depth: int, outlier: int, leaf: int) -> None:
    """The staircase over the rows and the curve that they came from."""
    (ax,), (tree, y, row) = fig.axes, fitted(depth, outlier, leaf)
    x, grid = noisy_wave()[0]["x"], np.linspace(0, 6, 1201)
    ax.plot(grid, true_wave(grid), **LOOKS["true curve"])
    ax.plot(x, y, **LOOKS["training rows"])
    ax.plot(x[row], y[row], **LOOKS["the row you lift"])
    ax.plot(grid, tree.predict(pd.DataFrame({"x": grid})), **LOOKS["tree"])
    top = max(2.2, 1.15 * y[row] + 1)
    under_key = top - 0.13 * (top + 2)  # a higher grid line would cross the key
    ax.set(ylim=(-2, top), yticks=np.arange(-2, under_key, np.ceil(top / 5)))
    n_leaves, error = tree.get_n_leaves(), errors(depth, outlier, leaf)[1]
    title = tr("{n} leaves; MSE on new rows {error:.2f}", n=n_leaves, error=error)
    style.set_title(ax, title)


def caption(depth: int, outlier: int, leaf: int) -> str:
    tree, _, row = fitted(depth, outlier, leaf)
    leaves = tree.apply(noisy_wave()[0])
    return tr(
        "Rows in the ringed row's leaf: {n}. Training MSE: {error:.2f}. "
        "The noise alone would give {noise:.2f}.",
        n=np.sum(leaves == leaves[row]),
        error=errors(depth, outlier, leaf)[0],
        noise=NOISE**2,
    )


WIDGET = Widget(
    draw,
    controls=[
        Slider("depth", "max_depth", 1, 8, value=3),
        Slider("outlier", later("lift one row by"), 0, HIGHEST, value=0),
        Slider("leaf", "min_samples_leaf", 1, 10, value=1),
    ],
    caption=caption,
    frame=frame,
)
