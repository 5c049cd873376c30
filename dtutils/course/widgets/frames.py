"""Redraw a figure quickly: paint its frame once, and each new drawing on a copy of those pixels.

Axes, ticks and labels take most of matplotlib's time, and a slider seldom changes them.
Matplotlib calls this technique blitting.
"""

import io
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imsave

from dtutils.plots import style
from dtutils.tables.arrays import Array


def empty_frame(columns: int = 1, *, size: tuple[float, float], **grid: Any) -> tuple[Figure, Any]:
    """Like `style.figure`, but unknown to pyplot, and with margins that `grid` fixes."""
    fig = Figure(size, dpi=style.DPI, facecolor="white", layout="none")  # type: ignore[arg-type]
    panels = fig.subplots(1, columns, gridspec_kw=grid)
    for ax in fig.axes:
        style.axes(ax)
    return fig, panels


class Painter:
    """Makes one picture after another in the same frame.

    `draw(fig, **controls)` may add artists to the frame's axes, and set titles. It may also
    change what the frame has marked with `set_animated(True)`, if it does so every time. All
    these lie on top of the rest of the frame. If `draw` returns a height in inches, the picture
    is cut off there.
    """

    def __init__(self, frame: Figure, draw: Callable[..., float | None]) -> None:
        self.frame, self.draw = frame, draw
        for ax in frame.axes:
            ax.set_autoscale_on(False)  # or one drawing could move the limits for the next
            ax.title.set_animated(True)
            for spine in ax.spines.values():
                spine.set_animated(ax.axison)  # so that no drawing covers them
        self.canvas = FigureCanvasAgg(frame)
        self.canvas.draw()  # leaves out what is animated
        self.background = self.canvas.copy_from_bbox(frame.bbox)
        self.own = set(self._artists())

    def png(self, **controls: Any) -> bytes:
        try:
            height = self.draw(self.frame, **controls)
            self.canvas.restore_region(self.background)
            for artist in sorted(self._artists(), key=lambda artist: artist.get_zorder()):
                if artist.get_animated() or artist not in self.own:
                    self.frame.draw_artist(artist)
        finally:
            self._wipe()
        rows = None if height is None else int(height * self.frame.dpi)
        return as_png(np.asarray(self.canvas.buffer_rgba())[:rows])

    def _artists(self) -> list[Artist]:
        return [artist for ax in self.frame.axes for artist in ax.get_children()]

    def _wipe(self) -> None:
        """Take away what `draw` has added."""
        for artist in set(self._artists()) - self.own:
            artist.remove()
        for ax in self.frame.axes:
            ax.containers.clear()  # `bar` lists its rectangles here too


def as_png(pixels: Array) -> bytes:
    file = io.BytesIO()
    imsave(file, pixels, format="png", pil_kwargs={"compress_level": 1})  # quick, if not small
    return file.getvalue()
