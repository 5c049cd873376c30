"""What a fitted model relies on, and where it errs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from dtutils.inspection.pipelines import last_step
from dtutils.language import tr, tr_as
from dtutils.plots import style
from dtutils.plots.inputs import model_classes, name_of, predictions
from dtutils.plots.text import number, text_width, wrap
from dtutils.tables import category_text, read_labels, read_targets
from dtutils.tables.arrays import Array, ColumnLike, Floats, Ints, TableLike

MOST_CLASSES = 20  # in a confusion matrix; rarer ones share a row and a column


def plot_importances(
    model: Any, *, top: int = 15, ax: Axes | None = None, title: str | None = None
) -> Axes:
    """The most important columns, as bars.

    Parameters
    ----------
    model
        A fitted model with `feature_importances_`; or importances of your own, such as
        permutation importances, as a Series or dict from column name to number.
    top
        How many columns to draw.

    Examples
    --------
    >>> plot_importances({"weight": 0.7, "whiskers": 0.3}).get_title()
    'The model relies most on weight'
    """
    if top < 1:
        raise ValueError(f"top must be at least 1, not {top!r}.")
    everything = _importances(model).sort_values(ascending=False, kind="stable")
    shown = everything.iloc[:top]
    ax = style.axes(ax, size=(style.SIZE[0], style.height_of_lines(len(shown))))
    places = np.arange(len(shown))
    ax.barh(places, shown, height=0.7, color=style.SEQUENTIAL(0.75))
    for place, value in enumerate(shown):
        text = f"{value:z.3f}" if 0.01 <= shown.abs().max() <= 1 else number(value)
        style.write(ax, max(value, 0), place, text, offset=(4, 0), va="center", color=style.MUTED)
    width = min(170, style.room(ax)[0] / 2)
    ax.set_yticks(places, [wrap(name, width, style.SMALL_SIZE, lines=1) for name in shown.index])
    ax.tick_params(axis="y", length=0, labelcolor=style.INK)
    ax.set_ylim(len(shown) - 0.4, -0.6)
    ax.margins(x=0.2)
    xlabel = tr_as("axis", "importance")
    if len(shown) < len(everything):
        xlabel = tr(
            "importance (the top {top} of {n:,} columns)", top=len(shown), n=len(everything)
        )
    title = _leader(everything) if title is None else title
    return style.finish(ax, title=title, xlabel=xlabel, grid="x")


def _leader(ranked: pd.Series) -> str:
    if not ranked.iloc[0] > 0:
        return tr("No column matters")
    first, *tied = ranked.index[np.isclose(ranked, ranked.iloc[0], atol=0)]
    if tied:
        return tr("The model relies as much on {first} as on {second}", first=first, second=tied[0])
    return tr("The model relies most on {leader}", leader=first)


def _importances(model: Any) -> pd.Series:
    if isinstance(model, pd.Series | Mapping) and len(model) and "importances_mean" not in model:
        return pd.Series(model, dtype=float)
    model = last_step(model)
    if not hasattr(model, "feature_importances_"):
        raise ValueError(
            "Pass a fitted model with feature_importances_, or a Series of importances by name: "
            "for permutation_importance, pd.Series(result.importances_mean, index=X.columns)."
        )
    values = model.feature_importances_
    names = getattr(model, "feature_names_in_", [f"x{k}" for k in range(len(values))])
    names = model.schema_.names if hasattr(model, "schema_") else names
    return pd.Series(np.asarray(values, dtype=float), index=names)


def plot_errors(
    model: Any, X: TableLike, y: ColumnLike, *, ax: Axes | None = None, title: str | None = None
) -> Axes:
    """Where a model errs: a confusion matrix for classes, predicted against actual for numbers.

    Pass rows that the model was not fitted on. The matrix is shaded by each cell's share of
    its actual class, so that a rare class's errors show. The title sets the accuracy beside
    that of always guessing the commonest class, and leads with any class that is mostly missed.

    Examples
    --------
    >>> import dtutils as dt
    >>> model = dt.DecisionTreeClassifier().fit([[1], [2]], ["no", "yes"])
    >>> plot_errors(model, [[0], [1], [3]], ["no", "yes", "yes"]).get_title()
    'The model finds only 1 of the 2 rows of yes\\n2 of 3 right; always saying yes gets 2'
    """
    predicted = predictions(model, X)
    if model_classes(model) is None:
        ax, finding = _against_actual(ax, read_targets(y, len(predicted)), predicted)
        xlabel, ylabel = _actual_and_predicted(name_of(y, tr_as("target", "value")))
    else:
        classes, codes = read_labels(y, len(predicted))
        ax, finding = _confusion(ax, classes[codes], predicted)
        ylabel, xlabel = _actual_and_predicted(name_of(y, tr_as("heading", "class")))
    title = finding if title is None else title
    return style.finish(ax, title=title, xlabel=xlabel, ylabel=ylabel, grid=None)


def _actual_and_predicted(name: str) -> tuple[str, str]:
    return tr("actual {name}", name=name), tr("predicted {name}", name=name)


def _against_actual(ax: Axes | None, actual: Floats, predicted: Floats) -> tuple[Axes, str]:
    ax = style.axes(ax, size=(5.2, 4.6))
    area, opacity = np.clip([300, 14] / np.sqrt(len(actual)), [4, 0.15], [36, 0.8])
    ax.scatter(actual, predicted, s=area, color=style.SEQUENTIAL(0.85), alpha=opacity, linewidths=0)
    ends = [min(actual.min(), predicted.min()), max(actual.max(), predicted.max())]
    ax.plot(ends, ends, "--", color=style.ACCENT, linewidth=1.3, label=tr("perfect prediction"))
    style.legend(ax, loc="upper left")
    return ax, tr(
        "Predictions are off by {error} on average", error=number(np.abs(predicted - actual).mean())
    )


def _verdict(counts: Ints, names: list[str]) -> str:
    """The accuracy beside a guess's, and the worst class: first, if it is mostly missed."""
    sizes, found = counts.sum(axis=1), counts.diagonal()
    accuracy = tr(
        "{right:,} of {n:,} right; always saying {name} gets {guessed:,}",
        right=found.sum(),
        n=sizes.sum(),
        name=names[sizes.argmax()],
        guessed=sizes.max(),
    )
    recalls = np.where(sizes > 0, found / sizes.clip(1), 1)
    worst = np.lexsort((-sizes, recalls))[0]
    name, hits, size = names[worst], found[worst], sizes[worst]
    if hits == size:
        return accuracy
    if size == 1:
        return tr("The model misses the only row of {name}", name=name) + f"\n{accuracy}"
    if hits == 0:
        return (
            tr("The model finds none of the {size:,} rows of {name}", size=size, name=name)
            + f"\n{accuracy}"
        )
    if recalls[worst] <= 0.5:
        return (
            tr(
                "The model finds only {hits:,} of the {size:,} rows of {name}",
                hits=hits,
                size=size,
                name=name,
            )
            + f"\n{accuracy}"
        )
    return f"{accuracy}\n" + tr(
        "The hardest class is {name}: {hits:,} of {size:,} found", name=name, hits=hits, size=size
    )


