"""Lesson 7's widget: boost a noisy wave round by round."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure

from dtutils.course.authoring import Choice, Slider, Widget
from dtutils.course.widgets.frames import empty_frame
from dtutils.estimators.boosters import GradientBoostingRegressor
from dtutils.language import later, tr
from dtutils.plots import style
from dtutils.tables.arrays import Floats

ROUNDS, NOISE = 50, 0.4
GRID = np.linspace(0, 6, 300)


def wave(n_rows: int, seed: int) -> tuple[Floats, Floats]:
    """One column, and its sine plus noise."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 6, n_rows)
    return x[:, None], np.sin(x) + NOISE * rng.normal(size=n_rows)


TRAINING, VALIDATION = wave(40, seed=0), wave(400, seed=1)


@cache
def history(learning_rate: float, reg_lambda: float) -> tuple[Floats, Floats, Floats]:
    """After each round: the prediction along `GRID`, the training and the validation RMSE."""
    model = GradientBoostingRegressor(
        ROUNDS, learning_rate=learning_rate, max_depth=2, reg_lambda=reg_lambda
    ).fit(*TRAINING)
    # One pass through the trees serves all three sets of rows.
    stages = np.array(
        list(model.staged_predict(np.vstack([GRID[:, None], TRAINING[0], VALIDATION[0]])))
    )
    curves, fitted, predicted = np.split(stages, [len(GRID), -len(VALIDATION[1])], axis=1)
    training = np.sqrt(np.mean((fitted - TRAINING[1]) ** 2, axis=1))
    return curves, training, np.sqrt(np.mean((predicted - VALIDATION[1]) ** 2, axis=1))


def frame() -> Figure:
    """The training rows and their wave, beside a scale of errors. Empty lines fill the keys."""
    fig, (left, right) = empty_frame(
        2, size=(style.WIDTH, 3.3), left=0.07, right=0.98, bottom=0.15, top=0.89, wspace=0.22
    )
    left.plot(*TRAINING, "o", color=style.GREY, ms=4)
    left.plot(GRID, np.sin(GRID), "--", color=style.MUTED, lw=1, label=tr("true wave"))
    left.plot([], [], color=style.INK, label=tr("booster"))
    left.set(ylim=(-2.2, 2.2), yticks=[-2, 0, 2], xticks=[0, 2, 4, 6])
    style.legend(left, loc="upper right")
    style.finish(left, xlabel="x", ylabel="y")
    style.pin_labels(left, below=18, left=24)

    right.plot([], [], "--", color=style.TRAIN, label=tr("training"))
    right.plot([], [], color=style.VALIDATION, label=tr("validation"))
    right.set(xlim=(-1.45, ROUNDS + 2.45), ylim=(0, 1), xticks=[1, 25, 50], yticks=[0, 0.5, 1])
    style.legend(right, loc="upper right")
    style.finish(right, xlabel=tr("round"), ylabel="RMSE")
    style.pin_labels(right, below=18, left=26)
    return fig


def draw(fig: Figure, rounds: int, learning_rate: float, reg_lambda: float) -> None:
    """The booster after so many rounds, beside its errors in every round."""
    left, right = fig.axes
    curves, training, validation = history(learning_rate, reg_lambda)
    left.plot(GRID, curves[rounds - 1], color=style.INK)
    style.set_title(left, tr("The fit after round {n}", n=rounds))

    numbers = np.arange(1, ROUNDS + 1)
    right.plot(numbers, training, "--", color=style.TRAIN)
    right.plot(numbers, validation, color=style.VALIDATION)
    for errors, color in ((training, style.TRAIN), (validation, style.VALIDATION)):
        right.plot(rounds, errors[rounds - 1], "o", color=color, clip_on=False)
    style.set_title(right, tr("Validation is best at round {n}", n=validation.argmin() + 1))


def caption(rounds: int, learning_rate: float, reg_lambda: float) -> str:
    _, training, validation = history(learning_rate, reg_lambda)
    return tr(
        "RMSE after round {n}: training {training:.2f}, validation {validation:.2f}. "
        "The noise alone gives new rows an RMSE of about {noise}.",
        n=rounds,
        training=training[rounds - 1],
        validation=validation[rounds - 1],
        noise=NOISE,
    )


WIDGET = Widget(
    draw,
    controls=[
        Slider("rounds", later("round"), 1, ROUNDS, value=3),
        Choice("learning_rate", later("learning rate"), [0.03, 0.1, 0.3, 1.0], 0.3, slider=True),
        Choice("reg_lambda", "λ", [0, 1, 10, 100], 1, slider=True),
    ],
    caption=caption,
    frame=frame,
)
