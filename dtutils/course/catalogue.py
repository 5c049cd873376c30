"""Look exercises up, and report a student's progress on them."""

from dataclasses import replace
from typing import Any

from dtutils.course.checking.cards import BLUE, GREEN, Card, said
from dtutils.course.checking.exercise_base import HEADINGS, Exercise
from dtutils.course.checking.registry import registered
from dtutils.course.folder import results
from dtutils.course.lessons import lesson_module, lesson_number, lessons_with
from dtutils.language import tr


def exercises(lesson: int | str | None = None) -> list[Exercise]:
    """List the exercises of one lesson, or of the whole course, without showing them.

    Parameters
    ----------
    lesson : int or str, optional
        The lesson's number: 1 or "01". Or a group of exercises given to `register`.

    Examples
    --------
    >>> "01/entropy" in [ex.id for ex in exercises(1)]
    True
    """
    if lesson is not None and str(lesson) not in lessons_with("exercises"):
        if group := registered(str(lesson)):
            return group
        lesson = lesson_number(lesson)
    numbers = lessons_with("exercises") if lesson is None else [lesson]
    # Copies, so that each starts again from its first hint.
    ours = [replace(ex) for n in numbers for ex in lesson_module(n, "exercises").EXERCISES]
    return ours + registered(None if lesson is None else str(lesson))


def exercise(id: str) -> Exercise:
    """Fetch an exercise and, in a notebook, show its task. Elsewhere, print it to read it.

    Parameters
    ----------
    id : str
        The lesson's number and the exercise's name, such as "01/entropy".

    Returns
    -------
    Exercise
        `check(answer)` gives a result with `passed` and `message`, and never raises.
        `hint()` gives one hint at a time, and `solution()` a worked answer.

    Examples
    --------
    >>> ex = exercise("01/entropy")
    >>> ex.check(lambda labels: 1.0).passed
    False
    """
    found = _find(id)
    found.card().show()
    return found


def _find(id: str) -> Exercise:
    lesson = str(id).partition("/")[0]
    candidates = exercises(lesson if lesson in lessons_with("exercises") else None)
    for candidate in candidates:
        if candidate.id == id:
            return candidate
    known = ", ".join(candidate.id for candidate in candidates)
    raise ValueError(f"There is no exercise {id!r}. Choose from {known}.")


class Progress(Card):
    """A table of exercises, with the counts `passed` and `total`."""

    def __init__(self, listed: list[Exercise]) -> None:
        known = results.statuses()
        self.statuses: dict[str, Any] = {ex.id: known.get(ex.id, "not attempted") for ex in listed}
        self.passed = sum(status == "passed" for status in self.statuses.values())
        self.total = len(listed)
        rows = [
            tr(
                "{status}: {title} (`{id}`)",
                status=tr(HEADINGS[self.statuses[ex.id]][0]),
                title=said(ex.title),
                id=ex.id,
            )
            for ex in listed
        ]
        heading = tr(
            "Your progress: {passed} of {total} exercises passed",
            passed=self.passed,
            total=self.total,
        )
        lines = "  \n".join(rows)  # two spaces end a line in Markdown
        super().__init__(heading, lines, colour=GREEN if self.complete else BLUE)

    @property
    def complete(self) -> bool:
        return self.passed == self.total


def progress(lesson: int | str | None = None) -> Progress:
    """Show how the latest check of each exercise went.

    In your own folder (see `dtutils lab`) that is kept from day to day. Elsewhere it counts the
    checks since Python was started.

    Parameters
    ----------
    lesson : int or str, optional
        The lesson's number. By default, the whole course.

    Returns
    -------
    Progress
        With `passed`, `total`, `complete`, and `statuses` by exercise.

    Examples
    --------
    >>> _ = exercise("01/entropy").check(lambda labels: 1.0)
    >>> progress(1).statuses["01/entropy"]
    'failed'
    """
    return Progress(exercises(lesson)).show()
