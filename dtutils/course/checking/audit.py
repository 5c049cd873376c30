"""Test exercises themselves: a teacher's, and in the same way the course's."""

import os
import re
import runpy
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from dtutils.course.checking import registry
from dtutils.course.checking.cards import GREEN, Card, said
from dtutils.course.checking.code_exercise import CodeExercise
from dtutils.course.checking.exercise_base import Exercise
from dtutils.course.checking.mutants import mutation_faults
from dtutils.course.checking.paper_exercises import ChoiceExercise, NumberExercise
from dtutils.course.checking.running import run
from dtutils.course.checking.syntax import syntax_of
from dtutils.language import tr


def audit(
    exercises: str | os.PathLike[str] | Exercise | Iterable[Exercise], *, mutants: bool = True
) -> Card:
    """Test exercises as the course's own are tested. docs/authoring.md lists the tests.

    Parameters
    ----------
    exercises : path, Exercise or list of Exercise
        A path names a Python file. It is run, and every exercise that it registers or gives
        a name to is tested.
    mutants : bool, default True
        Whether to make each small change to each solution, and see that the check fails.

    Returns
    -------
    Card
        It says how many exercises were tested.

    Raises
    ------
    AssertionError
        With every fault, each after its exercise's id.

    Examples
    --------
    >>> import dtutils as dt
    >>> audit(dt.course.exercise("01/gini"), mutants=False)
    Exercises tested: 1. No fault was found.
    """
    if isinstance(exercises, str | os.PathLike):
        exercises = _exercises_in(Path(exercises))
    listed = [exercises] if isinstance(exercises, Exercise) else list(exercises)
    ids = [ex.id for ex in listed]
    found = [f"{id}: Two exercises have this id." for id in sorted(set(ids)) if ids.count(id) > 1]
    for ex in listed:
        found += [f"{ex.id}: {fault}" for fault in _faults(replace(ex), mutants)]
    if found or not listed:
        raise AssertionError("\n".join(found) or "There is no exercise to test.")
    return Card(
        "", tr("Exercises tested: {n}. No fault was found.", n=len(listed)), colour=GREEN
    ).show()


def _exercises_in(path: Path) -> list[Exercise]:
    before = dict(registry.REGISTERED)
    try:
        values = list(runpy.run_path(str(path)).values())
        values += [ex for id, ex in registry.REGISTERED.items() if before.get(id) is not ex]
    finally:
        registry.REGISTERED.clear()
        registry.REGISTERED.update(before)
    values += [item for value in values if isinstance(value, list) for item in value]
    return list(dict.fromkeys(value for value in values if isinstance(value, Exercise)))


def _faults(ex: Exercise, mutants: bool) -> Iterator[str]:
    if not registry.ID.fullmatch(ex.id):
        yield 'The id must be a group and a name, such as "week3/error_rate".'
    if isinstance(ex, CodeExercise) and syntax_of(ex.answer) is None:
        yield "Write the solution with `def`, in a file or a cell, so that it can be shown."
        return
    if not (result := ex.verdict(ex.correct_answer)):
        yield f"The solution does not pass. {result.message}"
        return
    yield from _text_faults(ex)
    yield from _mistake_faults(ex)
    if isinstance(ex, CodeExercise):
        yield from _code_faults(ex)
        yield from mutation_faults(ex) if mutants else []
    elif isinstance(ex, NumberExercise):
        yield from _number_faults(ex)
    elif isinstance(ex, ChoiceExercise):
        if len(ex.options) < 3:
            yield "Give at least three options."
        if not all(option.reason.strip() for option in ex.options):
            yield "Give each option its reason."


def _text_faults(ex: Exercise) -> Iterator[str]:
    if isinstance(ex.hints, str) or not len(set(ex.hints)) == len(ex.hints) >= 2:
        yield "Give a list of at least two hints, all different."
    messages = [mistake.message for mistake in ex.mistakes]
    solution = ex._worked_solution().prose
    for text in [ex.card().prose, solution, ex.takeaway, *ex.hints, *messages]:
        if re.search(r"[\a\b\f\r\t\v]", text):
            yield f'LaTeX needs a raw string, r"...": {text!r}'
        if re.sub(r"`[^`]*`|\\\$", "", text).count("$") % 2:
            yield f"A formula lacks its closing $: {text!r}"


def _mistake_faults(ex: Exercise) -> Iterator[str]:
    messages = [said(mistake.message) for mistake in ex.mistakes]
    if not messages:
        yield "Name at least one mistake."
    if len(set(messages)) < len(messages):
        yield "Two mistakes have the same message."
    for mistake, message in zip(ex.mistakes, messages, strict=True):
        result = ex.verdict(mistake.wrong)
        if result.status != "failed":
            yield f"This mistake does not fail, so add a case that shows it: {message}"
        elif message not in result.message:
            yield f"This mistake: {message}\n    gets another message: {result.prose}"


def _code_faults(ex: CodeExercise) -> Iterator[str]:
    def stub(*arguments: Any) -> None: ...

    cases = ex.all_cases()
    if len(cases) < 3:
        yield "Give at least three cases."
    if ex.verdict(stub).status != "not attempted":
        yield "A function that does nothing passes."
    answers = [run(ex.answer, case.arguments).value for case in cases[:2]]
    for constant in [0, 1.0, "a", [], *answers]:
        if ex.accepts(lambda *_, constant=constant, **__: constant):
            yield f"A function that always returns {constant!r} passes."
    if not ex.answer.__doc__ or "# " not in ex.solution_source():
        yield "Students read the solution: give it a docstring and at least one comment."
    first, second = (replace(ex).verdict(lambda *_, **__: "?").message for _ in range(2))
    if first != second or " at 0x" in first:
        yield "A failure reads differently each time. Seed the cases, and pass plain data."


def _number_faults(ex: NumberExercise) -> Iterator[str]:
    numbers = np.atleast_1d(np.asarray(ex.answer, dtype=float))
    if not ex.verdict(numbers + ex.tolerance / 2):
        yield "An answer within the tolerance fails."
    if ex.tolerance and ex.verdict(numbers + ex.tolerance * 2):
        yield "An answer outside the tolerance passes."
    if not ex.working.strip():
        yield "Give the working."
