"""Lesson 9's widget: step through AdaBoost's rounds on the watermelons."""

from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from dtutils.course.authoring import Slider, Widget
from dtutils.course.lesson09.figures import GROUNDS, key, scatter_by_weight
from dtutils.course.lesson09.solutions import my_reweight
from dtutils.course.widgets.frames import empty_frame
from dtutils.datasets import load_watermelon
from dtutils.estimators.adaboost import AdaBoostClassifier
from dtutils.language import later, tr, tr_as
from dtutils.plots import style
from dtutils.tables.arrays import Array, Floats, Ints

ROUNDS = 11
LIMITS = np.array([[0.18, 0.84], [-0.02, 0.52]])  # of the density, and of the sugar


class Step(NamedTuple):
    weights: Floats  # those that this round's stump was fitted to
    error: float
    alpha: float
    stump_wrong: Array
    vote_wrong: Array
    stump_ground: Array  # the predictions for the cells of `History.edges`
    vote_ground: Array


class History(NamedTuple):
    X: Floats
    y: Ints
    edges: list[Floats]  # for each column, its limits and every stump's threshold
    steps: list[Step]


@cache
def history() -> History:
    table, good = load_watermelon("3.0a")
    X, y = table.to_numpy(), np.where(good == "yes", 1, -1)
    model = AdaBoostClassifier(ROUNDS).fit(X, y)
    roots = [stump.tree_.root for stump in model.estimators_]
    edges = [
        np.unique([*LIMITS[k], *(root.threshold for root in roots if root.feature == f"x{k}")])
        for k in range(2)
    ]
    centres = np.stack(np.meshgrid(*((edge[1:] + edge[:-1]) / 2 for edge in edges)), axis=-1)
    weights, scores, ground, steps = np.ones(len(y)) / len(y), 0.0, 0.0, []
    for k, stump in enumerate(model.estimators_):
        error, alpha = model.estimator_errors_[k], model.estimator_weights_[k]
        said = stump.predict(X)
        cells = stump.predict(centres.reshape(-1, 2)).reshape(centres.shape[:2])
        scores, ground = scores + alpha * said, ground + alpha * cells
        steps.append(Step(weights, error, alpha, said != y, scores * y <= 0, cells > 0, ground > 0))
        weights = my_reweight(weights, y, said, alpha)
    return History(X, y, edges, steps)


def frame() -> Figure:
    """Two empty planes of density and sugar, and their key."""
    margins = {"left": 0.07, "right": 0.86, "bottom": 0.14, "top": 0.9, "wspace": 0.22}
    fig, panels = empty_frame(2, size=(style.WIDTH, 3.5), **margins)
    for ax in panels:
        ax.set(xlim=LIMITS[0], ylim=LIMITS[1], xticks=[0.2, 0.4, 0.6, 0.8], yticks=[0, 0.2, 0.4])
        style.finish(ax, xlabel=tr("density"), ylabel=tr("sugar"), grid=None)
        style.pin_labels(ax, below=18, left=24)
    key(panels[1], [tr("bad melon"), tr("good melon"), tr_as("a prediction", "wrong")])
    return fig


def draw(fig: Figure, rounds: int) -> None:
    """This round's stump on the weights that it saw, beside the vote of all the stumps so far."""
    left, right = fig.axes
    X, y, edges, steps = history()
    step = steps[rounds - 1]
    for ax, ground in ((left, step.stump_ground), (right, step.vote_ground)):
        ax.pcolormesh(*edges, ground, cmap=GROUNDS, vmin=0, vmax=1)
    scatter_by_weight(left, X, y, 1000 * step.weights, step.stump_wrong)
    scatter_by_weight(right, X, y, np.full(len(y), 36), step.vote_wrong)
    style.set_title(left, tr("Stump {number}, and its rows' weights", number=rounds))
    style.set_title(right, tr("Vote so far: {wrong} wrong", wrong=step.vote_wrong.sum()))


def caption(rounds: int) -> str:
    step = history().steps[rounds - 1]
    return tr(
        "Stump {number} gets {wrong} of the 17 melons wrong. They hold {error:.3f} of the weight, "
        "so its α is {alpha:.2f}.",
        number=rounds,
        wrong=step.stump_wrong.sum(),
        error=step.error,
        alpha=step.alpha,
    )


WIDGET = Widget(
    draw,
    controls=[Slider("rounds", later("round"), 1, ROUNDS, value=1)],
    caption=caption,
    frame=frame,
)
