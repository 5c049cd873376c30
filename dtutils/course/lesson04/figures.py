"""Figures and experiments that only lesson 4 needs."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from dtutils.formulas.impurity import binary_entropy
from dtutils.language import tr
from dtutils.plots import plot_partition, style
from dtutils.tables.arrays import Floats


def gains_of_all_subsets(x: pd.Series, y: pd.Series) -> Floats:
    """The gain of every division of the categories into two groups. `y` is True or False."""
    counts = y.groupby(x).agg(["size", "sum"]).to_numpy(dtype=float)
    # The first category always goes right, so that no split is counted twice.
    goes_left = np.array(list(product([0, 1], repeat=len(counts) - 1)))[1:]
    left = goes_left @ counts[1:]
    right = counts.sum(axis=0) - left
    after = sum(side[:, 0] * binary_entropy(side[:, 1] / side[:, 0]) for side in (left, right))
    return binary_entropy(y.mean()) - after / len(y)


def plot_subset_cuts(shares: pd.Series, gains: list[float]) -> None:
    """Occupations sorted by their share of high incomes, beside the gain of each cut."""
    best = int(np.argmax(gains))
    title = tr(
        "The best cut puts {n} occupations against {rest}", n=best + 1, rest=len(shares) - best - 1
    )
    _, (left, right) = style.figure(1, 2, size=(style.WIDTH, 4.2), title=title, sharey=True)
    places = np.arange(len(shares))
    left.barh(places, shares, color=style.class_color(1), height=0.7)
    left.set_yticks(places, shares.index)
    left.set_ylim(len(shares) - 0.4, -0.6)
    right.plot(gains, places[:-1] + 0.5, "o-", color=style.MUTED, markersize=4)
    right.plot(gains[best], best + 0.5, "o", color=style.ACCENT, markersize=8)
    left.set_xlim(0, 1.12 * shares.max())  # keeps its last tick clear of the next panel's first
    right.set_xlim(left=0)
    right.tick_params(axis="y", length=0)
    for ax in (left, right):
        ax.axhline(best + 0.5, color=style.ACCENT, linestyle="--", linewidth=1.2)
    style.finish(left, xlabel=tr("share earning over 50K"), ylabel=tr("occupation"), grid="x")
    style.finish(right, xlabel=tr("gain of cutting here (bits)"), grid="x")


def plot_age_steps(model: Any, age: pd.Series, high: pd.Series) -> Axes:
    """The share of high incomes at each age, under the shares that a tree of `age` predicts."""
    shares = high.groupby(age).agg(["mean", "size"])
    ages = pd.DataFrame({"age": np.arange(age.min(), age.max() + 1)})
    ax = style.axes()
    dots: dict[str, Any] = {"color": style.class_color(1), "linewidths": 0}
    sizes = 4 + 40 * shares["size"] / shares["size"].max()
    ax.scatter(
        shares.index, shares["mean"], sizes, label=tr("one age (larger: more people)"), **dots
    )
    predicted = model.predict_proba(ages)[:, 1]
    ax.step(ages["age"], predicted, where="mid", color=style.INK, label=tr("the tree's leaves"))
    ax.set_ylim(top=0.52)
    style.legend(ax, loc="upper left", ncols=2)
    title = tr(
        "{n} questions about one column follow a rise and a fall", n=model.get_n_leaves() - 1
    )
    return style.finish(
        ax, title=title, xlabel=tr("age (years)"), ylabel=tr("share earning over 50K")
    )


def households(n_rows: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Made-up households. One saves money if its income is above its spending."""
    amounts = np.random.default_rng(seed).integers(1000, 9000, size=(n_rows, 2))
    X = pd.DataFrame(amounts, columns=["income", "spending"])
    return X, pd.Series(np.where(X["income"] > X["spending"], "yes", "no"), name="saves")


def plot_staircase(model: Any, X: pd.DataFrame, y: pd.Series) -> Axes:
    """A tree's regions for `households`, under the true boundary."""
    title = tr("The tree needs {n} boxes to imitate one straight line", n=model.get_n_leaves())
    ax = plot_partition(model, X, y, title=title)
    ends = [X.min().max(), X.max().min()]
    ax.plot(ends, ends, "--", color=style.INK, linewidth=1.2)
    return ax
