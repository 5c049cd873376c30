"""Lesson 8's widget: turn the data or add noise columns, and see which model suffers."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure
from sklearn.neural_network import MLPClassifier

from dtutils.course.authoring import Slider, Widget
from dtutils.course.lesson08.data import corner
from dtutils.course.widgets.frames import empty_frame
from dtutils.estimators.trees import DecisionTreeClassifier
from dtutils.language import later, tr
from dtutils.plots import style
from dtutils.tables.arrays import Floats

TRAINING_ROWS, TEST_ROWS = 200, 1000
TICKS = np.linspace(-3, 3, 90)
TITLES = {
    "Tree": later("Tree: accuracy {score:.2f}"),
    "Network": later("Network: accuracy {score:.2f}"),
}


@cache
def contest(angle: int, noise_columns: int) -> dict[str, tuple[float, Floats]]:
    """Each model's test accuracy, and its probabilities over the plane where the noise is 0."""
    X, y = corner(angle, noise_columns, TRAINING_ROWS, seed=0)
    X_test, y_test = corner(angle, noise_columns, TEST_ROWS, seed=1)
    plane = np.zeros((len(TICKS) ** 2, X.shape[1]))
    plane[:, :2] = np.stack(np.meshgrid(TICKS, TICKS), axis=-1).reshape(-1, 2)
    # No epoch improves by `tol`, so training ends after a fixed number, without a warning.
    # One batch holds all the rows, so shuffling them would only cost time.
    network = MLPClassifier(
        (16,), learning_rate_init=0.05, tol=1e9, n_iter_no_change=60, shuffle=False, random_state=0
    )
    models = {"Tree": DecisionTreeClassifier(max_depth=5, engine="readable"), "Network": network}
    return {
        name: (model.fit(X, y).score(X_test, y_test), model.predict_proba(plane)[:, 1])
        for name, model in models.items()
    }


def frame() -> Figure:
    """The plane of the two columns that matter, once for each model."""
    fig, panels = empty_frame(
        2, size=(7, 3.5), left=0.08, right=0.86, bottom=0.14, top=0.9, wspace=0.25
    )
    for ax in panels:
        ax.set(xlim=(-3, 3), ylim=(-3, 3), xticks=[-2, 0, 2], yticks=[-2, 0, 2])
        style.finish(ax, xlabel=tr("column 1"), ylabel=tr("column 2"), grid=None)
        style.pin_labels(ax, below=18, left=23)
    style.class_legend(panels[1], [tr("class 0"), tr("class 1")])
    return fig


def draw(fig: Figure, angle: int, noise_columns: int) -> None:
    """What a tree and a network learn from the same points."""
    X, y = corner(angle, noise_columns, TRAINING_ROWS, seed=0)
    tints = [style.tint(style.class_color(k)) for k in (0, 1)]
    for ax, (name, (score, p)) in zip(fig.axes, contest(angle, noise_columns).items(), strict=True):
        ax.contourf(TICKS, TICKS, p.reshape(len(TICKS), -1), [-1, 0.5, 2], colors=tints)
        for k in (0, 1):
            ax.plot(*X[y == k, :2].T, style.class_marker(k), color=style.class_color(k), ms=3)
        style.set_title(ax, tr(TITLES[name], score=score))


def caption(angle: int, noise_columns: int) -> str:
    return tr(
        "Turned by {angle}°, with {noise_columns} noise columns. "
        "The accuracy is measured on {n:,} new rows.\n"
        "The points are the training rows. The shading is the prediction where all noise is 0.",
        angle=angle,
        noise_columns=noise_columns,
        n=TEST_ROWS,
    )


WIDGET = Widget(
    draw,
    controls=[
        Slider("angle", later("turn (degrees)"), 0, 90, value=0, step=5),
        Slider("noise_columns", later("noise columns"), 0, 30, value=0, step=5),
    ],
    caption=caption,
    frame=frame,
)
