"""Pictures of one question: impurity, the children of a split, and gain against threshold."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from dtutils.formulas.impurity import entropy_of, error_of, gini_of
from dtutils.formulas.rankings import best_threshold, threshold_gains
from dtutils.formulas.splits import Branches, of_classes
from dtutils.formulas.thresholds import shorten
from dtutils.inspection.work import is_mask
from dtutils.language import current_language, later, tr, tr_as, tr_count
from dtutils.plots import style
from dtutils.plots.inputs import name_of
from dtutils.plots.text import number, wrap
from dtutils.tables import Column, as_series, category_text, read_column, read_labels
from dtutils.tables.arrays import Array, ColumnLike, Floats, Ints, Mask

CURVES: dict[str, tuple[str, Callable[[Floats], Floats], str, str]] = {
    "entropy": (later("entropy (bits)"), entropy_of, style.INK, "-"),
    "gini": (later("Gini impurity"), gini_of, style.ACCENT, "--"),
    "error": (later("error rate"), error_of, style.MUTED, ":"),
}
IMPURITIES = {"entropy": (later("entropy"), entropy_of), "gini": (later("Gini"), gini_of)}
GAIN_NAMES = {
    "entropy": later("information gain (bits)"),
    "gini": later("fall in Gini impurity"),
    "gain_ratio": later("gain ratio"),
    "error": later("fall in error rate"),
    "squared_error": later("variance reduction"),
}
MOST_CHILDREN, LARGEST_CHILDREN = 21, 12  # with more than the first, only the second are drawn


def plot_impurity(
    *,
    criteria: Sequence[str] = ("entropy", "gini"),
    p: float | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Impurity of two classes against the share of one of them.

    Parameters
    ----------
    criteria
        Any of `"entropy"`, `"gini"` and `"error"`.
    p
        A share to mark on each curve, with its value.

    Examples
    --------
    >>> [text.get_text() for text in plot_impurity(p=0.25).texts]
    ['0.811', '0.375']
    """
    criteria = [criteria] if isinstance(criteria, str) else list(criteria)
    if not criteria or not set(criteria) <= set(CURVES):
        raise ValueError(f"criteria must be among {list(CURVES)}, not {criteria!r}.")
    if p is not None and not 0 <= p <= 1:
        raise ValueError(f"p is a share between 0 and 1, not {p!r}.")
    ax = style.axes(ax)
    shares = np.linspace(0, 1, 401)
    for criterion in criteria:
        name, curve, color, dashes = CURVES[criterion]
        ax.plot(
            shares,
            curve(np.c_[shares, 1 - shares]),
            dashes,
            color=color,
            linewidth=2,
            label=tr(name),
        )
        if p is not None:
            value = float(curve(np.array([p, 1 - p])))
            ax.plot(p, value, "o", color=color, markeredgecolor="white", ms=8, clip_on=False)
            if value > 0 or criterion == criteria[0]:
                side, step = ("right", -6) if 0.1 < p <= 0.5 or p > 0.9 else ("left", 6)
                style.write(ax, p, value, number(value), offset=(step, 5), ha=side, color=color)
    ax.set(xlim=(0, 1), ylim=(0, 1.12 if "entropy" in criteria else 0.6))
    style.legend(ax, loc="lower center")
    if title is None:
        title = tr("Impurity is zero for one class and greatest for an even mix")
    return style.finish(
        ax, title=title, xlabel=tr("p, the share of one class"), ylabel=tr("impurity")
    )


