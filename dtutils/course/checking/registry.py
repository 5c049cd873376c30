"""The exercises that a teacher has added to the course's own."""

import re
from dataclasses import replace

from dtutils.course.checking.exercise_base import Exercise
from dtutils.course.lessons import lesson_module, lessons_with

REGISTERED: dict[str, Exercise] = {}
ID = re.compile(r"\w+/\w+")


def register(*exercises: Exercise | list[Exercise]) -> None:
    """Add your own exercises to the course, until Python is restarted.

    `exercise`, `exercises`, `progress` and `yours_or_ours` then know them. To register an id again
    replaces the exercise, so the file or cell that does it can be run twice.

    Parameters
    ----------
    *exercises : Exercise or list of Exercise
        Made with `dt.course.authoring`. An id is a group and a name, such as "week3/error_rate".
        The group "01" adds the exercise to lesson 1.

    Examples
    --------
    >>> import dtutils as dt
    >>> leaves = dt.course.authoring.NumberExercise(
    ...     id="week3/leaves",
    ...     title="Leaves",
    ...     task="How many leaves has a stump?",
    ...     answer=2,
    ...     working="One question has two answers.",
    ...     hints=["Draw it."],
    ... )
    >>> dt.course.register(leaves)
    >>> dt.course.exercise("week3/leaves").check(2).passed
    True
    >>> dt.course.progress("week3").complete
    True
    """
    listed = [ex for item in exercises for ex in (item if isinstance(item, list) else [item])]
    for ex in listed:
        if not isinstance(ex, Exercise):
            raise TypeError(
                f"register takes exercises made with dt.course.authoring, not {type(ex).__name__}."
            )
    for ex in listed:
        if not isinstance(ex.id, str) or not ID.fullmatch(ex.id):
            raise ValueError(
                f"The id {ex.id!r} must be a group and a name, of letters, digits and underscores, "
                'such as "week3/error_rate".'
            )
        if sum(other.id == ex.id for other in listed) > 1:
            raise ValueError(f"Two exercises have the id {ex.id!r}. Give each its own.")
        if ex.id in _courses_own(_group(ex)):
            raise ValueError(f"The course has an exercise {ex.id!r} already. Choose another id.")
    REGISTERED.update({ex.id: ex for ex in listed})


def registered(group: str | None = None) -> list[Exercise]:
    """Fresh copies of the registered exercises, of one group or of all."""
    return [replace(ex) for ex in REGISTERED.values() if group in (None, _group(ex))]


def _group(exercise: Exercise) -> str:
    return exercise.id.partition("/")[0]


def _courses_own(group: str) -> list[str]:
    if group not in lessons_with("exercises"):
        return []
    return [ex.id for ex in lesson_module(group, "exercises").EXERCISES]
