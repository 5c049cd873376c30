"""Lesson 10's widget: move the threshold, and see the errors and what they cost."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from dtutils.course.adult import split_adult
from dtutils.course.authoring import Choice, Slider, Widget
from dtutils.course.lesson10.data import make_rare
from dtutils.course.widgets.frames import empty_frame
from dtutils.estimators.boosters import GradientBoostingClassifier
from dtutils.language import later, tr, tr_as
from dtutils.plots import style
from dtutils.tables.arrays import Floats, Ints

THRESHOLD = Slider("threshold", later("threshold"), 0.01, 0.99, value=0.5, step=0.01)


@cache
def scored_rows() -> tuple[Ints, Floats]:
    """The validation rows' labels, and the probabilities that the lesson's booster gives them."""
    X_train, X_val, _, y_train, y_val, _ = split_adult()
    booster = GradientBoostingClassifier(40, max_depth=3).fit(*make_rare(X_train, y_train))
    X, y = make_rare(X_val, y_val)
    return y.to_numpy(), booster.predict_proba(X)[:, 1]


@cache
def counts(threshold: float) -> tuple[int, int, int, int]:
    """True positives, false negatives, false positives and true negatives."""
    y, scores = scored_rows()
    tn, fp, fn, tp = np.bincount(2 * y + (scores >= threshold), minlength=4).tolist()
    return tp, fn, fp, tn


def cost(threshold: float, miss: int) -> int:
    _, fn, fp, _ = counts(threshold)
    return miss * fn + fp


def frame(miss: int) -> Figure:
    """An empty confusion matrix, beside the cost of every threshold."""
    margins = {"left": 0.08, "right": 0.98, "bottom": 0.14, "top": 0.9, "wspace": 0.3}
    fig, (left, right) = empty_frame(2, size=(style.WIDTH, 3.5), width_ratios=[1, 1.25], **margins)
    names = [[tr("found (TP)"), tr("missed (FN)")], [tr("false alarms (FP)"), tr("passed (TN)")]]
    for row, column in np.ndindex(2, 2):
        color = style.FAINT if row == column else style.tint(style.ACCENT)
        left.add_patch(Rectangle((column - 0.48, row - 0.48), 0.96, 0.96, color=color))
        style.write(left, column, row + 0.25, names[row][column], ha="center")
    left.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5))
    left.set_xticks([0, 1], [tr("flagged"), tr("not flagged")])
    left.set_yticks([0, 1], [tr("positive"), tr("negative")], rotation=90, va="center")
    style.finish(left, xlabel=tr("the decision"), ylabel=tr_as("a class", "the truth"), grid=None)

    costs = [cost(threshold, miss) for threshold in THRESHOLD.stops]
    right.plot(THRESHOLD.stops, costs, color=style.MUTED)
    formula = tr("the formula's threshold: {threshold:g}", threshold=1 / (1 + miss))
    right.axvline(1 / (1 + miss), color=style.INK, ls=":", label=formula)
    right.set(xlim=(0, 1), ylim=(0, 1.2 * max(costs)))
    style.legend(right, loc="upper right")
    style.finish(right, xlabel=tr("threshold"), ylabel=tr("total cost"))
    return fig


def draw(fig: Figure, threshold: float, miss: int) -> None:
    """The four counts, and this threshold's place on the curve."""
    left, right = fig.axes
    tp, fn, fp, tn = counts(threshold)
    for (row, column), count in np.ndenumerate([[tp, fn], [fp, tn]]):
        style.write(left, column, row, f"{count:,}", ha="center", fontsize=16)
    style.set_title(left, tr("Finds {found} of {all} positives", found=tp, all=tp + fn))
    total = cost(threshold, miss)
    right.plot(threshold, total, "o", color=style.ACCENT, ms=8)
    style.set_title(right, tr("Threshold {t:.2f} costs {cost:,}", t=threshold, cost=total))


def caption(threshold: float, miss: int) -> str:
    tp, fn, fp, tn = counts(threshold)
    return tr(
        "Cost: {miss} × {fn:,} + {fp:,} = {cost:,}. "
        "Precision {precision:.2f}, recall {recall:.2f}, accuracy {accuracy:.3f}.",
        miss=miss,
        fn=fn,
        fp=fp,
        cost=cost(threshold, miss),
        precision=tp / max(tp + fp, 1),
        recall=tp / (tp + fn),
        accuracy=(tp + tn) / (tp + fn + fp + tn),
    )


WIDGET = Widget(
    draw,
    controls=[THRESHOLD, Choice("miss", later("cost of a miss"), [1, 4, 9, 19], 9, slider=True)],
    caption=caption,
    frame=frame,
    frame_controls=["miss"],
)