def plot_split(
    x: ColumnLike,
    y: ColumnLike,
    *,
    threshold: float | None = None,
    criterion: str = "entropy",
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """The classes before a split and in each of its children, with their impurities.

    Parameters
    ----------
    x, y
        The column to split on and the labels. Rows where `x` is blank are left out, and the
        gain is scaled by the share that remains, as in `information_gain`.
    threshold
        Split numbers into `x <= threshold` and the rest. By default each value is a child.
    criterion
        `"entropy"` or `"gini"`.

    Examples
    --------
    >>> from dtutils.datasets import load_pets
    >>> X, y = load_pets()
    >>> plot_split(X["ear_shape"], y).get_title()
    'Splitting on ear_shape gains 0.278 bits'
    """
    if criterion not in IMPURITIES:
        raise ValueError(f"criterion must be 'entropy' or 'gini', not {criterion!r}.")
    impurity_name, formula = IMPURITIES[criterion]
    impurity_name = tr(impurity_name)
    classes, labels = read_labels(y)
    x = as_series(x, "x", len(labels))
    column, values = read_column(x)
    is_question = threshold is None and is_mask(x)
    if is_question:
        column, values = (
            Column(column.name, (tr_as("reply", "yes"), tr_as("reply", "no"))),
            x.map({True: 0, False: 1}).to_numpy(float),
        )
    known = ~np.isnan(values)
    if not known.any():
        raise ValueError(f"Column {column.name!r} is blank in every row: nothing can be split.")
    names, children = _children(column, values[known], threshold)
    branch = np.full(len(labels), -1)
    branch[known] = children
    split = Branches.measure(branch, labels, np.ones(len(labels)), of_classes(formula))
    labels, after, gain = labels[known], split.after, split.gain

    sizes = np.bincount(children)
    groups = np.split(labels[np.argsort(children, kind="stable")], np.cumsum(sizes)[:-1])

    shown = np.arange(len(sizes))
    if len(sizes) > MOST_CHILDREN:
        shown = np.argsort(-sizes, kind="stable")[:LARGEST_CHILDREN]
    bars = [(tr("all rows") if known.all() else tr("known rows"), labels)]
    bars += [(names[k], groups[k]) for k in shown]
    places = np.array([0, *np.arange(len(shown)) + 1.5])
    height = style.height_of_lines(len(bars), 0.42 if len(bars) < 8 else 0.26, margins=1.5)
    ax = style.axes(ax, size=(style.SIZE[0], height))
    impurities = [split.before, *split.impurities[shown]]
    for place, (_, group), impurity in zip(places, bars, impurities, strict=True):
        _class_bar(ax, place, group, len(labels))
        note = f"{impurity_name} {number(impurity)}"
        style.write(ax, len(group), place, note, offset=(5, 0), va="center")
    ax.axhline(0.75, color=style.GREY, linewidth=0.8)
    ax.set_yticks(places, [wrap(name, 110, style.SMALL_SIZE, lines=1) for name, _ in bars])
    ax.tick_params(axis="y", length=0, labelcolor=style.INK)
    ax.set(xlim=(0, len(labels) / max(1 - 85 / (style.room(ax)[0] - 90), 0.4)))
    ax.set(ylim=(places[-1] + 0.6, -0.6))
    ax.locator_params(axis="x", integer=True, nbins=6)
    style.class_legend(
        ax, _names(classes), title=name_of(y, tr_as("heading", "class")), markers=False
    )

    notes = [
        tr(
            "rows (children's weighted {impurity_name}: {after})",
            impurity_name=impurity_name,
            after=number(after),
        )
    ]
    if len(shown) < len(sizes):
        notes.append(tr("the {shown} largest of {n:,} children", shown=len(shown), n=len(sizes)))
    if n_blank := int((~known).sum()):
        notes.append(tr_count("{n:,} blank left out", "{n:,} blanks left out", n_blank))
    xlabel = ("；" if current_language() == "zh" else "; ").join(notes)
    if title is None:
        amount = number(gain)
        if criterion == "entropy":
            amount = tr("1 bit") if amount == "1" else tr("{gain} bits", gain=amount)
        title = tr("Splitting on {name} gains {amount}", name=column.name, amount=amount)
        if is_question:
            title = tr(
                "A yes-or-no question about {name} gains {amount}", name=column.name, amount=amount
            )
    ylabel = tr("the answer") if is_question else column.name
    return style.finish(ax, title=title, xlabel=xlabel, ylabel=ylabel, grid=None)


def _children(column: Column, values: Floats, threshold: float | None) -> tuple[list[str], Ints]:
    """The name of each child that has rows, and each row's child."""
    if threshold is not None and column.categories is not None:
        raise ValueError(f"Column {column.name!r} holds categories, so leave threshold out.")
    distinct, children = np.unique(
        values if threshold is None else values > threshold, return_inverse=True
    )
    if threshold is not None:
        return [f"{'>' if above else '≤'} {threshold:.12g}" for above in distinct], children
    if column.categories is None:
        return [f"{value:.12g}" for value in distinct], children
    return [category_text(column.categories[int(code)]) for code in distinct], children


def _names(classes: Array) -> list[str]:
    return [category_text(label) for label in classes.tolist()]


def _class_bar(ax: Axes, place: float, labels: Ints, n_rows: int) -> None:
    present, counts = np.unique(labels, return_counts=True)
    starts = np.cumsum(counts) - counts
    colors = [style.class_color(k) for k in present]
    ax.barh(place, counts, left=starts, height=0.72, color=colors, edgecolor="white", lw=0.8)
    for start, count, color in zip(starts, counts, colors, strict=True):
        if count / n_rows > 0.022 * (len(f"{count:,}") + 1):
            options: dict[str, Any] = {"ha": "center", "va": "center_baseline"}
            ink = style.ink_on(color)
            style.write(ax, start + count / 2, place, f"{count:,}", color=ink, **options)


def plot_threshold_gains(
    x: ColumnLike,
    y: ColumnLike,
    *,
    criterion: str = "entropy",
    threshold: float | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """The gain of every candidate threshold on a numeric column, above the rows themselves.

    Parameters
    ----------
    x, y
        The numeric column and the target.
    criterion
        As in `best_threshold`: `"squared_error"` for a numeric target.
    threshold
        A threshold of your own to mark beside the best.

    Examples
    --------
    >>> plot_threshold_gains([1, 2, 3, 4], ["no", "no", "yes", "yes"]).get_title()
    'The best question is x ≤ 2.5, with a gain of 1'
    """
    candidates = threshold_gains(x, y, criterion=criterion)
    thresholds, gains = (np.asarray(candidates[name]) for name in ("threshold", "gain"))
    column, values = read_column(x)
    if len(thresholds) == 0:
        raise ValueError(f"Column {column.name!r} needs two different values to have a threshold.")
    best, best_gain = best_threshold(x, y, criterion=criterion)
    known = ~np.isnan(values)
    distinct = np.unique(values[known])

    ax = style.axes(ax)
    # Every threshold between two neighbouring values makes the same split.
    ax.stairs(gains, distinct, baseline=None, color=style.MUTED, linewidth=1.3)
    if len(thresholds) <= 40:
        ax.plot(thresholds, gains, "o", color=style.MUTED, markersize=4)
    top = float(gains.max()) or 1.0
    floor = -0.05 * top
    if criterion != "squared_error":
        floor = _class_rug(ax, values, known, y, top)
    short = f"{shorten(best, float(np.abs(distinct - best).min())):.15g}"
    ax.vlines(best, floor, best_gain, color=style.ACCENT, linestyles="--", linewidth=1.2)
    ax.plot(best, best_gain, "o", color=style.ACCENT, markersize=8, markeredgecolor="white")
    style.write(
        ax,
        best,
        best_gain,
        tr("best: {short}", short=short),
        offset=(0, 7),
        ha="center",
        color=style.ACCENT,
    )
    finding = tr(
        "The best question is {name} ≤ {short}, with a gain of {gain}",
        name=column.name,
        short=short,
        gain=number(best_gain),
    )
    if threshold is not None:
        gap = np.searchsorted(distinct, threshold, side="right") - 1
        gain = gains[gap] if 0 <= gap < len(gains) else 0.0
        ax.vlines(threshold, floor, gain, color=style.INK, linewidth=1.6)
        ax.plot(threshold, gain, "D", color=style.INK, markersize=6)
        finding = tr(
            "A cut at {threshold:.6g} gains {gain}; the best, at {short}, gains {best_gain}",
            threshold=threshold,
            gain=number(gain),
            short=short,
            best_gain=number(best_gain),
        )
    ax.set_ylim(floor, 1.15 * top)
    ax.set_yticks([tick for tick in ax.get_yticks() if 0 <= tick <= 1.15 * top])
    title = finding if title is None else title
    ylabel = tr(GAIN_NAMES[criterion]) if criterion in GAIN_NAMES else tr("gain")
    return style.finish(
        ax, title=title, xlabel=tr("threshold on {name}", name=column.name), ylabel=ylabel
    )


def _class_rug(ax: Axes, values: Floats, known: Mask, y: ColumnLike, top: float) -> float:
    """A line of markers for each class, below zero. Returns how far down they reach."""
    classes, labels = read_labels(y)
    step = top * min(0.07, 0.4 / len(classes))
    for k in range(len(classes)):
        own = np.unique(values[known & (labels == k)])
        look: dict[str, Any] = {"color": style.class_color(k), "marker": style.class_marker(k)}
        size = 6 if len(values) <= 50 else 3.5
        ax.plot(own, np.full(len(own), -step * (k + 1)), ls="", ms=size, mew=0, alpha=0.85, **look)
    style.class_legend(ax, _names(classes), title=name_of(y, tr_as("heading", "class")))
    return -step * (len(classes) + 0.8)
