"""Draw a tree."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from dtutils.estimators.adaboost import AdaBoostClassifier
from dtutils.estimators.other_names import explains_unknown_options
from dtutils.inspection import as_tree, encode_rows
from dtutils.inspection.pipelines import last_step
from dtutils.language import tr
from dtutils.plots import style
from dtutils.plots.drawing import Drawing, draw
from dtutils.plots.inputs import model_classes
from dtutils.plots.text import text_width
from dtutils.plots.tree.outline import cut_depth
from dtutils.plots.tree.picture import SCREEN, SMALLEST_ZOOM, Direction, TreePicture
from dtutils.tables.arrays import ColumnLike, TableLike

PAGE = SCREEN[0]  # a notebook shrinks anything wider
SMALLEST = 0.25  # on the caller's axes, a tree that would shrink further is cut instead


@explains_unknown_options
def plot_tree(
    model: Any,
    *,
    ax: Axes | None = None,
    max_depth: int | None = None,
    index: int = 0,
    X: TableLike = None,
    y: ColumnLike = None,
    row: Any = None,
    class_names: Sequence[object] | None = None,
    details: bool = True,
    stop_reasons: bool = False,
    direction: Direction = "auto",
    title: str | None = None,
) -> Axes:
    """Draw a tree: questions in boxes, answers on edges as thick as their share of the rows.

    Parameters
    ----------
    model
        A fitted tree, forest or booster from dtutils, scikit-learn or XGBoost, or a `Tree`.
        Like every picture of a model, it also takes a `Pipeline` that ends in one, with raw rows.
    ax
        Where to draw; the tree is scaled to fit. By default, a figure of the tree's own size.
    max_depth
        The depth at which to cut the picture. By default a tree of up to 32 leaves is drawn
        whole, and a larger one is cut where it stays legible. The picture says so.
    index
        Which tree of an ensemble to draw.
    X, y
        Rows to chart inside each decision node, along the column it asks about.
    row
        One row (a Series, dict or list) whose path is highlighted.
    class_names
        A name to show for each of the model's `classes_`, in their order.
    details
        Whether boxes give class counts, impurity and gain. Without them a tree needs less room.
    stop_reasons
        Whether each leaf says why it was not split.
    direction
        Grow `"down"` or to the `"right"`. By default down, unless the tree is too wide to read.
    title
        By default the tree's size, or its prediction for `row`. `""` gives none.

    Returns
    -------
    Axes
        Every label is in its `texts`.

    Examples
    --------
    >>> import dtutils as dt
    >>> X, y = dt.datasets.load_pets()
    >>> model = dt.DecisionTreeClassifier().fit(X, y)
    >>> dt.plot_tree(model).get_title()
    'A tree of depth 3 with 4 leaves'
    >>> ax = dt.plot_tree(model, X=X, y=y, row=X.iloc[0], stop_reasons=True)
    """
    _check_options(max_depth, direction)
    tree = as_tree(model, index=index)
    classes = model_classes(tree) or model_classes(model)
    picture = TreePicture(tree, classes, class_names, details=details, stop_reasons=stop_reasons)
    if isinstance(voters := last_step(model), AdaBoostClassifier):
        error, alpha = voters.estimator_errors_[index], voters.estimator_weights_[index]
        picture.remarks.append(
            tr(
                "Its weighted error is {error:.4g}, so its vote is α = {alpha:.4g}.",
                error=error,
                alpha=alpha,
            )
        )
    if row is not None:
        picture.highlight(encode_rows(model, row))
    if X is not None:
        picture.chart(encode_rows(model, X), y)
    elif y is not None:
        raise ValueError("y was given without X. Pass both to chart the rows in each node.")
    title = picture.title() if title is None else title

    space = (PAGE, np.inf) if ax is None else style.room(style.axes(ax))
    depth, follow = cut_depth(tree, max_depth), max_depth is None
    drawing = picture.drawing(depth, follow, direction, space)
    while ax is not None and depth > 0 and drawing.scale_to(space) < SMALLEST:
        depth, follow, picture.squeezed = min(depth - 1, 8), False, True
        drawing = picture.drawing(depth, follow, direction, space)

    ax = _own_axes(drawing, title) if ax is None else ax
    draw(drawing, ax)
    style.finish(ax, title=title, grid=None)
    ax.title.set(x=0.5, horizontalalignment="center")
    return ax


def _check_options(max_depth: int | None, direction: str) -> None:
    if max_depth is not None and not (isinstance(max_depth, Integral) and max_depth >= 0):
        raise ValueError(f"max_depth must be None or a whole number from 0, not {max_depth!r}.")
    if direction not in ("auto", "down", "right"):
        raise ValueError(f"direction must be 'auto', 'down' or 'right', not {direction!r}.")


def _own_axes(drawing: Drawing, title: str) -> Axes:
    """Axes that show `drawing` at about its full size: larger if it is small, smaller if tall."""
    zoom = float(np.clip(PAGE / drawing.width, 1.0, 1.15))
    zoom = min(zoom, max(SCREEN[1] / drawing.height, SMALLEST_ZOOM))
    heading = 1.05 * text_width(title[:200], style.TITLE_SIZE, bold=True)
    width, height = max(zoom * drawing.width, min(heading, PAGE)), zoom * drawing.height
    lines = style.wrap_title(title, width).count("\n") + 1
    above = 12 + 15 * lines if title else 0
    fig, ax = style.figure(size=(width / 72, (height + above) / 72), layout="none")
    fig.subplots_adjust(0, 0, 1, height / (height + above))
    return ax
