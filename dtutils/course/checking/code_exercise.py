"""An exercise whose answer is a function, judged by what it does on several inputs."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from dtutils.course.checking.cards import Card, said, tidy
from dtutils.course.checking.cases import Case, drawn_cases
from dtutils.course.checking.comparing import brief, same
from dtutils.course.checking.conduct import READY_MADE, Arguments, Borrowing
from dtutils.course.checking.exercise_base import Exercise, FaultyExercise, Mistake, Result
from dtutils.course.checking.gaps import gaps, is_empty, unknown_names
from dtutils.course.checking.running import FEW_LINES, Outcome, run, students_line
from dtutils.course.checking.slips import find_slip
from dtutils.course.checking.syntax import Function
from dtutils.course.checking.watchdog import Stop, is_students
from dtutils.course.checking.wording import about_error, about_none, about_value
from dtutils.course.source import source_of, with_remarks_translated, without_annotations
from dtutils.language import sentences, tr


@dataclass(frozen=True)
class Fault:
    """The first thing that is wrong with an answer. `remark` is a last line of evidence."""

    case: Case
    outcome: Outcome
    complaint: str
    remark: str = ""


@dataclass(kw_only=True, eq=False, repr=False)
class CodeExercise(Exercise):
    """An exercise in which the student writes a function.

    Parameters
    ----------
    id, title, task, hints, mistakes, takeaway
        As for every exercise: see docs/authoring.md.
    answer : callable
        The worked solution, with the name and parameters of the student's stub.
    cases : list of Case, or callable
        Smallest first, since the first to fail is shown. A function that returns them
        puts off loading data until a check needs it.
    random_case : callable, optional
        `random_case(rng)` draws one more `Case`, or returns None to draw again. The seeds are
        fixed, so every student meets the same cases.
    n_random : int, default 20
        How many cases to draw.
    reference : callable, optional
        Gives the expected values; by default `answer` does.
    judge : callable, optional
        `judge(got, *arguments)` returns a complaint in Markdown, or None if `got` is right.
        It replaces the comparison where several answers are right.
    probe : callable, optional
        `probe(function, *arguments)` replaces the plain call, to call a random function
        many times, say.
    helpers : list of callable
        Functions that `answer` calls, shown above it in the solution.
    tolerance : float, default 1e-6
        Both relative and absolute.
    may_change : list of str
        The parameters that an answer may change in place.
    forbidden, allowed : list of functions, classes and names of modules
        What an answer may not call, and the exceptions. Unless `answer` calls them itself,
        scikit-learn, XGBoost, LightGBM, `dtutils`' models and `reference` are forbidden already.
    equivalent : dict
        The mutants of `answer` that no input can tell from it, each with the reason.

    Examples
    --------
    >>> def my_share(labels):
    ...     return labels.count("cat") / len(labels)
    >>> ex = CodeExercise(
    ...     id="week1/share", title="Cats", task="Write `my_share(labels)`.", hints=["Count."],
    ...     answer=my_share, cases=[Case(["cat"]), Case(["cat", "dog"])],
    ... )
    >>> ex.check(my_share).passed, ex.check(len).passed
    (True, False)
    """

    answer: Function
    cases: Sequence[Case] | Callable[[], Sequence[Case]]
    random_case: Callable[[np.random.Generator], Case | None] | None = None
    n_random: int = 20
    reference: Function | None = None
    judge: Callable[..., str | None] | None = None
    probe: Function | None = None
    helpers: Sequence[Function] = ()
    tolerance: float = 1e-6
    may_change: Sequence[str] = ()
    forbidden: Sequence[Any] = ()
    allowed: Sequence[Any] = ()
    equivalent: Mapping[str, str] = field(default_factory=dict)
    _expectations: dict[Case, Any] = field(default_factory=dict, init=False)

    @property
    def correct_answer(self) -> Function:
        return self.answer

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.answer).parameters)

    def all_cases(self) -> Sequence[Case]:
        """The written cases, and then the random ones."""
        return self._cases

    @cached_property
    def _cases(self) -> list[Case]:
        written = self.cases() if callable(self.cases) else self.cases
        drawn = drawn_cases(self.random_case, self.n_random) if self.random_case else []
        return [*written, *drawn]

    def solution_source(self) -> str:
        """The solution as a student can paste it into the notebook."""
        functions = [*self.helpers, self.answer]
        return "\n\n\n".join(without_annotations(source_of(function)) for function in functions)

    def accepts(self, function: Function) -> bool:
        """Whether an altered function behaves rightly. Quick: it gives up early on a loop."""
        return self._first_fault(function, max_lines=FEW_LINES) is None

    def _worked_solution(self) -> Card:
        source = with_remarks_translated(self.solution_source())
        return Card(tr("Solution to {id}", id=self.id), verbatim=source, language="python")

    def _judge(self, answer: Any) -> Result:
        name = self.answer.__name__
        if not callable(answer):
            call = f"{self._variable()}.check({name})"
            advice = tr("Pass the function itself, without calling it: `{call}`.", call=call)
            return Result("failed", advice, tr("got: {value}", value=brief(answer)))

        borrowing = self._borrowing(answer)
        fault = self._first_fault(answer, borrowing)
        if fault is None:
            if (refusal := self._borrowed(borrowing)) is not None:
                return refusal
            return self._passed(tr("Your function is right on all {n} inputs.", n=len(self._cases)))
        if is_empty(answer) or isinstance(fault.outcome.error, NotImplementedError):
            advice = tr(
                "Replace each `...` in `{name}` with your code and run the cell.", name=name
            )
            return Result("not attempted", advice)
        if left := gaps(answer):
            return _unfinished(answer, left, fault.outcome)
        if not self._fits_call(answer, fault.case):
            call = f"{name}({', '.join(self.parameters)})"
            return Result(
                "failed", tr("Keep the stub's parameters: the check calls `{call}`.", call=call)
            )

        advice, evidence = fault.complaint, self._evidence(fault)
        if not isinstance(fault.outcome.error, Stop):
            if mistake := self._recognise(answer, fault):
                advice = said(mistake.message)
            elif slip := find_slip(answer, partial(self._mends, fault.case)):
                advice = slip[0]
                evidence += "\n" + tr("look at:  {line}", line=slip[1])
        return Result("failed", advice, evidence)

    def _mends(self, failed: Case, repaired: Function) -> bool:
        outcome = self._run(repaired, failed, max_lines=FEW_LINES)  # most repairs end here
        return self._complaint(outcome, failed) is None and self.accepts(repaired)

    def _first_fault(
        self, function: Function, borrowing: Borrowing | None = None, max_lines: int | None = None
    ) -> Fault | None:
        """A wrong value if there is one; failing that, a changed argument or an unused `rng`."""
        lesser, observer = None, borrowing.observe if borrowing else None
        for case in self._cases:
            arguments = Arguments(self.parameters, self.may_change)
            watched = arguments.watched(function)
            outcome = self._run(watched, case, max_lines=max_lines, observer=observer)
            if complaint := self._complaint(outcome, case):
                return Fault(case, outcome, complaint)
            if lesser is None and arguments.change is not None:
                name, after = arguments.change
                complaint = tr(
                    "Your function changes `{name}`, which belongs to whoever called it. "
                    "Leave it as it is, and work on a copy.",
                    name=name,
                )
                lesser = Fault(
                    case,
                    outcome,
                    complaint,
                    tr("after the call, {name} = {after}", name=name, after=after),
                )
            if lesser is None and arguments.had_generator and case in self._cases[:3]:
                again = self._run(function, case, max_lines=max_lines)
                if not same(again.value, outcome.value):
                    complaint = tr(
                        "With the same seed, your function gives different answers. Take "
                        "all your random numbers from the generator that it is given."
                    )
                    lesser = Fault(case, Outcome(outcome.value), complaint)
        return lesser

    def _run(self, function: Function, case: Case, **guards: Any) -> Outcome:
        called = partial(self.probe, function) if self.probe else function
        return run(called, case.arguments, **guards)

    def _fits_call(self, function: Function, case: Case) -> bool:
        if inspect.isfunction(function):
            try:
                inspect.signature(function).bind(
                    *(self.parameters if self.probe else case.arguments)
                )
            except TypeError:
                return False
        return True

    def _expected(self, case: Case) -> Any:
        if case not in self._expectations:
            outcome = self._run(self.reference or self.answer, case)
            if outcome.error is not None:
                raise FaultyExercise(f"{outcome.error!r} on {brief(case.arguments)}")
            self._expectations[case] = outcome.value
        return self._expectations[case]

    def _complaint(self, outcome: Outcome, case: Case) -> str | None:
        """What is wrong with the result of one call, or None."""
        if outcome.error is not None:
            return about_error(outcome)
        got = outcome.value
        if self.judge is None:
            expected = self._expected(case)
            if same(got, expected, self.tolerance):
                return None
            return about_none(outcome) if got is None else about_value(got, expected)
        # A judge may call what the student returned, so it runs under the same guards.
        judged = run(partial(self.judge, got), case.arguments)
        if judged.error is None and judged.value is None:
            return None
        if got is None:
            return about_none(outcome)
        return tidy(
            judged.value or tr("What you return does not have the form that the task asks for.")
        )

    def _borrowing(self, answer: Function) -> Borrowing:
        shipped = [
            function
            for function in (self.reference, self.answer)
            if inspect.isfunction(function) and not is_students(function.__code__.co_filename)
        ]
        others = [f for f in shipped if not (f is answer is self.answer)]
        return Borrowing([*self.forbidden, *others, *READY_MADE], self.allowed)

    def _borrowed(self, theirs: Borrowing) -> Result | None:
        """The verdict on a right answer that a library worked out."""
        if not theirs.found:
            return None
        ours = self._borrowing(self.answer)
        self._first_fault(self.answer, ours)
        for item, (name, line) in theirs.found.items():
            if item in self.forbidden or item not in ours.found:
                advice = tr(
                    "Your answers are right, but they come from `{name}`, which does the "
                    "work for you. This exercise asks you to write those steps yourself.",
                    name=name,
                )
                return Result("failed", advice, line and tr("at: {line}", line=line))
        return None

    def _recognise(self, function: Function, fault: Fault) -> Mistake | None:
        """The known mistake that behaves as the student's function does on every case."""
        suspects = list(self.mistakes)
        never_ran = set(map(id, suspects))  # those that have raised an error on every case
        other_text = set()  # those whose error has had another text than the student's
        for case in [fault.case, *(case for case in self._cases if case is not fault.case)]:
            if not suspects:
                return None
            theirs = fault.outcome if case is fault.case else self._run(function, case)
            for mistake in list(suspects):
                known = self._run(mistake.wrong, case)
                if not self._alike(mistake, known, theirs, case):
                    suspects.remove(mistake)
                elif known.error is None:
                    never_ran.discard(id(mistake))
                elif str(known.error) != str(theirs.error):
                    other_text.add(id(mistake))
        # To fail everywhere with the same type of error is no likeness.
        return next((m for m in suspects if id(m) not in never_ran & other_text), None)

    def _alike(self, mistake: Mistake, known: Outcome, theirs: Outcome, case: Case) -> bool:
        if known.error is not None or theirs.error is not None:
            return type(known.error) is type(theirs.error)
        if mistake.sign is None:
            return same(theirs.value, known.value, self.tolerance)
        signs = [run(partial(mistake.sign, o.value), case.arguments) for o in (known, theirs)]
        if bool(signs[0].value) != bool(signs[1].value):
            return False
        # Where the sign does not show, the answer must not be wrong in some other way.
        wrong = [self._complaint(outcome, case) is not None for outcome in (known, theirs)]
        return bool(signs[0].value) or wrong[0] or not wrong[1]

    def _evidence(self, fault: Fault) -> str:
        """The input that went wrong, and expected against got."""
        case, outcome = fault.case, fault.outcome
        lines = [f"# {said(case.note)}"] if case.note else []
        for name, argument in zip(self._case_names(), case.arguments, strict=False):
            lines.append(f"{name} = {brief(argument)}")
        lines.append("")
        if fault.remark:
            return "\n".join([*lines, fault.remark])
        if self.judge is None:
            lines.append(tr("expected: {value}", value=brief(self._expected(case))))
        if outcome.error is None:
            lines.append(tr("got:      {value}", value=brief(outcome.value)))
        else:
            lines += _error_lines(outcome.error)
        if outcome.printed:
            printed = outcome.printed.replace("\n", "\n" + " " * 10)
            lines.append(tr("printed:  {text}", text=printed))
        return "\n".join(lines).strip()

    def _case_names(self) -> list[str]:
        """A probe's own names for a case's arguments, if it has any."""
        own = inspect.getfullargspec(self.probe).args[1:] if self.probe else []
        return own or self.parameters


def _error_lines(error: BaseException) -> list[str]:
    lines = []
    if not isinstance(error, Stop | RecursionError):
        described = f"{type(error).__name__}: {error}"
        lines.append(tr("error:    {error}", error=described[:490]))
    if place := students_line(error):
        lines.append(tr("at:       {place}", place=place))
    return lines


def _unfinished(function: Function, left: list[str], outcome: Outcome) -> Result:
    advice = tr("Your function is unfinished. Replace each `...` with your code and run the cell.")
    lines, error = [tr("gap:      {gap}", gap=gap) for gap in left], outcome.error
    unknown = unknown_names(function)
    if unknown and not isinstance(error, NameError):
        name, place = unknown[0]
        missing = f"NameError: name {name!r} is not defined"
        met = [tr("error:    {error}", error=missing), tr("at:       {place}", place=place)]
    elif error is None or isinstance(error, Stop) or "ellipsis" in str(error).lower():
        met = []
    else:
        met = [] if students_line(error) in left and not unknown else _error_lines(error)
    if met:
        also = tr("There is also an error. It may come from a gap, or be a slip of its own.")
        advice = sentences(advice, also)
    return Result("not attempted", advice, "\n".join(lines + met), heading=tr("○ Unfinished"))
