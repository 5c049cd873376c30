"""Lesson 6's small tables, and the figures that only this lesson needs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.patches import Rectangle
from sklearn.datasets import make_moons

from dtutils.datasets import load_penguins
from dtutils.language import tr
from dtutils.plots import plot_importances, plot_partition, plot_tree, style

Table = tuple[pd.DataFrame, pd.Series]


def moons(n_rows: int = 200, *, seed: int = 0) -> Table:
    """Two noisy half circles that overlap."""
    points, labels = make_moons(n_rows, noise=0.35, random_state=seed)
    return pd.DataFrame(points.round(3), columns=["x1", "x2"]), pd.Series(labels, name="class")


def hidden_xor(n_rows: int = 500, *, seed: int = 0) -> Table:
    """Class 1 where x1 and x2 differ in sign. The other seven columns are noise."""
    names = ["x1", "x2", *(f"noise{k}" for k in range(1, 8))]
    X = pd.DataFrame(np.random.default_rng(seed).uniform(-1, 1, (n_rows, 9)), columns=names)
    return X, ((X["x1"] > 0) != (X["x2"] > 0)).astype(int).rename("class")


def penguins_in_words() -> Table:
    """The penguins without blanks, each measurement cut into thirds: low, middle and high."""
    X, y = load_penguins()
    X = X.drop(columns="year").dropna()
    for name in X.select_dtypes("number"):
        X[name] = pd.qcut(X[name], 3, labels=["low", "middle", "high"]).astype(str)
    return X, y[X.index]


def two_trees(before: Any, after: Any) -> None:
    """The pets' tree, before and after one row is replaced."""
    title = tr("One row changes the whole tree")
    _, panels = style.figure(1, 2, size=(style.WIDTH, 4.55), title=title, width_ratios=[1, 1.15])
    plot_tree(before, ax=panels[0], details=False, title=tr("The original pets"))
    plot_tree(after, ax=panels[1], details=False, title=tr("One cat replaced"))


def partitions(models: Mapping[str, Any], X: pd.DataFrame, y: pd.Series, *, title: str) -> None:
    """The regions of several models of two columns, side by side."""
    _, panels = style.figure(1, len(models), title=title, sharex=True, sharey=True)
    for ax, (name, model) in zip(panels, models.items(), strict=True):
        plot_partition(model, X, ax=ax, title=name, legend=ax is panels[-1])
        for k in (0, 1):  # small marks, which leave the narrow regions in view
            look = {"color": style.class_color(k), "marker": style.class_marker(k)}
            ax.scatter(*X[y == k].to_numpy().T, s=7, linewidths=0, zorder=3, **look)
        ax.label_outer()


def bag_counts(bags: Sequence[Any]) -> None:
    """How often each row is in each bag."""
    counts = np.array([np.bincount(bag, minlength=len(bag)) for bag in bags])
    ax = style.axes(size=(6.8, 1.2 + 0.36 * len(bags)))
    for (tree, row), count in np.ndenumerate(counts):
        color = style.SEQUENTIAL(min(count / 4, 1.0)) if count else "white"
        ax.add_patch(Rectangle((row - 0.46, tree - 0.44), 0.92, 0.88, fc=color, ec=style.FAINT))
        ink = style.ink_on(color) if count else style.ACCENT
        style.write(ax, row, tree, str(count or tr("out")), ha="center", va="center", color=ink)
    ax.set(xlim=(-0.5, counts.shape[1] - 0.5), ylim=(len(bags) - 0.5, -0.5))
    ax.set(xticks=range(counts.shape[1]), yticks=range(len(bags)))
    title = tr("Times drawn: each bag repeats some rows and leaves others out")
    style.finish(ax, title=title, xlabel=tr("row number"), ylabel=tr("bag"), grid=None)


def two_importances(
    impurity: pd.Series, permutation: pd.Series, *, mark: str | Sequence[str], title: str
) -> None:
    """Two rankings of the same columns, with the column or columns `mark` picked out in both."""
    marked = [mark] if isinstance(mark, str) else mark
    _, panels = style.figure(1, 2, size=(style.WIDTH, 4.6), title=title)
    for ax, scores, name, unit in (
        (panels[0], impurity, tr("Impurity, on training rows"), tr("share of the gain")),
        (panels[1], permutation, tr("Permutation, on held-out rows"), tr("fall in accuracy")),
    ):
        plot_importances(scores, top=len(scores), ax=ax, title=name)
        ax.set_xlabel(unit)
        ax.locator_params(axis="x", nbins=4)
        for bar, label in zip(ax.patches, ax.get_yticklabels(), strict=True):
            bar.set_color(style.ACCENT if label.get_text() in marked else style.GREY)
            if label.get_text() in marked:
                label.set(color=style.ACCENT, weight="bold")
