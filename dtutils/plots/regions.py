"""What a model predicts everywhere: regions over two columns, and steps over one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, Normalize

from dtutils.inspection import encode_rows
from dtutils.inspection.pipelines import last_step, prepared
from dtutils.language import tr, tr_as, tr_count
from dtutils.plots import style
from dtutils.plots.grid import Feature, Grid
from dtutils.plots.inputs import class_positions, model_classes, name_of, predictions
from dtutils.plots.tree.plot import plot_tree
from dtutils.tables import category_text, read_targets
from dtutils.tables.arrays import Array, ColumnLike, Floats, TableLike
from dtutils.tree.routing import last_nodes

MOST_POINTS = 3000  # more would hide the regions; a fixed random sample stands in


def plot_partition(
    model: Any,
    X: TableLike,
    y: ColumnLike = None,
    *,
    legend: bool = True,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """The regions into which a model of two columns divides the plane, with the rows on top.

    Parameters
    ----------
    model
        Any fitted classifier or regressor. A single tree also gets a line round each leaf.
    X, y
        Two columns, of numbers or categories, and the target. Without `y` no rows are drawn.
    legend
        Whether to draw the key; in a row of panels, the last one's is enough.

    Examples
    --------
    >>> import dtutils as dt
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["no", "yes", "yes", "no"]
    >>> plot_partition(dt.DecisionTreeClassifier().fit(X, y), X, y).get_title()
    'The tree cuts the plane into 4 regions'
    """
    model, X = last_step(model), prepared(model, X)
    grid = Grid(model, X, 2, cells=200)
    across, up = grid.features
    table, classes = grid.table(), model_classes(model)
    predicted = predictions(model, table)
    rows = _some_rows(len(across.values))
    points = across.places(seed=0)[rows], up.places(seed=1)[rows]
    dots: dict[str, Any] = {"s": _dot_area(len(rows)), "edgecolors": "white", "linewidths": 0.4}

    if classes is not None:
        labels = None if y is None else class_positions(y, len(across.values), classes)[rows]
        ax = style.axes(ax, size=(6.4, 4.3))
        tints = ListedColormap([style.tint(style.class_color(k), 0.2) for k in range(len(classes))])
        cells = class_positions(predicted, len(predicted), classes).reshape(grid.shape).T
        ax.pcolormesh(across.edges, up.edges, cells, cmap=tints, vmin=-0.5, vmax=tints.N - 0.5)
        for k in [] if labels is None else np.unique(labels).tolist():
            own, marker = labels == k, style.class_marker(k)
            look = {**dots, "s": dots["s"] * (1.5 if marker in "^v<>*" else 1), "marker": marker}
            ax.scatter(points[0][own], points[1][own], c=style.class_color(k), zorder=3, **look)
        if legend:
            style.class_legend(
                ax, [category_text(c) for c in classes], title=name_of(y, tr_as("heading", "class"))
            )
    else:
        targets = predicted if y is None else read_targets(y, len(across.values))
        ax = style.axes(ax, size=(6.4, 4.3))
        scale: dict[str, Any] = {"cmap": style.SEQUENTIAL}
        scale["norm"] = Normalize(
            min(targets.min(), predicted.min()), max(targets.max(), predicted.max())
        )
        mesh = ax.pcolormesh(across.edges, up.edges, predicted.reshape(grid.shape).T, **scale)
        if y is not None:
            dots["edgecolors"] = style.INK
            ax.scatter(points[0], points[1], c=targets[rows], zorder=3, **scale, **dots)
        if legend:
            style.colorbar(ax, mesh, name_of(y, tr("prediction")))

    finding = tr("The model's prediction at every point")
    if grid.tree is not None:
        leaves = last_nodes(grid.tree, encode_rows(model, table)).reshape(grid.shape)
        borders = _borders(leaves, across.edges, up.edges)
        ax.add_collection(LineCollection(borders, colors=style.MUTED, linewidths=0.9, zorder=2))
        finding = tr_count(
            "The tree cuts the plane into {n:,} region",
            "The tree cuts the plane into {n:,} regions",
            len(np.unique(leaves)),
        )
        if len(np.unique(leaves)) > 100:  # the grid may then be coarser than the tree
            finding = tr(
                "The regions of a tree with {n_leaves:,} leaves", n_leaves=grid.tree.n_leaves
            )
    across.name_categories(ax.xaxis, (style.room(ax)[0] - 80) / grid.shape[0])
    up.name_categories(ax.yaxis, 90)
    ax.set(xlim=across.edges[[0, -1]], ylim=up.edges[[0, -1]])
    title = finding if title is None else title
    return style.finish(
        ax, title=title, xlabel=across.column.name, ylabel=up.column.name, grid=None
    )


def _borders(leaves: Array, across: Floats, up: Floats) -> list[list[tuple[float, float]]]:
    """The sides that two cells of different leaves share."""
    upright = np.argwhere(leaves[1:] != leaves[:-1])
    level = np.argwhere(leaves[:, 1:] != leaves[:, :-1])
    return [[(across[i + 1], up[j]), (across[i + 1], up[j + 1])] for i, j in upright] + [
        [(across[i], up[j + 1]), (across[i + 1], up[j + 1])] for i, j in level
    ]


def _some_rows(n_rows: int) -> Array:
    return np.sort(np.random.default_rng(0).permutation(n_rows)[:MOST_POINTS])


def _dot_area(n_points: int) -> float:
    return float(np.clip(330 / np.sqrt(n_points), 7, 48))


def plot_partition_and_tree(
    model: Any,
    X: TableLike,
    y: ColumnLike = None,
    *,
    ax: Sequence[Axes] | None = None,
    title: str | None = None,
) -> tuple[Axes, Axes]:
    """A tree of two columns beside the regions that its leaves make. `ax` is a pair of axes.

    Examples
    --------
    >>> import dtutils as dt
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["no", "yes", "yes", "no"]
    >>> regions, tree = plot_partition_and_tree(dt.DecisionTreeClassifier().fit(X, y), X, y)
    >>> tree.get_title()
    'A tree of depth 2 with 4 leaves'
    """
    model, X = last_step(model), prepared(model, X)
    tree = Grid(model, X, 2, cells=2).tree
    if tree is None:
        raise ValueError(
            f"A {type(model).__name__} is not a single tree. Use plot_partition for its regions."
        )
    if ax is None:
        heading = tr("Each leaf is one region") if title is None else title
        title = None
        if tree.n_leaves <= 4:
            ax = style.figure(1, 2, size=(8.2, 4.0), title=heading, width_ratios=[1, 1.1])[1]
        else:
            ax = style.figure(1, 2, size=(9.2, 4.6), title=heading, width_ratios=[1, 1.5])[1]
    elif np.shape(np.asarray(ax, dtype=object)) != (2,):
        raise ValueError(
            "ax must be a pair of axes, such as the second result of plt.subplots(1, 2)."
        )
    left, right = ax
    plot_partition(model, X, y, legend=tree.classes is None, ax=left, title=title)
    plot_tree(model, ax=right, details=False, max_depth=None if tree.n_leaves <= 10 else 3)
    return left, right


def plot_regression_steps(
    model: Any,
    X: TableLike,
    y: ColumnLike,
    *,
    span: tuple[float, float] | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """A regressor's prediction along its one column, over the rows.

    Parameters
    ----------
    model
        Any regressor fitted on one column.
    X, y
        That column, as a table, and the target.
    span
        The `(lowest, highest)` value to draw. Go past the data to see that trees stay flat there.

    Examples
    --------
    >>> import dtutils as dt
    >>> X, y = [[1], [2], [3], [4]], [1.0, 1.2, 3.0, 3.2]
    >>> plot_regression_steps(dt.DecisionTreeRegressor(max_depth=1).fit(X, y), X, y).get_title()
    'The tree predicts in 2 flat steps'
    """
    model, X = last_step(model), prepared(model, X)
    grid, targets = _one_column(model, X, y, span)
    (feature,) = grid.features
    predicted = predictions(model, grid.table())
    ax = style.axes(ax)
    _scatter_rows(ax, feature, targets)
    look: dict[str, Any] = {"color": style.ACCENT, "linewidth": 2, "zorder": 3}
    ax.stairs(predicted, feature.edges, baseline=None, label=tr("prediction"), **look)
    if title is None:
        title = tr("The model's prediction")
        if grid.tree is not None and len(predicted) <= grid.tree.n_leaves:
            title = tr_count(
                "The tree predicts in {n:,} flat step",
                "The tree predicts in {n:,} flat steps",
                len(predicted),
            )
    style.legend(ax, outside=True)
    return style.finish(ax, title=title, xlabel=feature.column.name, ylabel=name_of(y, "y"))


def plot_boosting_rounds(
    model: Any,
    X: TableLike,
    y: ColumnLike,
    *,
    rounds: Sequence[int] | None = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """A boosted regressor of one column after several numbers of rounds.

    Parameters
    ----------
    model
        A fitted regressor with `staged_predict`.
    X, y
        Its one column, as a table, and the target.
    rounds
        The rounds to draw from 1. By default four, from the first to the last.

    Examples
    --------
    >>> import dtutils as dt
    >>> X, y = [[1], [2], [3], [4]], [1.0, 1.2, 3.0, 3.2]
    >>> booster = dt.GradientBoostingRegressor(n_estimators=10).fit(X, y)
    >>> plot_boosting_rounds(booster, X, y, rounds=[1, 10]).get_legend_handles_labels()[1]
    ['rows', 'round 1', 'round 10']
    """
    model, X = last_step(model), prepared(model, X)
    if not hasattr(model, "staged_predict"):
        raise ValueError(
            f"A {type(model).__name__} has no staged_predict. Pass a GradientBoostingRegressor."
        )
    grid, targets = _one_column(model, X, y, None)
    (feature,) = grid.features
    stages = [np.array(stage) for stage in model.staged_predict(grid.table())]
    if rounds is None:
        rounds = np.geomspace(1, len(stages), 4).round().astype(int).tolist()
    chosen = sorted(set(rounds))
    if not chosen or not set(chosen) <= set(range(1, len(stages) + 1)):
        raise ValueError(f"rounds must be whole numbers from 1 to {len(stages)}, not {chosen}.")

    ax = style.axes(ax, size=(7.4, 3.9))
    _scatter_rows(ax, feature, targets)
    for done, darkness in zip(chosen, np.linspace(0.5, 1.15, len(chosen)), strict=True):
        last = done == chosen[-1]
        color = style.ACCENT if last else style.SEQUENTIAL(darkness)
        look: dict[str, Any] = {"color": color, "linewidth": 2 if last else 1.5, "zorder": 3}
        ax.stairs(
            stages[done - 1],
            feature.edges,
            baseline=None,
            label=tr("round {done}", done=done),
            **look,
        )
    style.legend(ax, outside=True)
    title = tr("Each round corrects what the earlier ones left") if title is None else title
    return style.finish(ax, title=title, xlabel=feature.column.name, ylabel=name_of(y, "y"))


def _one_column(
    model: Any, X: TableLike, y: ColumnLike, span: tuple[float, float] | None
) -> tuple[Grid, Floats]:
    if model_classes(model) is not None:
        raise ValueError("This picture is of a regressor. For a classifier, use plot_partition.")
    if span is not None and not (len(span) == 2 and span[0] < span[1]):
        raise ValueError(f"span must be (lowest, highest), not {span!r}.")
    grid = Grid(model, X, 1, cells=1000, span=span)
    return grid, read_targets(y, len(grid.frame))


def _scatter_rows(ax: Axes, feature: Feature, targets: Floats) -> None:
    rows = _some_rows(len(targets))
    name = (
        tr_as("dots", "rows") if len(rows) == len(targets) else tr("{n:,} of the rows", n=len(rows))
    )
    look: dict[str, Any] = {"s": 0.8 * _dot_area(len(rows)), "linewidths": 0, "alpha": 0.8}
    ax.scatter(feature.places(seed=0)[rows], targets[rows], c=style.GREY, label=name, **look)
    feature.name_categories(ax.xaxis, style.room(ax)[0] / len(feature.centres))
    ax.set_xlim(feature.edges[0], feature.edges[-1])
    ax.use_sticky_edges = False
