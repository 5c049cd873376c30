"""What each feature does to the prediction: Shapley values, and partial dependence."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.dates import ConciseDateFormatter

from dtutils.inspection.dependence import (
    column_of,
    is_ordered,
    partial_dependence,
    past_the_cleaner,
)
from dtutils.inspection.models import trees_of
from dtutils.inspection.shapley import Contributions, contributions
from dtutils.language import later, tr, tr_as
from dtutils.plots import style
from dtutils.plots.inputs import model_classes
from dtutils.plots.text import digits_to_tell_apart, number, wrap
from dtutils.tables import as_frame, category_text, label_text
from dtutils.tables.arrays import Floats, TableLike

UP, DOWN = style.ORANGE, style.BLUE  # as in a booster's leaves
LOW_TO_HIGH = LinearSegmentedColormap.from_list("low to high", [DOWN, "#b9a7c9", UP])
MOST_DOTS = 1000  # in a line
QUANTITIES = {
    "prediction": later("prediction"),
    "probability": later("probability of {label}"),
    "log-odds": later("log-odds of {label}"),
    "score": later("score"),
    "class score": later("score of {label}"),
}


def plot_shap(
    model: Any,
    X: Any,
    *,
    for_class: Any = None,
    top: int = 10,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Shapley values: for one row the steps to its prediction, and for many a dot for each row.

    Parameters
    ----------
    model, X, for_class
        As in `shap_values`.
    top
        How many features to draw, largest effect first.

    Examples
    --------
    >>> import dtutils as dt
    >>> X = pd.DataFrame({"garden": [0, 0, 1, 1], "view": [0, 1, 0, 1]})
    >>> model = dt.DecisionTreeRegressor().fit(X, [100, 100, 120, 160])
    >>> plot_shap(model, X.iloc[3]).get_title()
    "garden = 1 moves this row's prediction most"
    >>> plot_shap(model, X).get_title()
    'Over these 4 rows, garden moves the prediction most'
    """
    if not isinstance(top, Integral) or top < 1:
        raise ValueError(f"top must be a whole number from 1, not {top!r}.")
    source = trees_of(model)
    parts = contributions(source, source.read(X), for_class)
    quantity = tr(QUANTITIES[parts.unit], label=category_text(parts.label))
    if len(parts.values) == 1:
        ax, finding = _steps(parts, top, ax)
        xlabel = quantity
    else:
        ax, finding = _dots(parts, top, ax)
        xlabel = tr("Shapley value: the change in the {quantity}", quantity=quantity)
    if not parts.values.any():
        finding = tr("No feature moves the prediction")
    return style.finish(ax, title=finding if title is None else title, xlabel=xlabel, grid="x")


def _steps(parts: Contributions, top: int, ax: Axes | None) -> tuple[Axes, str]:
    """From the base value at the top, a bar for each feature, down to the row's prediction."""
    shown, n_features = parts.largest(top), parts.values.shape[1]
    shown = parts.largest(n_features) if n_features == top + 1 else shown
    names = [_setting(parts, j) for j in shown]
    moves = parts.values[0, shown]
    if len(shown) < n_features:
        names.append(tr("{n:,} other features", n=n_features - len(shown)))
        moves = np.append(moves, np.delete(parts.values[0], shown).sum())
    stops = parts.base[0] + np.r_[0, np.cumsum(moves)]
    places = np.arange(1, len(moves) + 1)

    ax = _lines(ax, [tr("base value"), *names, tr_as("heading", "this row")])
    ax.barh(places, moves, 0.66, stops[:-1], color=[UP if move > 0 else DOWN for move in moves])
    ax.vlines(stops, np.r_[0, places - 0.33], np.r_[places + 0.33, len(stops)], style.MUTED, lw=0.8)
    for place, move, right in zip(
        places.tolist(), moves, np.maximum(stops[:-1], stops[1:]), strict=True
    ):
        is_noise = abs(move) <= 1e-12 * np.abs(moves).max()
        text = "0" if is_noise else ("+" if move > 0 else "−") + number(abs(move))
        style.write(ax, right, place, text, offset=(4, 0), va="center")
    digits = digits_to_tell_apart(stops.min(), stops.max())
    for place, value in ((0, stops[0]), (len(stops), stops[-1])):
        ax.plot(value, place, "o", color=style.INK, markersize=6)
        text = number(0 if abs(value) < 1e-12 * np.ptp(stops) else value, digits).replace("-", "−")
        style.write(ax, value, place, text, offset=(7, 0), va="center", fontweight="bold")
        ax.get_yticklabels()[place].set_fontweight("bold")
    span = np.ptp(stops) or 1.0
    ax.set_xlim(stops.min() - 0.05 * span, stops.max() + 0.2 * span)
    return ax, tr("{setting} moves this row's prediction most", setting=names[0])


def _setting(parts: Contributions, feature: int) -> str:
    name, cell = parts.names[feature], parts.cell(0, feature)
    return tr("{name} (blank)", name=name) if cell is None else f"{name} = {cell}"


