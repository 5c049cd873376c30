"""Painting one picture after another in the same frame."""

import gc
import io
import weakref

import numpy as np
import pytest
from PIL import Image

from dtutils.course.widgets.frames import Painter, as_png, empty_frame
from dtutils.plots import style

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def painter(draw):
    return Painter(empty_frame(size=(3, 2), top=0.8)[0], draw)


def test_pillow_reads_back_the_same_pixels():
    pixels = np.random.default_rng(0).integers(256, size=(7, 13, 4), dtype=np.uint8)
    png = as_png(pixels)
    Image.open(io.BytesIO(png)).verify()  # the checksums
    assert np.array_equal(Image.open(io.BytesIO(png)), pixels)


def test_a_drawing_that_fails_leaves_no_trace():
    def draw(fig, height):
        fig.axes[0].bar(0.5, height, color="red")
        if height > 1:
            raise ValueError("too high")

    used = painter(draw)
    with pytest.raises(ValueError, match="too high"):
        used.png(height=50)
    assert used.png(height=0.5) == painter(draw).png(height=0.5) != used.png(height=0.6)


def test_old_drawings_are_not_kept():
    bars = []
    used = painter(lambda fig: bars.append(weakref.ref(fig.axes[0].bar(0.5, 0.5)[0])))
    used.png()
    gc.collect()
    assert bars[0]() is None


def test_chinese_titles_are_characters_and_not_boxes():
    used = painter(lambda fig, title: style.set_title(fig.axes[0], title))
    assert used.png(title="纹理") != used.png(title="根蒂")