def _confusion(ax: Axes | None, actual: Array, predicted: Array) -> tuple[Axes, str]:
    classes, codes = read_labels([*actual.tolist(), *predicted.tolist()])
    names = [category_text(label) for label in classes.tolist()]
    counts = np.zeros((len(names), len(names)), dtype=int)
    np.add.at(counts, (codes[: len(actual)], codes[len(actual) :]), 1)

    finding = _verdict(counts, names)
    if len(names) > MOST_CLASSES:
        kept = np.sort(np.argsort(-counts.sum(axis=1), kind="stable")[: MOST_CLASSES - 1])
        merge = np.eye(len(names), dtype=int)[kept]
        merge = np.vstack([merge, 1 - merge.sum(axis=0)])
        counts = merge @ counts @ merge.T
        names = [*(names[k] for k in kept), tr("{n:,} others", n=len(names) - len(kept))]

    side = float(np.clip(2.4 + 0.36 * len(names), 3.4, 6.4))
    ax = style.axes(ax, size=(max(side + 1.6, 5.6), min(side, style.HEIGHT)))
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    edges = np.arange(len(names) + 1) - 0.5
    ax.pcolormesh(edges, edges, shares, cmap=style.SEQUENTIAL, vmin=0, vmax=1, ec="white", lw=1)
    cell = max(style.room(ax)[0] - 60, 60) / len(names)
    size = min(
        style.LABEL_SIZE,
        0.6 * style.room(ax)[1] / len(names),
        0.9 * cell / text_width(f"{counts.max():,}", 1),
    )
    for (truth, guess), count in np.ndenumerate(counts):
        color = style.ink_on(style.SEQUENTIAL(shares[truth, guess])) if count else style.GREY
        style.write(
            ax, guess, truth, f"{count:,}", color=color, fontsize=size, ha="center", va="center"
        )
    names = [wrap(name, 90, style.SMALL_SIZE, lines=1) for name in names]
    crowded = max(text_width(name, style.SMALL_SIZE) for name in names) > 0.9 * cell
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(range(len(names)), names, **(slant if crowded else {}))
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(edges[-1], edges[0])
    ax.tick_params(length=0, labelcolor=style.INK)
    ax.spines[:].set_visible(False)
    return ax, finding
