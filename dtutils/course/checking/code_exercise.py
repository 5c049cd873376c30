"""An exercise whose answer is a function, judged by what it does on several inputs."""

import copy
import inspect
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from dtutils.course.checking.cards import Card, tidy
from dtutils.course.checking.comparing import brief, is_number, same, shape_of
from dtutils.course.checking.exercise_base import Exercise, Mistake, Result
from dtutils.course.checking.running import Endless, Outcome, is_unfinished, run, students_line
from dtutils.course.source import source_of, without_annotations

Function = Callable[..., Any]


class Case:
    """The arguments of one call. `note` says in plain words what is special about them."""

    def __init__(self, *arguments: Any, note: str = "") -> None:
        self.arguments, self.note = arguments, note


@dataclass(kw_only=True, eq=False, repr=False)
class CodeExercise(Exercise):
    """Write a function.

    Attributes
    ----------
    answer
        The worked solution, with the name and parameters of the student's stub.
    cases
        Smallest first, since the first to fail is shown. A function that returns them
        puts off loading data until a check needs it.
    reference
        Gives the expected values; by default `answer` does.
    judge
        `judge(got, *arguments)` returns a complaint in Markdown, or None if `got` is right.
        It replaces the comparison where several answers are right.
    probe
        `probe(function, *arguments)` replaces the plain call, to call a random function
        many times, say.
    helpers
        Functions that `answer` calls, shown above it in the solution.
    """

    answer: Function
    cases: Sequence[Case] | Callable[[], Sequence[Case]]
    reference: Function | None = None
    judge: Callable[..., str | None] | None = None
    probe: Function | None = None
    helpers: Sequence[Function] = ()
    tolerance: float = 1e-6

    @property
    def correct_answer(self) -> Function:
        return self.answer

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.answer).parameters)

    def all_cases(self) -> Sequence[Case]:
        return self.cases() if callable(self.cases) else self.cases

    def solution_source(self) -> str:
        """The solution as a student can paste it into the notebook."""
        functions = [*self.helpers, self.answer]
        return "\n\n\n".join(without_annotations(source_of(function)) for function in functions)

    def _worked_solution(self) -> Card:
        return Card(f"Solution to {self.id}", verbatim=self.solution_source(), language="python")

    def _judge(self, answer: Any) -> Result:
        name = self.answer.__name__
        if not callable(answer):
            advice = f"Pass the function itself, without calling it: `.check({name})`."
            return Result("failed", advice, f"got: {brief(answer)}")

        cases = self.all_cases()
        for case in cases:
            outcome = self._run(answer, case)
            complaint = self._complaint(outcome, case)
            if complaint is None:
                continue
            if is_unfinished(answer) or isinstance(outcome.error, NotImplementedError):
                advice = f"Replace each `...` in `{name}` with your code and run the cell."
                return Result("not attempted", advice)
            if not self._fits_call(answer, case):
                call = f"{name}({', '.join(self.parameters)})"
                return Result("failed", f"Keep the stub's parameters: the check calls `{call}`.")
            mistake = self._recognise(answer, outcome, case, cases)
            advice = complaint if mistake is None else mistake.message
            return Result("failed", advice, self._evidence(outcome, case))
        return self._passed(f"Your function is right on all {len(cases)} inputs.")

    def _run(self, function: Function, case: Case) -> Outcome:
        return run(partial(self.probe, function) if self.probe else function, case.arguments)

    def _fits_call(self, function: Function, case: Case) -> bool:
        if self.probe is None and inspect.isfunction(function):
            try:
                inspect.signature(function).bind(*case.arguments)
            except TypeError:
                return False
        return True

    def _expected(self, case: Case) -> Any:
        outcome = self._run(self.reference or self.answer, case)
        if outcome.error is not None:
            raise RuntimeError(f"the course's own answer failed: {outcome.error!r}")
        return outcome.value

    def _complaint(self, outcome: Outcome, case: Case) -> str | None:
        """What is wrong with one call, or None."""
        if outcome.error is not None:
            return _about_error(outcome.error)
        got = outcome.value
        if self.judge is None:
            expected = self._expected(case)
            if same(got, expected, self.tolerance):
                return None
            return _about_none(outcome) if got is None else _about_value(got, expected)
        # A judge may call what the student returned, so it runs under the same guards.
        judged = run(partial(self.judge, got), case.arguments)
        if judged.error is None and judged.value is None:
            return None
        if got is None:
            return _about_none(outcome)
        return tidy(
            judged.value or "What you return does not have the form that the task asks for."
        )

    def _recognise(
        self, function: Function, failure: Outcome, failed: Case, cases: Sequence[Case]
    ) -> Mistake | None:
        """The known mistake that behaves most like the student's function, if one does."""
        if isinstance(failure.error, Endless):
            return None
        for mistake in self.mistakes:
            if mistake.sign is not None and failure.error is None:
                shown = run(partial(mistake.sign, failure.value), failed.arguments)
                if shown.error is None and shown.value:
                    return mistake

        suspects = [m for m in self.mistakes if self._alike(failure, self._run(m.wrong, failed))]
        for case in cases:
            if not suspects:
                break
            outcome = self._run(function, case)
            if isinstance(outcome.error, Endless):
                break
            alike = [m for m in suspects if self._alike(outcome, self._run(m.wrong, case))]
            # A NaN in the same place is sign enough, and a second fault should not hide the first.
            second_fault = failure.error is None and (outcome.error or _is_nan(outcome.value))
            if alike or not (_is_nan(failure.value) or second_fault):
                suspects = alike
        return suspects[0] if suspects else None

    def _alike(self, ours: Outcome, theirs: Outcome) -> bool:
        if ours.error is not None or theirs.error is not None:
            return type(ours.error) is type(theirs.error)
        return same(ours.value, theirs.value, self.tolerance)

    def _evidence(self, outcome: Outcome, case: Case) -> str:
        """The input that went wrong, and expected against got."""
        lines = [f"# {case.note}"] if case.note else []
        names = self.parameters
        if self.probe is not None:
            names = list(inspect.signature(self.probe).parameters)[1:]
        for name, argument in zip(names, copy.deepcopy(case.arguments), strict=False):
            lines.append(f"{name} = {brief(argument)}")
        lines.append("")
        if self.judge is None:
            lines.append(f"expected: {brief(self._expected(case))}")
        if outcome.error is None:
            lines.append(f"got:      {brief(outcome.value)}")
        else:
            if not isinstance(outcome.error, Endless | RecursionError):
                lines.append(f"error:    {type(outcome.error).__name__}: {outcome.error}"[:500])
            if place := students_line(outcome.error):
                lines.append(f"at:       {place}")
        if outcome.printed.strip():
            lines.append("printed:  " + outcome.printed.strip().replace("\n", "\n" + " " * 10))
        return "\n".join(lines).strip()


