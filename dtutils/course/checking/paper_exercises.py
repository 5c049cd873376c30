"""Exercises done on paper: a number to work out, or an option to choose."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from string import ascii_lowercase
from typing import Any

from dtutils.course.checking.cards import Card, said
from dtutils.course.checking.comparing import brief, contents, is_number
from dtutils.course.checking.exercise_base import Exercise, Mistake, Result
from dtutils.language import listed, sentences, tr

THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
AMBIGUOUS = re.compile(r"-?[1-9]\d{0,2},\d{3}")


@dataclass(kw_only=True, eq=False, repr=False)
class NumberExercise(Exercise):
    """An exercise in which the student works out a number, or several in order.

    Parameters
    ----------
    id, title, task, hints, mistakes, takeaway
        As for every exercise: see docs/authoring.md.
    answer : float or list of float
    working : str
        The solution, in Markdown.
    tolerance : float, default 0.006
        Absolute. The default accepts any answer rounded to two decimals.

    Examples
    --------
    >>> ex = NumberExercise(
    ...     id="week1/share", title="Cats", task="What share of 3 cats and 1 dog are cats?",
    ...     answer=0.75, working="3 / 4 = 0.75", hints=["Count all the pets."],
    ... )
    >>> [ex.check(typed).passed for typed in (0.75, "3/4", "75%", "0,75", 0.25)]
    [True, True, True, True, False]
    """

    answer: float | Sequence[float]
    working: str
    tolerance: float = 0.006

    @property
    def correct_answer(self) -> float | Sequence[float]:
        return self.answer

    def _worked_solution(self) -> Card:
        return Card(tr("Solution to {id}", id=self.id), said(self.working))

    def _judge(self, answer: Any) -> Result:
        answer = contents(answer)
        if isinstance(answer, list) and any(item is ... for item in answer):
            return Result("not attempted", tr("Replace each `...` with a number and run the cell."))
        expected = _numbers(self.answer)
        got, evidence = (
            _numbers(answer, several=len(expected) > 1),
            tr("got: {value}", value=brief(answer)),
        )
        if len(got) != len(expected):
            advice = tr("The answer is one number. Write decimals with a point, as in `0.25`.")
            if len(expected) > 1:
                advice = tr(
                    "The answer is {n} numbers, in a list. Write decimals with a point, "
                    "and commas between the numbers.",
                    n=len(expected),
                )
            return Result("failed", advice, evidence)
        if isinstance(answer, str) and AMBIGUOUS.fullmatch(_typed(answer)):
            thousands = _numbers(_typed(answer).replace(",", ""))
            # 1,510 is a whole number to some and 1.51 to others. The task tells which is meant.
            got = min(got, thousands, key=lambda reading: abs(reading[0] - expected[0]))

        right = self._agreement(got, expected)
        if all(right):
            return self._passed(
                tr("That is the number.") if len(got) == 1 else tr("Every number is right.")
            )
        for mistake in self.mistakes:
            if all(self._agreement(got, _numbers(mistake.wrong))):
                return Result("failed", said(mistake.message), evidence)
        if all(self._agreement(got, expected, slack=4)):
            advice = tr("Close, but not right. Look for a slip, and round only at the end.")
        elif all(self._agreement([number / 100 for number in got], expected)) and max(got) > 1:
            advice = tr("Is that a percentage? Give it as a share, such as `0.25` for 25%.")
        elif "%" in _typed(evidence) and all(self._agreement([n * 100 for n in got], expected)):
            advice = tr("Leave out the percent sign: it divides your number by 100.")
        elif any(right):
            places = listed(place for place, ok in enumerate(right, 1) if not ok)
            advice = tr(
                "Partly right. Counting from 1, look again at number {places}.", places=places
            )
        elif not self.hints:
            advice = tr("That is not it. Write out each step.")
        else:
            advice = tr(
                "That is not it. Write out each step, or run `{name}.hint()`.",
                name=self._variable(),
            )
        return Result("failed", advice, evidence)

    def _agreement(self, got: list[float], expected: list[float], slack: float = 1) -> list[bool]:
        return [abs(a - b) <= slack * self.tolerance for a, b in zip(got, expected, strict=True)]


def _typed(text: str) -> str:
    """Text in ASCII's letters, digits and signs, where a Chinese keyboard gives wide ones."""
    return unicodedata.normalize("NFKC", text).translate(str.maketrans("。、−", ".,-")).strip()


