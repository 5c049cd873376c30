"""Lesson 6's widget: a forest looks for XOR among seven columns of noise."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from dtutils.course.authoring import Choice, Slider, Widget
from dtutils.course.lesson06.figures import hidden_xor
from dtutils.course.widgets.frames import empty_frame
from dtutils.estimators.forests import RandomForestClassifier
from dtutils.language import later, tr
from dtutils.plots import style

MOST_TREES = 50
SAMPLING = {later("at every node"): "node", later("once a tree"): "tree"}
TITLES = {
    "at every node": later("Drawn at every node: accuracy {accuracy:.2f}"),
    "once a tree": later("Drawn once a tree: accuracy {accuracy:.2f}"),
}


@cache
def new_rows() -> tuple[Any, Any]:
    X, y = hidden_xor(1000, seed=1)
    return X.to_numpy(), y.to_numpy()


@cache
def grown(features: int, drawn: str) -> tuple[Any, Any]:
    """The predictions after each tree, and whether each tree asks about both x1 and x2."""
    X, y = hidden_xor()
    forest = RandomForestClassifier(
        MOST_TREES, max_features=features, feature_sampling=SAMPLING[drawn], random_state=0
    ).fit(X.to_numpy(), y)
    totals = np.cumsum([tree.predict_proba(new_rows()[0]) for tree in forest.estimators_], axis=0)
    uses_both = [(tree.feature_importances_[:2] > 0).all() for tree in forest.estimators_]
    return totals.argmax(axis=2), np.array(uses_both)


def _dots(k: int) -> dict[str, Any]:
    """How the rows predicted as class `k` look."""
    color, marker = style.class_color(k), style.class_marker(k)
    return {"color": color, "marker": marker, "ls": "", "ms": 3.5, "mew": 0}


def frame() -> Figure:
    """The plane of x1 and x2, beside a scale of accuracy that starts at guessing."""
    fig, (left, right) = empty_frame(
        2, size=(style.WIDTH, 3.5), left=0.08, right=0.98, bottom=0.14, top=0.9, wspace=0.25
    )
    left.set(xlim=(-1, 1), ylim=(-1, 1.3), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    key = [Line2D([], [], label=tr("class {k}", k=k), **_dots(k)) for k in (0, 1)]
    style.legend(left, key, loc="upper center", ncols=2, borderaxespad=0, markerscale=1.6)
    style.finish(left, title=tr("Predictions for new rows"), xlabel="x1", ylabel="x2", grid=None)
    style.pin_labels(left, below=18, left=24)

    right.axhline(0.5, color=style.MUTED, ls=":")
    style.write(right, MOST_TREES, 0.465, tr("guessing"), ha="right", color=style.MUTED)
    right.set(xlim=(-1.45, MOST_TREES + 2.45), xticks=[1, 25, 50])
    right.set(ylim=(0.44, 1.02), yticks=[0.5, 0.75, 1])
    style.finish(right, xlabel=tr("trees"), ylabel=tr("accuracy on new rows"))
    style.pin_labels(right, below=18, left=31)
    return fig


def draw(fig: Figure, trees: int, features: int, drawn: str) -> None:
    """What the forest predicts for new rows, beside its accuracy as trees are added."""
    left, right = fig.axes
    (X, y), (predictions, _) = new_rows(), grown(features, drawn)
    for k in (0, 1):
        left.plot(*X[predictions[trees - 1] == k, :2].T, **_dots(k))
    left.plot([-1, 1, np.nan, 0, 0], [0, 0, np.nan, -1, 1], color=style.INK, lw=1)

    accuracy = (predictions == y).mean(axis=1)
    right.plot(np.arange(1, MOST_TREES + 1), accuracy, color=style.GREY)
    right.plot(np.arange(1, trees + 1), accuracy[:trees], color=style.ACCENT, lw=2)
    right.plot(trees, accuracy[trees - 1], "o", color=style.ACCENT)
    style.set_title(right, tr(TITLES[drawn], accuracy=accuracy[trees - 1]))


def caption(trees: int, features: int, drawn: str) -> str:
    both = grown(features, drawn)[1][:trees].sum()
    return tr("Trees that ask about both x1 and x2: {both} of {trees}.", both=both, trees=trees)


WIDGET = Widget(
    draw,
    controls=[
        Slider("trees", later("trees"), 1, MOST_TREES, value=MOST_TREES),
        Slider("features", later("features drawn (m)"), 1, 9, value=3),
        Choice("drawn", later("drawn"), list(SAMPLING), "at every node"),
    ],
    caption=caption,
    frame=frame,
)