def _is_nan(value: Any) -> bool:
    return is_number(value) and math.isnan(value)


def _about_error(error: BaseException) -> str:
    if isinstance(error, RecursionError):
        return (
            "The recursion never ends on this input. Check that a stopping rule returns before "
            "the function calls itself, and that each call gets a smaller problem."
        )
    if isinstance(error, Endless):
        return (
            "Your function ran for so long on this input that the check stopped it. "
            "Look for a loop whose condition never becomes false."
        )
    if isinstance(error, SystemExit):
        return "Your function asks Python to exit. Use `return` to leave a function."
    if isinstance(error, NameError):
        return (
            "Your function uses a name that has no value yet. Check its spelling, "
            "and that you have run the cells above, with any `import` that it needs."
        )
    if isinstance(error, TypeError) and ("bitwise_xor" in str(error) or "for ^" in str(error)):
        return "In Python, `^` is not a power. Write `p**2` for a square."
    return "Your function stopped with an error on this input."


def _about_none(outcome: Outcome) -> str:
    if outcome.printed.strip():
        return "Your function prints, but returns `None`. Hand the answer back with `return`."
    return "Your function returns `None` on this input. Does every path end in a `return`?"


def _about_value(got: Any, expected: Any) -> str:
    if shape_of(got) != shape_of(expected):
        return f"The answer should be {shape_of(expected)}, but yours is {shape_of(got)}."
    if is_number(expected) and isinstance(got, str):
        return "Your function returns text. Return the number itself."
    if _is_nan(got):
        return "Your function returns NaN (not a number). Look for 0 / 0, or 0 times log 0."
    if same(got, expected, 5e-3):
        return "Very close. If you round, or add a small number for safety, leave that out."
    return "Your function gives a different answer on this input."
