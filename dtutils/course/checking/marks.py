"""Judge one answer of an assignment, in the way that nbgrader understands: by raising."""

from typing import Any

import numpy as np

from dtutils.course.checking.code_exercise import CodeExercise
from dtutils.course.checking.comparing import is_number
from dtutils.course.checking.exercise_base import Exercise
from dtutils.course.checking.paper_exercises import ChoiceExercise, NumberExercise, Option
from dtutils.language import tr


class NoMarks(AssertionError):
    """An answer is not right. The card above says why."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return [tr("This answer gets no marks.")]


def mark(given: Any, expected: Any, **settings: Any) -> None:
    """Check an answer in an assignment's hidden tests. The verdict goes into the feedback.

    Parameters
    ----------
    given
        The student's answer.
    expected : callable, number, list of numbers, list of Option, or Exercise
        Your own function, the right number or numbers, the options, or a whole exercise.
    **settings
        As for `CodeExercise` (`cases`, `random_case`, `mistakes`, `forbidden`, ...) or
        `NumberExercise` (`tolerance`, `mistakes`).

    Raises
    ------
    AssertionError
        If the answer is not right.

    Examples
    --------
    >>> mark("3/4", 0.75)
    >>> mark(0.25, 0.75)
    Traceback (most recent call last):
    dtutils.course.checking.marks.NoMarks: That is not it. Write out each step.
    <BLANKLINE>
    got: 0.25
    """
    result = _exercise(expected, settings).verdict(given).show()
    if not result.passed:
        raise NoMarks(result.message)


def _exercise(expected: Any, settings: dict[str, Any]) -> Exercise:
    if isinstance(expected, Exercise):
        if settings:
            raise TypeError(f"Give {', '.join(settings)} to the exercise itself, not to mark.")
        return expected
    settings = {"id": "assignment/question", "title": "", "task": "", "hints": [], **settings}
    if callable(expected):
        # The hidden tests run among the student's names, so an answer could call this function.
        forbidden = [*settings.pop("forbidden", ()), expected]
        return CodeExercise(answer=expected, forbidden=forbidden, **{"cases": [], **settings})
    if isinstance(expected, list | tuple) and expected and isinstance(expected[0], Option):
        return ChoiceExercise(options=expected, **settings)
    if not all(map(is_number, np.atleast_1d(expected))):
        raise TypeError(
            f"mark compares with a function, numbers, a list of Option or an exercise, "
            f"not with {expected!r}. Test any other answer with `assert`."
        )
    return NumberExercise(answer=expected, working="", **settings)
