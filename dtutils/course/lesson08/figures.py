"""The figures of lesson 8."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from dtutils.course.lesson08.networks import Layers
from dtutils.language import tr, tr_as
from dtutils.plots import style
from dtutils.plots.fonts import text_properties
from dtutils.tables.arrays import Floats, Ints


def scores(
    table: pd.DataFrame, *, title: str, xlabel: str | None = None, run: str | None = None
) -> None:
    """One line for each column of `table`: a dot for each run, and a bar at their mean."""
    ax = style.axes(size=(style.SIZE[0], 1.2 + 0.45 * table.shape[1]))
    xlabel = tr("test accuracy") if xlabel is None else xlabel
    run, mean = tr("one run") if run is None else run, tr("mean")
    # Each run keeps its own height within a line, so that equal scores stay visible.
    offsets = np.linspace(-0.15, 0.15, len(table))
    for line, (_, runs) in enumerate(table.items()):
        first = line == 0
        ax.plot(runs, line + offsets, "o", ms=5, color=style.MUTED, label=run * first)
        ax.plot(runs.mean(), line, "|", ms=22, mew=2.5, color=style.ACCENT, label=mean * first)
    ax.set_yticks(range(table.shape[1]), table.columns)
    ax.set_ylim(table.shape[1] - 0.5, -0.5)
    style.legend(ax, outside=True, markerscale=0.7, labelspacing=1)
    style.finish(ax, title=title, xlabel=xlabel, grid="x")


def learning_curves(curves: Mapping[str, pd.DataFrame], *, title: str) -> None:
    """Accuracy as labels grow. Each table has a column for each size, and a row for each draw."""
    ax = style.axes(size=(style.WIDTH, 3.9))
    colors = [style.ACCENT, style.INK, style.BLUE, style.GREEN, style.GREY]
    # Side by side, so that one model's spread does not hide another's.
    shifts = np.geomspace(0.94, 1.06, len(curves))
    for k, (name, table) in enumerate(curves.items()):
        sizes, color = table.columns.to_numpy(float), colors[k % len(colors)]
        ax.vlines(sizes * shifts[k], table.min(), table.max(), color=color, lw=1)
        marker = style.class_marker(k)
        ax.plot(sizes * shifts[k], table.mean(), marker=marker, ms=5, color=color, label=name)
    ax.set_xscale("log")
    ax.set_xticks(sizes, [f"{size:.0f}" for size in sizes])
    ax.minorticks_off()
    ax.set_ylim(top=1)
    style.legend(ax, loc="lower right")
    style.finish(
        ax, title=title, xlabel=tr("labelled messages"), ylabel=tr("accuracy on the others")
    )


def digits(centred: Floats, shifted: Floats, labels: Ints, digit: int = 3) -> None:
    """Eight pictures of one digit, centred and shifted."""
    title = tr("Once the digits move, a pixel no longer has a fixed meaning")
    _, panels = style.figure(2, 8, size=(style.WIDTH, 2.5), title=title)
    for line, pictures, name in zip(
        panels, (centred, shifted), (tr("centred"), tr("shifted")), strict=True
    ):
        side = round(pictures.shape[1] ** 0.5)
        for ax, picture in zip(line, pictures[labels == digit], strict=False):
            ax.pcolormesh(picture.reshape(side, side)[::-1], cmap="Greys", vmin=0, vmax=1)
            ax.set(xticks=[], yticks=[], aspect="equal")
            ax.spines[:].set_visible(True)
        line[0].set_ylabel(name, **text_properties(name))


def xor_network(layers: Layers) -> None:
    """A network of two inputs, two hidden units and one output, with its weights and biases."""
    ax = style.axes(size=(style.SIZE[0], 2.9))
    heights, names = [(1, 0), (1, 0), (0.5,)], [("x₁", "x₂"), ("h₁", "h₂"), (tr_as("unit", "out"),)]
    for column, (weights, biases) in enumerate(layers.values()):
        for (source, unit), weight in np.ndenumerate(weights):
            start, end = heights[column][source], heights[column + 1][unit]
            arrow = {"arrowstyle": "-|>", "color": style.MUTED, "shrinkA": 19, "shrinkB": 19}
            ax.annotate("", (column + 1, end), (column, start), arrowprops=arrow)
            # A third of the way along, so that crossing arrows keep their labels apart.
            place, label = (column + 0.3, start + 0.3 * (end - start)), _signed(f"× {weight}")
            box = {"facecolor": "white", "edgecolor": "none", "pad": 2}
            style.write(ax, *place, label, ha="center", va="center", bbox=box)
        for height, bias in zip(heights[column + 1], biases, strict=True):
            label = _signed(tr("bias {bias}", bias=bias))
            style.write(ax, column + 1, height, label, ha="center", offset=(0, -30))
    for column, layer in enumerate([tr("inputs"), tr("hidden layer"), tr("output layer")]):
        color = style.tint(style.ACCENT) if column else style.FAINT
        style.write(ax, column, 1.4, layer, ha="center", color=style.MUTED)
        for height, name in zip(heights[column], names[column], strict=True):
            ax.plot(column, height, "o", ms=34, color=color, mec=style.GREY)
            style.write(ax, column, height, name, ha="center", va="center", fontsize=11)
    ax.set(xlim=(-0.3, 2.3), ylim=(-0.45, 1.6))
    ax.set_axis_off()
    style.finish(ax, title=tr("Each arrow is a weight, and each unit has a bias"), grid=None)


def _signed(text: str) -> str:
    return text.replace("-", "−")


def _flow(steps: dict[str, tuple[float, float]], arrows: list[tuple[str, str]], title: str) -> None:
    """Boxes at the given places, joined by arrows. Those with arrows in and out are models."""
    ax = style.axes(size=(style.WIDTH, 2.1))
    learnt = {start for start, _ in arrows} & {end for _, end in arrows}
    boxes = {}
    for name, (x, y) in steps.items():
        color = style.tint(style.ACCENT) if name in learnt else style.FAINT
        box = {"boxstyle": "round,pad=0.6", "facecolor": color, "edgecolor": style.GREY}
        boxes[name] = style.write(ax, x, y, name, ha="center", va="center", bbox=box)
    for start, end in arrows:
        ends = {"patchA": boxes[start].get_bbox_patch(), "patchB": boxes[end].get_bbox_patch()}
        arrow = {"arrowstyle": "-|>", "color": style.MUTED, **ends}
        ax.annotate("", steps[end], steps[start], arrowprops=arrow)
    ax.set(xlim=(-0.5, 3.4), ylim=(-0.5, 1.5))
    ax.set_axis_off()
    style.finish(ax, title=title, grid=None)


def parcel_network() -> None:
    """The two parts of the network that prices parcels."""
    picture, table = tr("picture\n64 pixels"), tr("table\nweight, express")
    reader, pricer, price = tr("reader\n2 layers"), tr("pricer\n2 layers"), tr("price")
    places = {picture: (0, 1.0), table: (0, 0.0), reader: (1, 1.0), pricer: (2, 0.5)}
    arrows = [(picture, reader), (reader, pricer), (table, pricer), (pricer, price)]
    _flow(places | {price: (3, 0.5)}, arrows, tr("Each kind of data enters where it is needed"))
