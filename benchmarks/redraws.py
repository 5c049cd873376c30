"""How long each lesson's widget takes to answer a move of one control."""

import random
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import Any

from benchmarks.measure import in_new_process
from dtutils import course
from dtutils.course.lessons import lesson_module, lessons_with
from dtutils.course.widgets.controls import Choice, Slider, Toggle

RANDOM_MOVES = 60
Choose = Callable[[Sequence[Any]], Any]  # one of the stops that a control has at that moment


def redraws() -> Iterator[str]:
    yield "\n### Redrawing a widget\n"
    yield "| Lesson | First drawing, ms | Moves timed | Median redraw, ms | Slowest redraw, ms |"
    yield "|---|--:|--:|--:|--:|"
    for lesson in lessons_with("widget"):
        first, moves = in_new_process(_walk, lesson)
        yield (
            f"| {int(lesson)} | {1000 * first:.0f} | {len(moves)} "
            f"| {1000 * statistics.median(moves):.0f} | {1000 * max(moves):.0f} |"
        )


def _walk(lesson: str) -> tuple[float, list[float]]:
    """The seconds to build the live widget, and for each move to settings that it has not seen."""
    controls = lesson_module(lesson, "widget").WIDGET.controls
    start = time.perf_counter()
    inputs = course.widget(lesson).children[0].children
    first = time.perf_counter() - start

    seen, moves = {tuple(item.value for item in inputs)}, []
    for position, choose in _moves(controls):
        now = {control.name: item.value for control, item in zip(controls, inputs, strict=True)}
        value = choose(controls[position].given(**now).stops)
        start = time.perf_counter()
        inputs[position].value = value  # returns when the picture and the caption are redrawn
        seconds = time.perf_counter() - start
        if (settings := tuple(item.value for item in inputs)) not in seen:
            seen.add(settings)
            moves.append(seconds)
    return first, moves


def _moves(controls: Sequence[Slider | Choice | Toggle]) -> Iterator[tuple[int, Choose]]:
    """Each control to its ends, since chance may miss the largest tree; then at random."""
    for position in range(len(controls)):
        yield from ((position, itemgetter(end)) for end in (-1, 0))
    rng = random.Random(0)
    for _ in range(RANDOM_MOVES):
        position = rng.randrange(len(controls))
        yield position, rng.choice
