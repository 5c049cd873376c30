"""What every kind of exercise shares: its task, hints, results and progress."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from dtutils.course.checking.cards import GREEN, GREY, ORANGE, Card, tidy
from dtutils.course.folder import results

Status = Literal["passed", "failed", "not attempted"]

HEADINGS: dict[Status, tuple[str, str]] = {
    "passed": ("✓ Correct", GREEN),
    "failed": ("✗ Not yet", ORANGE),
    "not attempted": ("○ Not attempted yet", GREY),
}


@dataclass(frozen=True)
class Mistake:
    """A known wrong answer, and what to tell the student who gives it.

    `wrong` is a function, a number or an option's letter. A student's function is matched by
    giving the same outputs. Where outputs are random, `sign(got, *arguments)` tells instead.
    """

    wrong: Any
    message: str
    sign: Callable[..., bool] | None = field(default=None, kw_only=True)


class Result(Card):
    """The verdict of a check: `passed`, `status`, and the `message` that explains it."""

    def __init__(self, status: Status, prose: str, verbatim: str = "") -> None:
        heading, colour = HEADINGS[status]
        super().__init__(heading, tidy(prose), verbatim, colour=colour)
        self.status = status

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def message(self) -> str:
        opening = "This exercise is not attempted yet. " if self.status == "not attempted" else ""
        return f"{opening}{self.prose}\n\n{self.verbatim}".strip()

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
    _card: Card | None = field(default=None, init=False)

    @property
    def correct_answer(self) -> Any:
        """An answer that passes."""
        raise NotImplementedError

    def check(self, answer: Any = ...) -> Result:
        """Judge an answer, show the verdict and note it for `progress`. It never raises."""
        result = self.verdict(answer).show()
        results.record(self.id, result.status, answer)
        return result

    def verdict(self, answer: Any) -> Result:
        """Judge an answer without showing or noting anything."""
        if answer is ... or answer is None:
            return Result("not attempted", "Replace the `...` with your answer and run the cell.")
        try:
            return self._judge(answer)
        except Exception as error:  # an answer so unlike the task that comparing it broke
            advice = "The check could not read your answer. Compare its form with the task."
            return Result("failed", advice, f"{type(error).__name__}: {error}")

    def hint(self) -> Card:
        """Show the next hint. After the last, show them all."""
        self._hints_given += 1
        if self._hints_given <= len(self.hints):
            heading = f"Hint {self._hints_given} of {len(self.hints)}"
            return Card(heading, tidy(self.hints[self._hints_given - 1])).show()
        ending = "There are no more hints. `.solution()` shows a worked answer."
        return Card("All the hints", "\n\n".join([*map(tidy, self.hints), ending])).show()

    def solution(self) -> Card:
        """Show a worked solution."""
        return self._worked_solution().show()

    def card(self) -> Card:
        """The task, as the notebook shows it."""
        if self._card is None:
            footer = "*Stuck? `.hint()` gives one hint at a time, `.solution()` a worked answer.*"
            heading = f"Exercise {self.id} · {self.title}"
            self._card = Card(heading, f"{self._full_task()}\n\n{footer}")
        return self._card

    def _full_task(self) -> str:
        return tidy(self.task)

    def _passed(self, remark: str) -> Result:
        return Result("passed", f"{tidy(remark)} {tidy(self.takeaway)}")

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
