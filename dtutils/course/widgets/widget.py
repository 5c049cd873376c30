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
from dtutils.course.widgets.controls import Control, Panel
from dtutils.language import tr

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Paint = Callable[..., bytes]  # from the controls' settings to a PNG file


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
    controls: Sequence[Control]
    caption: Callable[..., str] | None = None
    frame: Callable[..., Figure] | None = None
    frame_controls: Sequence[str] = ()

    @property
    def defaults(self) -> dict[str, Any]:
        return {control.name: control.value for control in self.controls}

    def picture(self, **controls: Any) -> Picture:
        if unknown := sorted(set(controls) - set(self.defaults)):
            raise ValueError(f"No control is called {unknown[0]!r}. Use {list(self.defaults)}.")
        settings = self.defaults | controls
        for control in self.controls:
            if control.name not in controls:
                settings[control.name] = control.given(**settings).value
        return self._picture(self._painter, **settings)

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
        image = ipywidgets.Image(format="png", layout={"max_width": "100%"})
        caption = ipywidgets.HTML()
        # Each live widget has frames of its own, all painted now so that no move waits for one.
        painter_for = cache(self._painter)
        stops = {control.name: control.stops for control in self.controls}
        for frame_values in product(*(stops[name] for name in self.frame_controls)):
            painter_for(*frame_values)
        # Students slide back and forth, so pictures are remembered.
        picture_of = lru_cache(maxsize=256)(partial(self._picture, painter_for))

        def redraw(**settings: Any) -> None:
            try:
                picture = picture_of(**settings)
            except Exception as error:
                # JupyterLab sends a callback's traceback to a log that students never open.
                caption.value = _as_html(
                    tr("These settings could not be drawn: {error}", error=error)
                )
                raise
            image.value, caption.value = picture.png, _as_html(picture.caption)

        inputs = Panel(self.controls, ipywidgets, redraw).inputs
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
