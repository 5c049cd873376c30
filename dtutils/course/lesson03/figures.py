"""Figures and tables that only lesson 3 needs."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from dtutils.language import tr, tr_as
from dtutils.plots import style


def lamp_table(n_rows: int, n_useless: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Random settings of the lamp's two switches, and of other switches that do nothing."""
    names = ["upstairs", "downstairs", *(f"useless_{k + 1}" for k in range(n_useless))]
    is_up = np.random.default_rng(seed).random((n_rows, len(names))) < 0.5
    X = pd.DataFrame(np.where(is_up, "up", "down"), columns=names)
    return X, pd.Series(np.where(is_up[:, 0] != is_up[:, 1], "on", "off"), name="lamp")


def plot_validation_and_test(scores: pd.DataFrame) -> Axes:
    """Each method's `validation` and `test` accuracy, joined by a line."""
    shown = {"validation": tr_as("column", "validation"), "test": tr_as("column", "test")}
    scores = scores.rename(columns=shown)  # so that the table may be in either language
    validation, test = scores[shown["validation"]], scores[shown["test"]]
    ax = style.axes(size=(style.SIZE[0], 3.1))
    places = np.arange(len(scores))
    ax.hlines(places, validation, test, color=style.GREY, linewidth=2)
    hollow: dict[str, Any] = {"markersize": 10, "markerfacecolor": "white", "markeredgewidth": 1.6}
    ax.plot(validation, places, "o", color=style.VALIDATION, label=validation.name, **hollow)
    ax.plot(test, places, "D", color=style.INK, markersize=5, label=test.name)
    ax.set_yticks(places, scores.index)
    ax.set_ylim(len(scores) - 0.5, -0.5)
    style.legend(ax, outside=True)
    drops = validation - test
    title = tr(
        "The {method} tree loses most on test rows: {points:.1f} points",
        method=drops.idxmax(),
        points=100 * drops.max(),
    )
    return style.finish(ax, title=title, xlabel=tr("accuracy"), ylabel=tr("tree"), grid="x")
