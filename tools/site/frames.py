"""A widget without a kernel: its pictures are drawn ahead, and the reader steps through them."""

import json
from collections.abc import Sequence
from html import escape
from itertools import product
from typing import Any

from dtutils.course.lessons import lesson_module
from dtutils.course.widgets.controls import Choice, Control, Slider, Toggle
from dtutils.language import listed, tr
from tools.site.markup import tag
from tools.site.pages import Page, figure
from tools.site.words import say

MOST_FRAMES = 100


def stepper(page: Page, lesson: str) -> str:
    widget = lesson_module(lesson, "widget").WIDGET
    free = _free(widget.controls)
    panel, image, _ = widget.build().children
    inputs = dict(zip(widget.defaults, panel.children, strict=True))

    def standing(control: Control) -> Control:
        return control.given(**{name: live.value for name, live in inputs.items()})

    opening = [list(standing(control).stops).index(inputs[control.name].value) for control in free]
    sizes = [len(standing(control).stops) for control in free]
    frames = {}
    # A control whose range follows the others is set last.
    order = sorted(range(len(free)), key=lambda k: getattr(free[k], "follows", None) is not None)
    for places in product(*map(range, sizes)):
        for k in order:
            stops = standing(free[k]).stops
            inputs[free[k].name].value = stops[min(places[k], len(stops) - 1)]
        key = "-".join(map(str, places))
        frames[key] = {
            "picture": page.store_picture(f"frame-{key}", bytes(image.value)),
            "caption": widget.caption(**{name: live.value for name, live in inputs.items()}),
            "labels": [_label(standing(control)) for control in free],
        }

    first = frames["-".join(map(str, opening))]
    controls = "".join(map(_input, free, opening, sizes, first["labels"]))
    fixed = [_label(control) for control in widget.controls if control not in free]
    note = say("Fixed here, but not in the notebook: {settings}.", settings=listed(fixed))
    parts = [
        tag("form", controls, autocomplete="off"),
        figure(first["picture"], first["caption"]),
        tag("p", escape(first["caption"]), class_="caption", aria_live="polite"),
        tag("p", escape(note), class_="note") if fixed else "",
    ]
    table = json.dumps(frames, ensure_ascii=False)
    return tag("div", "".join(parts), class_="stepper", data_frames=table)


def _free(controls: Sequence[Control]) -> list[Control]:
    """The controls that the reader may move: in order, each for which there is still room."""
    free, frames = [], 1
    for control in controls:
        if frames * len(control.stops) <= MOST_FRAMES:
            free.append(control)
            frames *= len(control.stops)
    return free


def _label(control: Control) -> str:
    if isinstance(control, Toggle):
        return tr(control.label)
    value = control.text_of(control.value) if isinstance(control, Choice) else f"{control.value:g}"
    return tr("{label}: {value}", label=tr(control.label), value=value)


def _input(control: Control, place: int, size: int, label: str) -> str:
    attributes: dict[str, Any] = {"type": "range", "max": size - 1, "value": place}
    if isinstance(control, Toggle):
        attributes = {"type": "checkbox", **({"checked": ""} if place else {})}
    elif not isinstance(control, Slider) and not control.slider:
        options = "".join(
            tag(
                "option",
                escape(control.text_of(stop)),
                value=k,
                **({"selected": ""} if k == place else {}),
            )
            for k, stop in enumerate(control.stops)
        )
        return tag("label", escape(tr(control.label)) + tag("select", options))
    return tag("label", tag("span", escape(label)) + tag("input", **attributes))
