"""Controls whose range follows another control, and what a slider says of its value."""

import matplotlib.pyplot as plt

from dtutils.course.authoring import Choice, Slider, Widget

CUTS = {"density": [0.2, 0.38, 0.7], "sugar": [0.05, 0.126, 0.3, 0.45]}


def watched(*controls):
    calls = []

    def draw(**settings):
        calls.append(settings)
        return plt.figure(figsize=(1, 1))

    return Widget(draw, controls), calls


def test_a_slider_ends_where_the_other_controls_say():
    step = Slider("step", "step", 1, 14, 9, follows=lambda depth: (1, 1 + 3 * depth))
    widget, calls = watched(step, Slider("depth", "depth", 0, 4, 4))
    step, depth = widget.build().children[0].children
    assert step.max == 13
    depth.value = 1
    assert (step.max, step.value, step.description) == (4, 4, "step: 4")
    depth.value = 3
    assert (step.max, step.value) == (10, 4)
    assert [(call["step"], call["depth"]) for call in calls] == [(9, 4), (4, 1), (4, 3)]


def test_a_range_may_jump_past_its_old_ends():
    x = Slider("x", "x", 0, 5, 2, follows=lambda start: (start, start + 5))
    x, start = watched(x, Slider("start", "start", 0, 50, 0))[0].build().children[0].children
    start.value = 50
    assert (x.min, x.value, x.max) == (50, 50, 55)
    start.value = 0
    assert (x.min, x.value, x.max) == (0, 5, 5)


def test_new_options_keep_the_nearest_value_but_a_picture_takes_any():
    cut = Choice("cut", "cut", CUTS["density"], 0.38, True, lambda column: CUTS[column])
    widget, calls = watched(cut, Choice("column", "column", list(CUTS), "density"))
    cut, column = widget.build().children[0].children
    column.value = "sugar"
    assert [value for _, value in cut.options] == CUTS["sugar"]
    assert (cut.description, cut.readout) == ("cut: 0.45", False)
    widget.picture(column="sugar")
    widget.picture(column="sugar", cut=0.9)
    assert [call["cut"] for call in calls] == [0.38, 0.45, 0.45, 0.9]