def _dots(parts: Contributions, top: int, ax: Axes | None) -> tuple[Axes, str]:
    """A line of dots for each feature, piled up where they are dense."""
    shown, (n_rows, n_features) = parts.largest(top), parts.values.shape
    rows = np.random.default_rng(0).permutation(n_rows)[:MOST_DOTS]
    ax = _lines(ax, [parts.names[j] for j in shown], spacing=0.33)
    ax.axvline(0, color=style.GREY, linewidth=0.9, zorder=1)
    area, span = np.clip(220 / np.sqrt(len(rows)), 7, 30), np.ptp(parts.values[:, shown]) or 1.0
    ranks = pd.DataFrame(parts.numbers[rows][:, shown]).rank().to_numpy()
    for place, (moves, rank) in enumerate(
        zip(parts.values[rows][:, shown].T, ranks.T, strict=True)
    ):
        colors = LOW_TO_HIGH.with_extremes(bad=style.MUTED)(_from_0_to_1(rank))
        ax.scatter(moves, place + _pile(moves / span), area, colors, alpha=0.8, lw=0, zorder=2)

    is_number = ~np.isnan(ranks)
    if is_number.any():
        key = (
            tr("the row's value")
            if is_number.all()
            else tr("the row's value (grey: text or blank)")
        )
        bar = style.colorbar(ax, ScalarMappable(cmap=LOW_TO_HIGH), key)
        bar.set_ticks([0, 1], labels=[tr_as("scale", "low"), tr_as("scale", "high")])
    if len(shown) < n_features:
        ax.set_ylabel(
            tr("the top {top} of {n_features:,} features", top=len(shown), n_features=n_features)
        )
    leader = parts.names[shown[0]]
    return ax, tr(
        "Over these {n_rows:,} rows, {leader} moves the prediction most",
        n_rows=n_rows,
        leader=leader,
    )


def _from_0_to_1(values: Floats) -> Floats:
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    return (values - low) / (high - low) if high > low else 0 * values + 0.5


def _pile(places: Floats) -> Floats:
    """How far to move each dot off its line: those at one place go up and down in turn."""
    columns = pd.Series(np.round(100 * places))
    turn = columns.groupby(columns).cumcount().to_numpy()
    heights = (turn + 1) // 2 * np.where(turn % 2, 1, -1)
    return 0.38 * heights / max(heights.max(), 3)


def _lines(ax: Axes | None, names: list[str], spacing: float = 0.27) -> Axes:
    """Axes with a line for each name, the first at the top."""
    ax = style.axes(ax, size=(7.4, style.height_of_lines(len(names), spacing)))
    width = min(190, style.room(ax)[0] / 2)
    labels = [wrap(name, width, style.SMALL_SIZE, lines=1) for name in names]
    ax.set_yticks(range(len(names)), labels)
    ax.tick_params(axis="y", length=0, labelcolor=style.INK)
    ax.set_ylim(len(names) - 0.4, -0.6)
    return ax


def plot_partial_dependence(
    model: Any,
    X: TableLike,
    column: Any,
    *,
    values: Iterable[Any] | None = None,
    for_class: Any = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """`partial_dependence`, which has the same parameters: a curve, or dots for categories.

    Examples
    --------
    >>> import dtutils as dt
    >>> X = pd.DataFrame({"garden": ["no", "no", "yes", "yes"], "view": [0, 1, 0, 1]})
    >>> model = dt.DecisionTreeRegressor().fit(X, [100, 100, 120, 160])
    >>> plot_partial_dependence(model, X, "garden").get_title()
    'As garden varies, the mean prediction runs from 100 to 140'
    """
    model, X = past_the_cleaner(model, X, column)
    means = partial_dependence(model, X, column, values=values, for_class=for_class)
    if means.empty:
        raise ValueError("values is empty. Give the values to try, or leave it out.")
    cells, name, classes = (
        column_of(as_frame(X)[0], column),
        label_text(means.index.name),
        model_classes(model),
    )
    quantity = tr("mean prediction")
    if classes is not None:
        label = category_text(classes[-1] if for_class is None else for_class)
        quantity = tr("mean probability of {label}", label=label)
    if title is None:
        digits = digits_to_tell_apart(means.min(), means.max())
        low, high = number(means.min(), digits), number(means.max(), digits)
        title = tr(
            "As {name} varies, the {quantity} runs from {low} to {high}",
            name=name,
            quantity=quantity,
            low=low,
            high=high,
        )
        title = (
            tr("The {quantity} does not change with {name}", quantity=quantity, name=name)
            if low == high
            else title
        )

    if not is_ordered(cells):
        means = means.sort_values(ascending=False, kind="stable")
        names = [tr("(blank)") if pd.isna(value) else category_text(value) for value in means.index]
        ax = _lines(ax, names)
        ax.plot(means.to_numpy(), range(len(means)), "o", color=style.ACCENT)
        return style.finish(ax, title=title, xlabel=quantity, ylabel=name, grid="both")

    ax, curve = style.axes(ax), means[means.index.notna()].sort_index()
    ax.plot(curve.index, curve.to_numpy(), "o-", color=style.ACCENT, linewidth=2, markersize=4)
    for mean in means[means.index.isna()].head(1):
        ax.axhline(
            mean, color=style.MUTED, linestyle="--", linewidth=1.2, label=tr("when it is blank")
        )
    ax.margins(y=0.12)
    # Marks along the floor show where the rows are: elsewhere the curve rests on few of them.
    rug = cells.dropna().sample(frac=1, random_state=0)[:MOST_DOTS]
    if cells.dtype.kind == "M":
        ax.xaxis.set_major_formatter(ConciseDateFormatter(ax.xaxis.get_major_locator()))
    else:
        rug = rug.astype(float)
    look: dict[str, Any] = {
        "color": style.MUTED,
        "alpha": 0.3,
        "transform": ax.get_xaxis_transform(),
    }
    ax.plot(rug, np.full(len(rug), 0.02), "|", scalex=False, scaley=False, **look)
    return style.finish(ax, title=title, xlabel=name, ylabel=quantity)
