"""Exercises done on paper: a number to work out, or an option to choose."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from string import ascii_lowercase
from typing import Any

from dtutils.course.checking.cards import Card, tidy
from dtutils.course.checking.comparing import brief, contents, is_number
from dtutils.course.checking.exercise_base import Exercise, Mistake, Result


@dataclass(kw_only=True, eq=False, repr=False)
class NumberExercise(Exercise):
    """Work out a number, or several in order. `working` is the solution, in Markdown.

    `tolerance` is absolute: the default accepts any answer rounded to two decimals.
    """

    answer: float | Sequence[float]
    working: str
    tolerance: float = 0.006

    @property
    def correct_answer(self) -> float | Sequence[float]:
        return self.answer

    def _worked_solution(self) -> Card:
        return Card(f"Solution to {self.id}", tidy(self.working))

    def _judge(self, answer: Any) -> Result:
        answer = contents(answer)
        if isinstance(answer, list) and any(item is ... for item in answer):
            return Result("not attempted", "Replace each `...` with a number and run the cell.")
        got, expected = _numbers(answer), _numbers(self.answer)
        evidence = f"got: {brief(answer)}"
        if len(got) != len(expected):
            form = "one number" if len(expected) == 1 else f"{len(expected)} numbers, in a list"
            return Result("failed", f"The answer is {form}.", evidence)

        right = self._agreement(got, expected)
        if all(right):
            return self._passed(
                "That is the number." if len(got) == 1 else "Every number is right."
            )
        for mistake in self.mistakes:
            if all(self._agreement(got, _numbers(mistake.wrong))):
                return Result("failed", mistake.message, evidence)
        if all(self._agreement(got, expected, slack=4)):
            advice = "Close. Keep more decimals on the way, and round only at the end."
        elif any(right):
            places = ", ".join(str(place) for place, ok in enumerate(right, 1) if not ok)
            advice = f"Partly right. Counting from 1, look again at number {places}."
        else:
            advice = "That is not it. Write out each step, or ask for a `.hint()`."
        return Result("failed", advice, evidence)

    def _agreement(self, got: list[float], expected: list[float], slack: float = 1) -> list[bool]:
        return [abs(a - b) <= slack * self.tolerance for a, b in zip(got, expected, strict=True)]


def _numbers(answer: Any) -> list[float]:
    """The numbers in 0.75, "3/4" or [1, 2]; none if it holds anything else."""
    answer = contents(answer)
    items = answer if isinstance(answer, list) else [answer]
    try:
        return [float(item if is_number(item) else Fraction(item)) for item in items]
    except (TypeError, ValueError, ZeroDivisionError):
        return []


@dataclass(frozen=True)
class Option:
    """One choice, and why it is right or wrong."""

    text: str
    reason: str
    correct: bool = field(default=False, kw_only=True)


@dataclass(kw_only=True, eq=False, repr=False)
class ChoiceExercise(Exercise):
    """Choose the right option by its letter, or all the right ones."""

    options: Sequence[Option]

    def __post_init__(self) -> None:
        self.mistakes = [
            Mistake(letter, option.reason)
            for letter, option in self._lettered().items()
            if not option.correct
        ]

    @property
    def correct_answer(self) -> str:
        return "".join(letter for letter, option in self._lettered().items() if option.correct)

    def _lettered(self) -> dict[str, Option]:
        return dict(zip(ascii_lowercase, self.options, strict=False))

    def _instruction(self) -> str:
        if len(self.correct_answer) == 1:
            return 'Answer with one letter in quotes, in the form `"x"`.'
        return 'More than one is right. Answer with all their letters, in the form `"xy"`.'

    def _full_task(self) -> str:
        options = [f"**({key})** {tidy(option.text)}" for key, option in self._lettered().items()]
        return "\n\n".join([tidy(self.task), *options, self._instruction()])

    def _worked_solution(self) -> Card:
        verdicts = [
            f"**({letter}) is {'right' if option.correct else 'wrong'}.** {tidy(option.reason)}"
            for letter, option in self._lettered().items()
        ]
        return Card(f"Solution to {self.id}", "\n\n".join(verdicts))

    def _judge(self, answer: Any) -> Result:
        options, answer = self._lettered(), contents(answer)
        typed = " ".join(map(str, answer)) if isinstance(answer, list | set) else str(answer)
        chosen = sorted(set(re.sub(r"\band\b|\W", "", typed.lower())))
        too_many = len(chosen) > 1 and len(self.correct_answer) == 1
        if not chosen or too_many or not set(chosen) <= set(options):
            advice = f"The options are a to {max(options)}. {self._instruction()}"
            return Result("failed", advice, f"got: {brief(answer)}")

        def reasons(letters: list[str]) -> str:
            return "\n\n".join(f"({letter}) {tidy(options[letter].reason)}" for letter in letters)

        if wrong := [letter for letter in chosen if not options[letter].correct]:
            return Result("failed", reasons(wrong))
        if len(chosen) < len(self.correct_answer):
            return Result("failed", "What you chose is right, but so is at least one more option.")
        return self._passed(reasons(chosen))
