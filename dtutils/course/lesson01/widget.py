"""Lesson 1's widget: set the class counts of a node and watch its impurity."""

import numpy as np
from matplotlib.figure import Figure

from dtutils.course.authoring import Slider, Widget
from dtutils.course.lesson01.arithmetic import operands
from dtutils.course.widgets.frames import empty_frame
from dtutils.formulas.impurity import entropy, gini
from dtutils.language import later, tr
from dtutils.plots import style

CLASSES = (later("cats"), later("dogs"), later("foxes"))
MOST = 20


def _measures() -> list[str]:
    return [tr("Gini"), tr("entropy (bits)")]


def frame() -> Figure:
    """A line for each class, beside the most impurity that three classes can have."""
    fig, (left, right) = empty_frame(
        2, size=(style.WIDTH, 2.3), left=0.07, right=0.98, bottom=0.22, top=0.84, wspace=0.35
    )
    left.set(xlim=(0, MOST + 1), ylim=(2.6, -0.6), xticks=range(0, MOST + 1, 5))
    left.set_yticks(range(len(CLASSES)), [tr(name) for name in CLASSES])
    style.finish(left, xlabel=tr("rows"), grid=None)

    right.barh(_measures(), [gini(CLASSES), entropy(CLASSES)], color=style.FAINT, height=0.6)
    right.set_xticks([0, 0.5, 1, 1.5])
    style.finish(right, xlabel=tr("impurity (grey: the limit)"), grid=None)
    return fig


def draw(fig: Figure, cats: int, dogs: int, foxes: int) -> None:
    """The node's rows as markers, beside its entropy and Gini impurity."""
    (left, right), counts = fig.axes, [cats, dogs, foxes]
    for k, count in enumerate(counts):
        marker, color = style.class_marker(k), style.class_color(k)
        left.plot(np.arange(count) + 1, np.full(count, k), marker, color=color, markersize=8)
    style.set_title(left, tr("Rows in the node: {n}", n=sum(counts)))

    labels = np.repeat(CLASSES, counts)
    title = tr("No rows, so no impurity")
    if len(labels):
        right.barh(_measures(), [gini(labels), entropy(labels)], color=style.ACCENT, height=0.6)
        title = tr(
            "Entropy {bits:.3f} bits, Gini {gini:.3f}", bits=entropy(labels), gini=gini(labels)
        )
    style.set_title(right, title)


def caption(cats: int, dogs: int, foxes: int) -> str:
    labels = np.repeat(CLASSES, [cats, dogs, foxes])
    total, counts = len(labels), [count for count in (cats, dogs, foxes) if count]
    if total == 0:
        return tr("Add a row to the node.")
    exact = [np.log2(total / count) for count in counts]
    bits = operands(lambda *each: np.dot(each, counts) / total, exact)
    surprises = " + ".join(f"{count}/{total} × {b}" for count, b in zip(counts, bits, strict=True))
    squares = " − ".join(f"({count}/{total})²" for count in counts)
    return tr(
        "Entropy, share × surprise for each class: {surprises} ≈ {bits:.3f}\n"
        "Gini: 1 − {squares} ≈ {gini:.3f}",
        surprises=surprises,
        bits=entropy(labels),
        squares=squares,
        gini=gini(labels),
    )


WIDGET = Widget(
    draw,
    controls=[
        Slider("cats", "cats", 0, MOST, value=6),
        Slider("dogs", "dogs", 0, MOST, value=2),
        Slider("foxes", "foxes", 0, MOST, value=0),
    ],
    caption=caption,
    frame=frame,
)
