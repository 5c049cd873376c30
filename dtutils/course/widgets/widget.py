"""A lesson's widget: controls declared as data, around a plain function that draws."""

from __future__ import annotations

import html
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import product
from typing import TYPE_CHECKING, Any

from dtutils.course.lessons import lesson_module

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Paint = Callable[..., bytes]  # from the controls' settings to a PNG file


@dataclass(frozen=True)
class Slider:
    """A number between two ends; a whole number if `low`, `high` and `step` are."""

    name: str
    label: str
    low: float
    high: float
    value: float
    step: float = 1

    @property
    def extremes(self) -> Sequence[Any]:
        return self.low, self.high

    @property
    def stops(self) -> Sequence[Any]:
        steps = round((self.high - self.low) / self.step)
        return [round(self.low + k * self.step, 10) for k in range(steps + 1)]

    def build(self, ipywidgets: Any) -> Any:
        numbers = {"min": self.low, "max": self.high, "step": self.step, "value": self.value}
        if all(isinstance(number, int) for number in numbers.values()):
            return ipywidgets.IntSlider(**numbers)
        decimals = len(f"{self.step:g}".partition(".")[2])
        return ipywidgets.FloatSlider(**numbers, readout_format=f".{decimals}f")


@dataclass(frozen=True)
class Choice:
    """One of several values: a menu, or with `slider=True` a slider that stops at each."""

    name: str
    label: str
    options: Sequence[Any]
    value: Any
    slider: bool = False

    @property
    def extremes(self) -> Sequence[Any]:
        return (self.options[0], self.options[-1]) if self.slider else self.options

    @property
    def stops(self) -> Sequence[Any]:
        return self.options

    def build(self, ipywidgets: Any) -> Any:
        kind = ipywidgets.SelectionSlider if self.slider else ipywidgets.Dropdown
        return kind(options=[(str(option), option) for option in self.options], value=self.value)


@dataclass(frozen=True)
class Toggle:
    """On or off."""

    name: str
    label: str
    value: bool = False

    @property
    def extremes(self) -> Sequence[Any]:
        return False, True

    @property
    def stops(self) -> Sequence[Any]:
        return False, True

    def build(self, ipywidgets: Any) -> Any:
        return ipywidgets.Checkbox(value=self.value, indent=False)


@dataclass(frozen=True, repr=False)
class Picture:
    """One state of a widget, which a saved notebook keeps."""

    png: bytes
    caption: str

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display({"image/png": self.png, "text/plain": "<Picture>"}, raw=True)
        if self.caption:
            display({"text/html": _as_html(self.caption), "text/plain": self.caption}, raw=True)

    def __repr__(self) -> str:
        return f"<Picture: {self.caption}>" if self.caption else "<Picture>"


@dataclass(frozen=True)
class Widget:
    """Controls, a function that draws their settings, and one for the plain text under it.

    `frame()` returns a Figure of what stays still, and `draw(fig, **controls)` adds the rest, by
    the rules of `frames.Painter`. If a control with few settings changes the frame, name it in
    `frame_controls`, and `frame` is given its value. Without a frame, `draw(**controls)` returns
    a whole new Figure, which is slower. `caption(**controls)` returns the text.
    """

    draw: Callable[..., Any]
    controls: Sequence[Slider | Choice | Toggle]
    caption: Callable[..., str] | None = None
    frame: Callable[..., Figure] | None = None
    frame_controls: Sequence[str] = ()

    @property
    def defaults(self) -> dict[str, Any]:
        return {control.name: control.value for control in self.controls}

    def picture(self, **controls: Any) -> Picture:
        if unknown := sorted(set(controls) - set(self.defaults)):
            raise ValueError(f"No control is called {unknown[0]!r}. Use {list(self.defaults)}.")
        return self._picture(self._painter, **self.defaults | controls)

    def _picture(self, painter_for: Callable[..., Paint], /, **values: Any) -> Picture:
        paint = painter_for(*(values[name] for name in self.frame_controls))
        return Picture(paint(**values), self.caption(**values) if self.caption else "")

    def _painter(self, *frame_values: Any) -> Paint:
        from dtutils.course.widgets.frames import Painter

        if self.frame is None:
            return self._paint_whole
        return Painter(self.frame(*frame_values), self.draw).png

    def _paint_whole(self, /, **values: Any) -> bytes:
        import matplotlib.pyplot as plt

        png, already_open = io.BytesIO(), set(plt.get_fignums())
        try:
            self.draw(**values).savefig(png, format="png", dpi="figure", facecolor="white")
        finally:
            # A figure left open would be drawn again under the cell, once for every move.
            for number in set(plt.get_fignums()) - already_open:
                plt.close(number)
        return png.getvalue()

    def build(self) -> Any:
        """The live controls, above an image that is redrawn in place."""
        ipywidgets = _import_ipywidgets()
        inputs = {control.name: control.build(ipywidgets) for control in self.controls}
        image = ipywidgets.Image(format="png", layout={"max_width": "100%"})
        caption = ipywidgets.HTML()
        # Each live widget has frames of its own, all painted now so that no move waits for one.
        painter_for = cache(self._painter)
        stops = {control.name: control.stops for control in self.controls}
        for frame_values in product(*(stops[name] for name in self.frame_controls)):
            painter_for(*frame_values)
        # Students slide back and forth, so pictures are remembered.
        picture_of = lru_cache(maxsize=256)(partial(self._picture, painter_for))

        def redraw(change: Any = None) -> None:
            try:
                picture = picture_of(**{name: item.value for name, item in inputs.items()})
            except Exception as error:
                # JupyterLab sends a callback's traceback to a log that students never open.
                caption.value = _as_html(f"These settings could not be drawn: {error}")
                raise
            image.value, caption.value = picture.png, _as_html(picture.caption)

        for control in self.controls:
            item = inputs[control.name]
            item.description = control.label
            item.style.description_width = "initial"
            item.layout = {"width": "360px", "margin": "2px 24px 2px 0"}
            item.observe(redraw, names="value")
        redraw()
        panel = ipywidgets.Box(list(inputs.values()), layout={"flex_flow": "row wrap"})
        return ipywidgets.VBox([panel, image, caption], layout={"align_items": "flex-start"})


def _as_html(text: str) -> str:
    # MathJax leaves this class alone, so a pair of dollar signs stays as typed.
    style = "white-space: pre-wrap; line-height: 1.5"
    return f'<div class="mathjax_ignore" style="{style}">{html.escape(text)}</div>'


def _import_ipywidgets() -> Any:
    try:
        import ipywidgets
    except ImportError as error:
        raise ImportError(
            'Widgets need the `course` extra: run pip install ".[course]" in the course\'s '
            "folder. dt.course.widget_picture draws the same picture without it."
        ) from error
    return ipywidgets


def widget(lesson: int | str) -> Any:
    """Build a lesson's interactive picture. Leave it as a cell's last line to show it.

    Parameters
    ----------
    lesson : int or str
        The lesson's number: 1 or "01".

    Examples
    --------
    >>> controls, image, caption = widget(1).children
    >>> image.format
    'png'
    """
    return lesson_module(lesson, "widget").WIDGET.build()


def widget_picture(lesson: int | str, **controls: Any) -> Picture:
    """Draw one state of a lesson's widget as a still picture, for readers without a kernel.

    Parameters
    ----------
    lesson : int or str
        The lesson's number.
    **controls
        Settings by name. The others keep the values that the widget opens with.

    Examples
    --------
    >>> widget_picture(1).png[1:4]
    b'PNG'
    """
    return lesson_module(lesson, "widget").WIDGET.picture(**controls)
