"""What every kind of exercise shares: its task, hints, results and progress."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from dtutils.course.checking.cards import GREEN, GREY, ORANGE, Card, said, tidy
from dtutils.course.checking.notebook import CheckStopped, variable_of
from dtutils.course.folder import results
from dtutils.language import current_language, later, sentences, tr

Status = Literal["passed", "failed", "not attempted"]

HEADINGS: dict[Status, tuple[str, str]] = {
    "passed": (later("✓ Correct"), GREEN),
    "failed": (later("✗ Not yet"), ORANGE),
    "not attempted": (later("○ Not attempted yet"), GREY),
}


class FaultyExercise(Exception):
    """The exercise's own solution fails, which is no fault of the student's."""


@dataclass(frozen=True)
class Mistake:
    """A known wrong answer, and what to tell the student who gives it.

    Parameters
    ----------
    wrong : callable, number or list of numbers
        A student's function makes this mistake if it behaves as `wrong` does on every case.
    message : str
        In Markdown.
    sign : callable, optional
        Where outputs are random, `sign(got, *arguments)` is compared in their place.

    Examples
    --------
    >>> Mistake(0.75, "That is the accuracy. Take it away from 1.").wrong
    0.75
    """

    wrong: Any
    message: str
    sign: Callable[..., bool] | None = field(default=None, kw_only=True)


class Result(Card):
    """The verdict of a check: `passed`, `status`, and the `message` that explains it."""

    def __init__(self, status: Status, prose: str, verbatim: str = "", heading: str = "") -> None:
        usual, colour = HEADINGS[status]
        super().__init__(heading or tr(usual), tidy(prose), verbatim, colour=colour)
        self._untouched = status == "not attempted" and not heading
        self.status = status

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def message(self) -> str:
        opening = tr("This exercise is not attempted yet.") if self._untouched else ""
        return f"{sentences(opening, self.prose)}\n\n{self.verbatim}".strip()

    def __bool__(self) -> bool:
        return self.passed


@dataclass(kw_only=True, eq=False, repr=False)
class Exercise:
    """A task that checks its own answer. `task`, `hints` and `takeaway` are Markdown."""

    id: str
    title: str
    task: str
    hints: Sequence[str]
    mistakes: Sequence[Mistake] = ()
    takeaway: str = ""  # said once the answer is right
    _hints_given: int = field(default=0, init=False)
    _cards: dict[str, Card] = field(default_factory=dict, init=False)  # by language
    _known_as: str | None = field(default=None, init=False)

    @property
    def correct_answer(self) -> Any:
        """An answer that passes."""
        raise NotImplementedError

    def check(self, answer: Any = ...) -> Result:
        """Judge an answer, show the verdict and note it for `progress`.

        Whatever the answer does, this raises nothing. Only the stop button ends the cell.
        """
        result = self.verdict(answer).show()
        results.record(self.id, result.status, answer, lambda f: self.verdict(f).passed)
        return result

    def verdict(self, answer: Any) -> Result:
        """Judge an answer without showing or noting anything."""
        if answer is ... or answer is None:
            return Result(
                "not attempted", tr("Replace the `...` with your answer and run the cell.")
            )
        if isinstance(answer, str) and not answer.strip():
            return Result(
                "not attempted", tr("Type your answer between the quotes and run the cell.")
            )
        try:
            return self._judge(answer)
        except KeyboardInterrupt:
            raise CheckStopped from None
        except FaultyExercise as error:
            advice = tr(
                "This exercise's own solution stops with an error. Please tell your teacher."
            )
            return Result("failed", advice, str(error))
        except Exception as error:  # an answer so unlike the task that comparing it broke
            advice = tr("The check could not read your answer. Compare its form with the task.")
            return Result("failed", advice, f"{type(error).__name__}: {error}")

    def hint(self) -> Card:
        """Show the next hint, below the earlier ones."""
        self._hints_given += 1
        cards = [
            Card(tr("Hint {number} of {total}", number=number, total=len(self.hints)), said(hint))
            for number, hint in enumerate(self.hints[: self._hints_given], 1)
        ]
        if self._hints_given > len(self.hints):
            call = f"{self._variable()}.solution()"
            cards.append(
                Card("", tr("There are no more hints. `{call}` shows a worked answer.", call=call))
            )
        cards[-1].earlier = cards[:-1]
        return cards[-1].show()

    def solution(self) -> Card:
        """Show a worked solution."""
        return self._worked_solution().show()

    def card(self) -> Card:
        """The task, as the notebook shows it."""
        language = current_language()
        if language not in self._cards:
            name = self._variable()
            footer = tr(
                "*Stuck? Run `{name}.hint()` in a new cell for one hint at a time, or "
                "`{name}.solution()` for a worked answer.*",
                name=name,
            )
            heading = tr("Exercise {id} · {title}", id=self.id, title=said(self.title))
            self._cards[language] = Card(heading, f"{self._full_task()}\n\n{footer}")
        return self._cards[language]

    def _variable(self) -> str:
        """What the student must type to mean this exercise."""
        self._known_as = variable_of(self) or self._known_as
        return self._known_as or f'dt.course.exercise("{self.id}")'

    def _full_task(self) -> str:
        return said(self.task)

    def _passed(self, remark: str) -> Result:
        return Result("passed", sentences(tidy(remark), said(self.takeaway)))

    def _judge(self, answer: Any) -> Result:
        raise NotImplementedError

    def _worked_solution(self) -> Card:
        raise NotImplementedError

    def _ipython_display_(self) -> None:
        self.card()._ipython_display_()

    def __str__(self) -> str:
        return str(self.card())

    def __repr__(self) -> str:
        return f"<Exercise {self.id}: {self.title}>"
