"""Lesson 3's widget: grow the watermelon tree one node at a time."""

from functools import cache
from itertools import pairwise
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from dtutils.course.authoring import Slider, Widget
from dtutils.course.widgets.frames import empty_frame
from dtutils.datasets import load_watermelon
from dtutils.estimators.trees import DecisionTreeClassifier
from dtutils.language import current_language, later, listed, tr
from dtutils.plots import style
from dtutils.plots.fonts import LATIN
from dtutils.tree.structure import Node

Path = tuple[str, ...]  # the conditions that lead from the root to a node

LEVEL, TITLE = 0.69, 0.33  # heights in inches
ABOVE, BELOW = 0.1, 0.6  # room above the root and below the top of the lowest box, in levels
WHY = {  # by a node's reason to stop
    None: later("No rule stops this node, and {feature} has the highest gain."),
    "pure": later('Only one class is left, so it is a leaf that says "{label}".'),
    "at max_depth": later(
        'Its depth has reached max_depth = {max_depth}, so it is a leaf that says "{label}".'
    ),
    "gain too small": later(
        'No question gains more than min_gain = {min_gain:g}, so it is a leaf that says "{label}".'
    ),
    "too few rows": later(
        "It has fewer rows than min_samples_split = {min_samples_split}, "
        'so it is a leaf that says "{label}".'
    ),
    "empty branch": later(
        'It has no melons, so it is a leaf that says "{label}", its parent\'s majority.'
    ),
}


_melons = cache(load_watermelon)


def visits(
    max_depth: int | None = None, min_gain: float | None = None, min_samples_split: int = 2
) -> dict[Path, Node]:
    """The tree's nodes, in the order in which the recursion reaches them."""
    return _visits(current_language(), max_depth, min_gain, min_samples_split)


@cache
def _visits(
    language: str, max_depth: int | None, min_gain: float | None, min_samples_split: int
) -> dict[Path, Node]:
    model = DecisionTreeClassifier(
        branching="multiway",
        max_depth=max_depth,
        min_gain=min_gain,
        min_samples_split=min_samples_split,
    ).fit(*_melons(language=language))
    nodes: dict[Path, Node] = {}
    path: Path = ()
    for node in model.tree_.walk():
        path = (*path[: node.depth - 1], str(node.condition)) if node.depth else ()
        nodes[path] = node
    return nodes


@cache
def _places(language: str) -> dict[Path, float]:
    """Where each node of the full tree stands, so that nothing moves as the tree grows."""
    nodes = _visits(language, None, None, 2)
    leaves = [path for path, node in nodes.items() if node.is_leaf]
    places = {leaves[0]: 0.0}
    for before, path in pairwise(leaves):  # leaves on different levels can stand closer
        places[path] = places[before] + (1.0 if len(path) == len(before) else 0.5)
    for path, node in reversed(nodes.items()):
        if below := [places[(*path, str(child.condition))] for child in node.children]:
            places[path] = (below[0] + below[-1]) / 2
    return places


def _counts(node: Node) -> tuple[int, int]:
    """The node's bad melons and its good ones."""
    good = round(node.n_rows * node.tree.value[node.id, 1])
    return node.n_rows - good, good


def _draw_node(ax: Axes, path: Path, node: Node, *, visited: bool, current: bool) -> None:
    """The node's box, under the answer that leads to it and over the fork to its children."""
    places = _places(current_language())
    x, y = places[path], node.depth
    text: dict[str, Any] = {"ha": "center"}
    if current_language() == "en":  # one font is quicker to draw than a list of fallbacks
        text["fontfamily"] = LATIN
    if node.condition is not None:
        ax.plot([x, x], [y - 0.38, y], color=style.GREY, lw=1.1)
        paper = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
        style.write(ax, x, y - 0.22, node.condition.answer, va="center", bbox=paper, **text)
    if visited and node.children:
        below = [places[(*path, str(child.condition))] for child in node.children]
        fork = y + 0.62
        ax.plot([x, x, below[0], below[-1]], [y + 0.4, fork, fork, fork], color=style.GREY, lw=1.1)

    mix = "{} + {}".format(*_counts(node))
    look: dict[str, Any] = {"facecolor": "white", "edgecolor": style.MUTED}
    if not visited:
        lines = [mix, tr("waiting")]
        look |= {"edgecolor": style.GREY, "linestyle": "--"}
    elif node.is_leaf:
        lines = [f"{node.prediction}  {mix}", tr(str(node.stop_reason))]
        color = style.class_color(node.prediction in ("yes", "是"))
        look = {"facecolor": style.tint(color), "edgecolor": color}
    else:
        lines = [f"{node.feature}?  {mix}", tr("gain {gain:.3f}", gain=node.gain)]
    if current:
        look |= {"edgecolor": style.ACCENT, "linewidth": 2.2}
    box, ink = {"boxstyle": "round,pad=0.3", **look}, style.INK if visited else style.MUTED
    style.write(ax, x, y, "\n".join(lines), va="top", color=ink, bbox=box, **text)


