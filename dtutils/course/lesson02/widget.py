"""Lesson 2's widget: pick a feature of the watermelons and see its arithmetic."""

from functools import cache
from operator import sub, truediv

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from dtutils.course.authoring import Choice, Toggle, Widget
from dtutils.course.lesson01.arithmetic import operands
from dtutils.course.lesson02.figures import children_of, draw_areas, draw_ranking, frame_areas
from dtutils.course.widgets.frames import empty_frame
from dtutils.datasets import load_watermelon
from dtutils.formulas.impurity import entropy
from dtutils.formulas.splits import gain_ratio, information_gain, weighted_entropy
from dtutils.language import current_language, later, tr
from dtutils.plots import style

FEATURES = ("color", "root", "sound", "texture", "navel", "touch", "id")


@cache
def _melons(language: str) -> tuple[pd.DataFrame, pd.Series]:
    X, y = load_watermelon(language=language)
    return X.assign(id=X.index), y


def _column(feature: str) -> str:
    """What the chosen language's table calls one of the `FEATURES`."""
    X, _ = _melons(current_language())
    return str(X.columns[FEATURES.index(feature)])


@cache
def _scores(ratio: bool) -> pd.Series:
    X, y = _melons("en")
    # Bare arrays, since a column called id draws a warning, and here it is the point.
    score = gain_ratio if ratio else information_gain
    return pd.Series({name: score(X[name].to_numpy(), y) for name in FEATURES})


def frame(ratio: bool) -> Figure:
    """A wide panel for one split, beside the ranking of all the features."""
    margins = {"left": 0.075, "right": 0.99, "bottom": 0.15, "top": 0.89, "wspace": 0.2}
    fig, (left, right) = empty_frame(2, size=(style.WIDTH, 3.3), width_ratios=[2.9, 1], **margins)
    frame_areas(left, _melons(current_language())[1])
    style.finish(left, ylabel=tr("entropy (bits)"), grid=None)
    style.pin_labels(left, below=18, left=26)
    left.xaxis.set_animated(True)  # its label names the feature

    scores, name = _scores(ratio).rename(_column), tr("gain ratio") if ratio else tr("gain")
    draw_ranking(right, scores)
    style.finish(right, title=tr("{feature} wins", feature=scores.idxmax()), xlabel=name, grid=None)
    style.pin_labels(right, below=6)
    return fig


def draw(fig: Figure, feature: str, ratio: bool) -> None:
    """The children of one split, beside that feature's place among all the features."""
    (left, right), (X, y) = fig.axes, _melons(current_language())
    column, gain = _column(feature), _scores(False)[feature]
    draw_areas(left, X[column], y)
    style.set_title(left, tr("{feature} gains {gain:.3f} bits", feature=column, gain=gain))
    left.set_xlabel(tr("the melons, grouped by {feature}", feature=column))
    right.barh(column, _scores(ratio)[feature], height=0.7, color=style.ACCENT)


def caption(feature: str, ratio: bool) -> str:
    X, y = _melons("en")
    children = children_of(X[feature], y)
    sizes, entropies = [len(each.labels) for each in children], [each.entropy for each in children]
    bits = operands(lambda *each: np.dot(each, sizes) / len(y), entropies)
    terms = [f"{size}/{len(y)} × {b}" for size, b in zip(sizes, bits, strict=True)]
    if len(terms) > 3:
        terms = [*terms[:2], "…", terms[-1]]
    after, gain = weighted_entropy(X[feature].to_numpy(), y), _scores(False)[feature]
    difference = " − ".join(operands(sub, [entropy(y), after]))
    lines = [
        tr("Weighted entropy = {terms} ≈ {after:.3f}", terms=" + ".join(terms), after=after),
        tr("Gain = {difference} ≈ {gain:.3f}", difference=difference, gain=gain),
    ]
    if ratio:
        quotient = " / ".join(operands(truediv, [gain, entropy(X[feature])]))
        lines.append(
            tr(
                "Gain ratio = gain / IV = {quotient} ≈ {ratio:.3f}",
                quotient=quotient,
                ratio=_scores(True)[feature],
            )
        )
    return "\n".join(lines)


WIDGET = Widget(
    draw,
    controls=[
        Choice("feature", later("feature"), FEATURES, "texture", slider=True, shown_as=_column),
        Toggle("ratio", later("rank by gain ratio")),
    ],
    caption=caption,
    frame=frame,
    frame_controls=["ratio"],
)