def _number(text: str) -> Fraction:
    text = re.sub(r"\s*([/%])\s*", r"\1", _typed(text))
    grouped = THOUSANDS.fullmatch(text) and not AMBIGUOUS.fullmatch(text)
    text = text.replace(",", "" if grouped else ".")
    return Fraction(text[:-1]) / 100 if text.endswith("%") else Fraction(text)


def _numbers(answer: Any, several: bool = False) -> list[float]:
    """The numbers in 0.75, "3/4", "75%", "0,75" or [1, 2]; none if it holds anything else."""
    answer = contents(answer)
    if several and isinstance(answer, str):
        text = _typed(answer).strip("[]() ")
        answer = re.split(r"[,;]?\s+|;" if re.search(r"[\s;]", text) else ",", text)
    items = answer if isinstance(answer, list) else [answer]
    try:
        return [float(item if is_number(item) else _number(item)) for item in items]
    except (TypeError, ValueError, ArithmeticError):
        return []


@dataclass(frozen=True)
class Option:
    """One choice of a `ChoiceExercise`.

    Parameters
    ----------
    text : str
    reason : str
        Why it is right or wrong. The student who chooses it reads this.
    correct : bool, default False

    Examples
    --------
    >>> Option("A leaf", "A pure node has nothing left to ask.", correct=True).correct
    True
    """

    text: str
    reason: str
    correct: bool = field(default=False, kw_only=True)


@dataclass(kw_only=True, eq=False, repr=False)
class ChoiceExercise(Exercise):
    """An exercise in which the student chooses the right option by its letter, or all of them.

    Parameters
    ----------
    id, title, task, hints, takeaway
        As for every exercise: see docs/authoring.md.
    options : list of Option
        They get the letters a, b, c and so on.

    Examples
    --------
    >>> ex = ChoiceExercise(
    ...     id="week1/pure", title="Pure", task="What is a pure node's entropy?", hints=["log 1"],
    ...     options=[Option("1", "That is an even mix."), Option("0", "Yes.", correct=True)],
    ... )
    >>> ex.check("b").passed, ex.check("a").message
    (True, '(a) That is an even mix.')
    """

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
            return tr('Answer with one letter in quotes, in the form `"x"`.')
        return tr('More than one is right. Answer with all their letters, in the form `"xy"`.')

    def _full_task(self) -> str:
        options = [f"**({key})** {said(option.text)}" for key, option in self._lettered().items()]
        return "\n\n".join([said(self.task), *options, self._instruction()])

    def _worked_solution(self) -> Card:
        verdicts = [
            tr("**({letter}) is right.** {reason}", letter=letter, reason=said(option.reason))
            if option.correct
            else tr("**({letter}) is wrong.** {reason}", letter=letter, reason=said(option.reason))
            for letter, option in self._lettered().items()
        ]
        return Card(tr("Solution to {id}", id=self.id), "\n\n".join(verdicts))

    def _judge(self, answer: Any) -> Result:
        options, answer = self._lettered(), contents(answer)
        typed = " ".join(map(str, answer)) if isinstance(answer, list | set) else str(answer)
        chosen = sorted(set(re.sub(r"\band\b|和|\W", "", _typed(typed).lower())))
        too_many = len(chosen) > 1 and len(self.correct_answer) == 1
        if not chosen or too_many or not set(chosen) <= set(options):
            advice = sentences(
                tr("The options are a to {last}.", last=max(options)), self._instruction()
            )
            return Result("failed", advice, tr("got: {value}", value=brief(answer)))

        def reasons(letters: list[str]) -> str:
            return "\n\n".join(f"({letter}) {said(options[letter].reason)}" for letter in letters)

        if wrong := [letter for letter in chosen if not options[letter].correct]:
            return Result("failed", reasons(wrong))
        if len(chosen) < len(self.correct_answer):
            return Result(
                "failed", tr("What you chose is right, but so is at least one more option.")
            )
        return self._passed(reasons(chosen))
