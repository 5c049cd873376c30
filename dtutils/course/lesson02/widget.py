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
from dtutils.plots import style

FEATURES = ("color", "root", "sound", "texture", "navel", "touch", "id")


@cache
def _melons() -> tuple[pd.DataFrame, pd.Series]:
    X, y = load_watermelon()
    return X.assign(id=X.index), y


@cache
def _scores(ratio: bool) -> pd.Series:
    X, y = _melons()
    # Bare arrays, since a column called id draws a warning, and here it is the point.
    score = gain_ratio if ratio else information_gain
    return pd.Series({name: score(X[name].to_numpy(), y) for name in FEATURES})


def frame(ratio: bool) -> Figure:
    """A wide panel for one split, beside the ranking of all the features."""
    margins = {"left": 0.075, "right": 0.99, "bottom": 0.15, "top": 0.89, "wspace": 0.2}
    fig, (left, right) = empty_frame(2, size=(style.WIDTH, 3.3), width_ratios=[2.9, 1], **margins)
    frame_areas(left, _melons()[1])
    style.finish(left, ylabel="entropy (bits)", grid=None)
    style.pin_labels(left, below=18, left=26)
    left.xaxis.set_animated(True)  # its label names the feature

    scores, name = _scores(ratio), "gain ratio" if ratio else "gain"
    draw_ranking(right, scores)
    style.finish(right, title=f"{scores.idxmax()} wins", xlabel=name, grid=None)
    style.pin_labels(right, below=6)
    return fig


def draw(fig: Figure, feature: str, ratio: bool) -> None:
    """The children of one split, beside that feature's place among all the features."""
    (left, right), (X, y) = fig.axes, _melons()
    draw_areas(left, X[feature], y)
    style.set_title(left, f"{feature} gains {_scores(False)[feature]:.3f} bits")
    left.set_xlabel(f"the melons, grouped by {feature}")
    right.barh(feature, _scores(ratio)[feature], height=0.7, color=style.ACCENT)


def caption(feature: str, ratio: bool) -> str:
    X, y = _melons()
    children = children_of(X[feature], y)
    sizes, entropies = [len(each.labels) for each in children], [each.entropy for each in children]
    bits = operands(lambda *each: np.dot(each, sizes) / len(y), entropies)
    terms = [f"{size}/{len(y)} × {b}" for size, b in zip(sizes, bits, strict=True)]
    if len(terms) > 3:
        terms = [*terms[:2], "…", terms[-1]]
    after, gain = weighted_entropy(X[feature].to_numpy(), y), _scores(False)[feature]
    lines = [
        f"Weighted entropy = {' + '.join(terms)} ≈ {after:.3f}",
        f"Gain = {' − '.join(operands(sub, [entropy(y), after]))} ≈ {gain:.3f}",
    ]
    if ratio:
        quotient = " / ".join(operands(truediv, [gain, entropy(X[feature])]))
        lines.append(f"Gain ratio = gain / IV = {quotient} ≈ {_scores(True)[feature]:.3f}")
    return "\n".join(lines)


WIDGET = Widget(
    draw,
    controls=[
        Choice("feature", "feature", FEATURES, "texture", slider=True),
        Toggle("ratio", "rank by gain ratio"),
    ],
    caption=caption,
    frame=frame,
    frame_controls=["ratio"],
)
