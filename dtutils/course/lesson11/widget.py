"""Lesson 11's widget: change one person, and see what each feature adds to their score."""

from functools import cache

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.special import expit

from dtutils.course.adult import split_adult
from dtutils.course.authoring import Choice, Slider, Widget
from dtutils.course.widgets.frames import empty_frame
from dtutils.estimators.boosters import GradientBoostingClassifier
from dtutils.inspection.shapley import BASE_VALUE, shap_values
from dtutils.language import tr
from dtutils.plots import style
from dtutils.plots.effects import DOWN, UP

PERSON = 17930  # a validation row
CHANGED = ["age", "hours_per_week", "capital_gain"]
SHOWN = [*CHANGED, "relationship", "marital_status", "education", "occupation"]


@cache
def booster_and_person() -> tuple[GradientBoostingClassifier, pd.DataFrame]:
    """The lesson's booster, and the row that it explains."""
    X_train, X_val, _, y_train, _, _ = split_adult()
    return GradientBoostingClassifier(60, max_depth=3).fit(X_train, y_train), X_val.loc[[PERSON]]


@cache
def shares(age: int, hours: int, gain: int) -> pd.Series:
    """The changed person's Shapley values, and then the base value."""
    booster, person = booster_and_person()
    changed = person.assign(age=age, hours_per_week=hours, capital_gain=gain)
    return shap_values(booster, changed).iloc[0]


def frame() -> Figure:
    """A line for each feature."""
    fig, ax = empty_frame(size=(style.WIDTH, 3.5), left=0.35, right=0.98, bottom=0.14, top=0.9)
    person = booster_and_person()[1].iloc[0]
    names = [name if name in CHANGED else f"{name} = {person[name]}" for name in SHOWN]
    ax.set_yticks(range(len(names) + 1), [*names, tr("all the other features")])
    ax.set(xlim=(-4, 7.5), ylim=(len(names) + 0.6, -0.6))
    ax.axvline(0, color=style.GREY, linewidth=0.9, zorder=0.8)
    style.finish(ax, xlabel=tr("Shapley value: the change in the log-odds of >50K"), grid="x")
    return fig


def draw(fig: Figure, age: int, hours: int, gain: int) -> None:
    """A bar for each feature."""
    (ax,), values = fig.axes, shares(age, hours, gain)
    moves = np.append(values[SHOWN], values.drop([*SHOWN, BASE_VALUE]).sum())
    ax.barh(range(len(moves)), moves, 0.66, color=[UP if move > 0 else DOWN for move in moves])
    for place, move in enumerate(moves):
        style.write(ax, max(move, 0), place, _signed(move), offset=(4, 0), va="center")
    style.set_title(ax, tr("The probability of >50K is {p:.2f}", p=expit(values.sum())))


def caption(age: int, hours: int, gain: int) -> str:
    values = shares(age, hours, gain)
    return tr(
        "Together the bars take the log-odds from the base value, {base}, to {score}.",
        base=_signed(values[BASE_VALUE]),
        score=_signed(values.sum()),
    )


def _signed(value: float) -> str:
    return f"{value:+z.2f}".replace("-", "−")


WIDGET = Widget(
    draw,
    controls=[
        Slider("age", "age", 18, 78, value=53, step=5),
        Slider("hours", "hours_per_week", 10, 80, value=60, step=5),
        Choice("gain", "capital_gain", [0, 3000, 6000, 10000, 20000], 0, slider=True),
    ],
    caption=caption,
    frame=frame,
)
