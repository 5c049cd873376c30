"""What must hold for each lesson's widget."""

import html
import io
import random
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest

from dtutils import course
from dtutils.course.authoring import Choice, Slider, Toggle, Widget
from dtutils.course.lessons import lesson_module, lessons_with

each_lesson = pytest.mark.parametrize("lesson", lessons_with("widget"))
pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


@each_lesson
def test_each_control_redraws_the_picture_in_place(lesson):
    open_figures = plt.get_fignums()
    panel, image, _ = course.widget(lesson).children
    opening = bytes(image.value)
    assert opening == course.widget_picture(lesson).png

    controls = lesson_module(lesson, "widget").WIDGET.controls
    for control, live in zip(controls, panel.children, strict=True):
        pictures = set()
        for value in control.extremes:
            live.value = value
            pictures.add(bytes(image.value))
        assert len(pictures) > 1, f"{control.name} does not change the picture"
        live.value = control.value
    assert bytes(image.value) == opening
    assert plt.get_fignums() == open_figures


@each_lesson
@pytest.mark.parametrize("end", [0, -1])
def test_all_controls_at_one_end_still_draw(lesson, end):
    controls = lesson_module(lesson, "widget").WIDGET.controls
    picture = course.widget_picture(lesson, **{c.name: c.extremes[end] for c in controls})
    assert picture.png.startswith(b"\x89PNG")


def pixels_of(png):
    return plt.imread(io.BytesIO(png))


def drawn_whole(lesson, settings):
    """The same settings on a new figure, which matplotlib draws and encodes in the usual way."""
    widget, png = lesson_module(lesson, "widget").WIDGET, io.BytesIO()
    fig = widget.frame(*(settings[name] for name in widget.frame_controls))
    widget.draw(fig, **settings)
    fig.savefig(png)
    return png.getvalue()


@each_lesson
def test_two_live_widgets_match_fresh_drawings_whatever_the_order_of_moves(lesson):
    rng, rc_params = random.Random(lesson), plt.rcParams.copy()
    controls = lesson_module(lesson, "widget").WIDGET.controls
    pair = [course.widget(lesson).children for _ in range(2)]
    for move in range(4 * len(controls)):
        (panel, image, caption), position = pair[move % 2], move // 2 % len(controls)
        live = panel.children[position]
        standing = {c.name: item.value for c, item in zip(controls, panel.children, strict=True)}
        others = [stop for stop in controls[position].given(**standing).stops if stop != live.value]
        live.value = rng.choice(others or [live.value])
        settings = {c.name: item.value for c, item in zip(controls, panel.children, strict=True)}
        still = course.widget_picture(lesson, **settings)
        assert np.array_equal(pixels_of(image.value), pixels_of(still.png)), settings
        assert html.escape(still.caption) in caption.value
    assert plt.rcParams == rc_params


# Lesson 3 paints over its frame on purpose, and has a test of its own.
@pytest.mark.parametrize("lesson", sorted(set(lessons_with("widget")) - {"03"}))
@pytest.mark.parametrize("end", [0, -1])
def test_painting_on_the_frame_gives_the_pixels_of_the_whole_figure(lesson, end):
    settings = {c.name: c.extremes[end] for c in lesson_module(lesson, "widget").WIDGET.controls}
    picture = course.widget_picture(lesson, **settings)
    assert np.array_equal(pixels_of(picture.png), pixels_of(drawn_whole(lesson, settings)))


def test_a_sliders_stops_run_from_end_to_end():
    assert Slider("a", "A", 0.0, 0.3, 0.0, step=0.1).stops == [0.0, 0.1, 0.2, 0.3]
    assert Slider("a", "A", 2, 12, 2, step=5).stops == [2, 7, 12]


def test_every_kind_of_control_reaches_draw_and_the_caption_stays_text():
    calls = []

    def draw(**controls):
        calls.append(controls)
        return plt.figure(figsize=(1, 1))

    controls = [Slider("a", "A", 0, 1, 0.5, 0.05), Choice("b", "B", [None, 3], 3), Toggle("c", "C")]
    open_figures = plt.get_fignums()
    panel, _, caption = Widget(draw, controls, lambda **_: "<b>$5</b>").build().children
    panel.children[1].value = None
    assert calls == [{"a": 0.5, "b": 3, "c": False}, {"a": 0.5, "b": None, "c": False}]
    assert "&lt;b&gt;$5" in caption.value
    assert plt.get_fignums() == open_figures


def test_without_ipywidgets_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    with pytest.raises(ImportError, match="`course` extra"):
        course.widget(1)
    assert course.widget_picture(1).png


def test_an_unknown_lesson_or_control_is_named():
    with pytest.raises(ValueError, match="Choose from 01"):
        course.widget(42)
    with pytest.raises(ValueError, match="'wolves'"):
        course.widget_picture(1, wolves=3)
