"""The figures that only lesson 11 needs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from dtutils.inspection.dependence import partial_dependence
from dtutils.language import tr
from dtutils.plots import style


def three_importances(table: pd.DataFrame, *, title: str) -> None:
    """The table's impurity, permutation and Shapley importances, with each winner picked out."""
    table = table.sort_values(table.columns[0], kind="stable")
    units = [tr("share of the gain"), tr("fall in accuracy"), tr("mean size, in log-odds")]
    _, panels = style.figure(1, 3, size=(style.WIDTH, 4.4), title=title, sharey=True)
    for ax, measure, unit in zip(panels, table.columns, units, strict=True):
        winner = table[measure].idxmax()
        colors = [style.ACCENT if name == winner else style.GREY for name in table.index]
        ax.barh(table.index, table[measure], color=colors)
        style.finish(ax, title=measure, xlabel=unit, grid="x")


def own_curves(curves: pd.DataFrame, *, title: str) -> None:
    """Some people's probabilities against age, and the mean of all. A column is an age."""
    ax = style.axes()
    lines = ax.plot(curves.columns, curves.iloc[:40].to_numpy().T, color=style.GREY, lw=0.8)
    lines[0].set_label(tr("one person"))
    ax.plot(curves.columns, curves.mean(), color=style.ACCENT, lw=3, label=tr("the mean of all"))
    style.legend(ax, outside=True)
    style.finish(ax, title=title, xlabel="age", ylabel=tr("probability of >50K"))


def dependences(models: Mapping[str, tuple[Any, pd.DataFrame]], column: str, *, title: str) -> None:
    """The partial dependence on one column of several models, each with its own table."""
    ax = style.axes()
    looks = [(style.MUTED, "s"), (style.ACCENT, "o"), (style.INK, "^")]
    for (name, (model, X)), (color, marker) in zip(models.items(), looks, strict=False):
        curve = partial_dependence(model, X, column, values=np.unique(X[column]))
        ax.plot(curve.index, curve.to_numpy(), color=color, marker=marker, ms=4, label=name)
    ax.set_ylim(bottom=0)
    style.finish(ax, title=title, xlabel=column, ylabel=tr("mean probability of >50K"))