def _rub_out(ax: Axes, left: float, right: float, top: float, bottom: float) -> None:
    ax.add_artist(Rectangle((left, top), right - left, bottom - top, color="white", linewidth=0))


def _height(depth: int) -> float:
    """The inches that a tree of this depth needs."""
    return TITLE + LEVEL * (ABOVE + depth + BELOW)


def blank_paper() -> Figure:
    """Room for the full tree."""
    depth = max(map(len, visits()))
    height = _height(depth)
    fig, ax = empty_frame(
        size=(style.WIDTH, height), left=0.01, right=0.99, bottom=0, top=1 - TITLE / height
    )
    ax.set_axis_off()
    style.write(
        ax, -0.5, 0, tr("9 + 8 means 9 bad melons and 8 good ones."), va="top", color=style.MUTED
    )
    ax.set(
        xlim=(-0.6, max(_places(current_language()).values()) + 0.6), ylim=(depth + BELOW, -ABOVE)
    )
    return fig


def frame() -> Figure:
    """The full tree. Text is slow to draw, so a step rubs out what it lacks, and writes little."""
    fig = blank_paper()
    for path, node in visits().items():
        _draw_node(fig.axes[0], path, node, visited=True, current=False)
    return fig


def draw(fig: Figure, step: int, max_depth: int, min_gain: float, min_samples_split: int) -> float:
    """The tree after `step` nodes have been visited, with the children that still wait.

    Returns its height: the picture grows with the tree, so that the caption stays just under it.
    """
    (ax,) = fig.axes
    nodes, places = visits(max_depth, min_gain, min_samples_split), _places(current_language())
    done = list(nodes)[:step]
    shown = {path: node for path, node in nodes.items() if not path or path[:-1] in done}
    last = nodes[done[-1]]
    if len(done) == len(nodes):
        title = tr("Step {step} of {n}: stop ({reason}). The tree is finished")
    elif last.is_leaf:
        title = tr("Step {step} of {n}: stop ({reason})")
    else:
        title = tr("Step {step} of {n}: split on {feature}")
    reason = tr(str(last.stop_reason))
    title = title.format(step=len(done), n=len(nodes), reason=reason, feature=last.feature)
    style.set_title(ax, title)

    for path, full_grown in visits().items():
        x, y, visited, current = places[path], len(path), path in done, path == done[-1]
        if path not in shown:
            parent = places[path[:-1]]
            _rub_out(ax, min(x, parent) - 0.5, max(x, parent) + 0.5, y - 0.42, y + 0.6)
        elif current or not visited or shown[path].stop_reason != full_grown.stop_reason:
            _rub_out(ax, x - 0.5, x + 0.5, max(y - 0.34, -ABOVE), y + 0.6)
            _draw_node(ax, path, shown[path], visited=visited, current=current)
    return _height(max(map(len, shown)))


def caption(step: int, max_depth: int, min_gain: float, min_samples_split: int) -> str:
    nodes = visits(max_depth, min_gain, min_samples_split)
    path, node = list(nodes.items())[:step][-1]
    (bad, good), label = _counts(node), node.prediction
    if path:
        where = tr("At {path}: {bad} bad, {good} good.", path=listed(path), bad=bad, good=good)
    else:
        where = tr("At the root: {bad} bad, {good} good.", bad=bad, good=good)
    limits = {"max_depth": max_depth, "min_gain": min_gain, "min_samples_split": min_samples_split}
    why = tr(WHY[node.stop_reason], feature=node.feature, label=label, **limits)
    return f"{where}\n{why}"


def _steps(max_depth: int, min_gain: float, min_samples_split: int) -> tuple[int, int]:
    return 1, len(visits(max_depth, min_gain, min_samples_split))


WIDGET = Widget(
    draw,
    controls=[
        Slider("step", later("step"), 1, 14, value=1, follows=_steps),
        Slider("max_depth", "max_depth", 0, 4, value=4),
        Slider("min_gain", "min_gain", 0.0, 0.5, value=0.0, step=0.05),
        Slider("min_samples_split", "min_samples_split", 2, 18, value=2),
    ],
    caption=caption,
    frame=frame,
)
