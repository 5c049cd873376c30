"""Lesson 5's made-up table, and the figures that only this lesson needs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from babel.dates import format_date

from dtutils.formulas.splits import variance_reduction
from dtutils.language import current_language, tr
from dtutils.plots import plot_regression_steps, style
from dtutils.tables.arrays import Floats

NOISE = 0.3


def true_wave(x: Any) -> Floats:
    return np.sin(x)


def noisy_wave(n_rows: int = 60, *, seed: int = 0) -> tuple[pd.DataFrame, pd.Series]:
    """y = sin(x) plus normal noise of standard deviation `NOISE`, for x from 0 to 6."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 6, n_rows).round(2)
    y = (true_wave(x) + rng.normal(0, NOISE, n_rows)).round(2)
    return pd.DataFrame({"x": x}), pd.Series(y, name="y")


def guess_errors(y: pd.Series) -> None:
    """The mean squared error of every constant guess at the pets' weights."""
    values = y.to_numpy()
    guesses = np.linspace(values.min() - 1, values.max() + 1, 200)
    ax = style.axes(size=(6.8, 3.3))
    errors = ((values - guesses[:, None]) ** 2).mean(axis=1)
    ax.plot(guesses, errors, color=style.INK, label=tr("error of that guess"))
    ax.plot(values, np.full(len(y), 3), "|", ms=12, mew=2, color=style.MUTED, label=tr("the pets"))
    ax.plot(values.mean(), values.var(), "o", color=style.ACCENT, ms=8)
    note = tr("guess {guess:.2f}\nerror {error:.2f}", guess=values.mean(), error=values.var())
    style.write(ax, values.mean(), values.var(), note, offset=(0, 10), ha="center")
    ax.set_ylim(bottom=0)
    title = tr("The error is lowest at the mean, and there it equals the variance")
    style.finish(ax, title=title, xlabel=tr("your guess (pounds)"), ylabel=tr("mean squared error"))


def split_errors(X: pd.DataFrame, y: pd.Series) -> None:
    """For each feature, the pets' weights around the mean of their child."""
    best = max(X.columns, key=lambda name: variance_reduction(X[name], y))
    title = tr("Splitting on {feature} leaves the least squared error", feature=best)
    _, panels = style.figure(1, X.shape[1], title=title, sharey=True)
    for ax, name in zip(panels, X.columns, strict=True):
        children = list(y.groupby(X[name], sort=False))
        for place, (_, child) in enumerate(children):
            spots = place + 0.11 * (np.arange(len(child)) - (len(child) - 1) / 2)
            ax.vlines(spots, child, child.mean(), color=style.GREY)
            ax.plot(spots, child, "o", color=style.INK, ms=4)
            ax.hlines(child.mean(), place - 0.42, place + 0.42, color=style.ACCENT, lw=2)
        ax.set_xticks(range(len(children)), [value for value, _ in children])
        left = y.var(ddof=0) - variance_reduction(X[name], y)
        ylabel = tr("weight (pounds)") if ax is panels[0] else None
        style.finish(ax, title=f"MSE {left:.2f}", xlabel=name, ylabel=ylabel)


def staircases(trees: Sequence[Any], X: pd.DataFrame, y: pd.Series) -> None:
    """Trees of one column, side by side."""
    title = tr("A deeper tree has more steps, until the steps follow the noise")
    _, panels = style.figure(1, len(trees), title=title, sharey=True)
    for ax, tree in zip(panels, trees, strict=True):
        heading = tr("Depth {depth}: {n} leaves", depth=tree.get_depth(), n=tree.get_n_leaves())
        plot_regression_steps(tree, X, y, ax=ax, title=heading)
        ax.get_legend().remove()
        ax.label_outer()


def daily_rhythm(X: pd.DataFrame, y: pd.Series) -> None:
    """Mean hires by hour, on working days and on the others."""
    ax = style.axes(size=(6.8, 3.3))
    for working, name, color, marks in (
        (True, tr("working days"), style.INK, "o-"),
        (False, tr("weekends and holidays"), style.ACCENT, "s--"),
    ):
        days = (X["working_day"] == working).to_numpy()
        means = y[days].groupby(X["hour"].to_numpy()[days]).mean()
        ax.plot(means, marks, color=color, ms=4, label=name)
    ax.set(xticks=range(0, 24, 3), ylim=(0, 1.15 * ax.get_ylim()[1]))
    style.legend(ax, loc="upper left", ncols=2)
    title = tr("Working days have two rush hours; other days have one broad hump")
    style.finish(ax, title=title, xlabel=tr("hour of the day"), ylabel=tr("mean hires in the hour"))


def hour_by_hour(model: Any, X: pd.DataFrame, y: pd.Series, *, title: str) -> None:
    """Actual and predicted hires over a few days. Hours that the table lacks are gaps."""
    days = pd.date_range(X.index.min(), X.index.max())
    hours = 24 * (X.index - days[0]).days + X["hour"].to_numpy()
    table = pd.DataFrame({"actual": y.to_numpy(), "tree": model.predict(X)}, index=hours)
    table = table.reindex(range(24 * len(days)))
    ax = style.axes(size=(style.WIDTH, 3.2))
    ax.fill_between(table.index, table["actual"], color=style.GREY, lw=0, label=tr("actual"))
    ax.plot(table["tree"], color=style.ACCENT, lw=1.5, label=tr("predicted"))
    names = [format_date(day, tr("EEE d"), locale=current_language()) for day in days]
    ax.set_xticks(24 * np.arange(len(days)) + 12, names)
    ax.set(xlim=(0, len(table)), ylim=(0, 1.2 * table.max().max()))
    style.legend(ax, loc="upper right", ncols=2)
    month = format_date(days[0], tr("MMMM y"), locale=current_language())
    style.finish(ax, title=title, xlabel=month, ylabel=tr("hires in the hour"))


def beyond_the_data(models: Mapping[str, Any], X: pd.DataFrame, y: pd.Series, seen: Any) -> None:
    """A tree and a line, both fitted on the `seen` rows of one column, along all the rows."""
    x = X.iloc[:, 0]
    ax = style.axes()
    ax.plot(x[seen], y[seen], "o", color=style.MUTED, ms=4, label=tr("training rows"))
    ax.plot(x[~seen], y[~seen], "o", color=style.MUTED, mfc="white", ms=4, label=tr("new rows"))
    looks = ((style.ACCENT, "-", "steps-mid"), (style.INK, "--", "default"))
    for (name, model), (color, dashes, steps) in zip(models.items(), looks, strict=True):
        ax.plot(x, model.predict(X), dashes, color=color, lw=2, drawstyle=steps, label=name)
    title = tr("Past its last training row, the tree stays flat")
    style.finish(ax, title=title, xlabel=x.name, ylabel=y.name)
