"""What must hold for each exercise of each lesson."""

import re

import pytest

from dtutils import course
from dtutils.course.authoring import ChoiceExercise, CodeExercise, NumberExercise
from dtutils.course.checking.cards import tidy
from dtutils.course.checking.running import run
from dtutils.course.lessons import lessons_with

ALL = course.exercises()


def each(kind=object):
    return pytest.mark.parametrize(
        "ex", [ex for ex in ALL if isinstance(ex, kind)], ids=lambda ex: ex.id
    )


def test_each_of_the_eight_lessons_has_its_share():
    assert all(len(course.exercises(lesson)) >= 5 for lesson in range(1, 9))
    assert sum(isinstance(ex, CodeExercise) for ex in ALL) >= 24


@pytest.mark.parametrize("lesson", lessons_with("exercises"))
def test_ids_are_distinct_and_start_with_their_lesson(lesson):
    ids = [ex.id for ex in course.exercises(lesson)]
    assert len(set(ids)) == len(ids)
    assert all(re.fullmatch(rf"{lesson}/[a-z0-9_]+", id) for id in ids)


@each()
def test_the_solution_passes(ex):
    result = ex.check(ex.correct_answer)
    assert result.passed, result.message


@each()
def test_no_answer_is_not_attempted(ex):
    def stub(*arguments): ...

    assert ex.check(stub if isinstance(ex, CodeExercise) else ...).status == "not attempted"


@each()
def test_each_known_mistake_fails_with_its_own_message(ex):
    messages = [tidy(mistake.message) for mistake in ex.mistakes]
    assert messages, "name at least one mistake"
    assert len(set(messages)) == len(messages)
    for mistake, message in zip(ex.mistakes, messages, strict=True):
        result = ex.check(mistake.wrong)
        assert result.status == "failed", message
        assert message in result.message


@each()
def test_hints_come_one_at_a_time(ex):
    ex = course.exercise(ex.id)
    assert len(set(ex.hints)) == len(ex.hints) >= 2
    assert [ex.hint().prose for _ in ex.hints] == [tidy(hint) for hint in ex.hints]


@each()
def test_the_text_is_well_formed(ex):
    messages = [mistake.message for mistake in ex.mistakes]
    for text in [ex.card().prose, ex.solution().prose, ex.takeaway, *ex.hints, *messages]:
        assert not re.search(r"[\a\b\f\r\t\v]", text), "LaTeX needs a raw string"
        assert re.sub(r"`[^`]*`|\\\$", "", text).count("$") % 2 == 0, text


@each(CodeExercise)
def test_no_constant_passes(ex):
    cases = ex.all_cases()
    assert len(cases) >= 3
    answers = [run(ex.answer, case.arguments).value for case in cases[:2]]
    for constant in [0, 1.0, "a", [], *answers]:
        assert ex.check(lambda *_, constant=constant, **__: constant).status == "failed"


@each(CodeExercise)
def test_the_solution_explains_itself(ex):
    assert ex.answer.__doc__
    assert "# " in ex.solution_source()


@each(CodeExercise)
def test_a_failure_reads_the_same_every_time(ex):
    first, second = (ex.check(lambda *_, **__: "?").message for _ in range(2))
    assert first == second
    assert " at 0x" not in first, "pass plain data or named functions as a case's arguments"


@each(NumberExercise)
def test_a_number_is_checked_closely_but_fairly(ex):
    numbers = list(ex.answer) if hasattr(ex.answer, "__len__") else [ex.answer]
    assert ex.check([number + ex.tolerance / 2 for number in numbers]).passed
    assert not ex.check([number + ex.tolerance * 2 for number in numbers]).passed
    assert ex.working.strip()


@each(ChoiceExercise)
def test_a_choice_has_a_reason_for_each_option(ex):
    assert len(ex.options) >= 3
    assert ex.correct_answer
    assert all(tidy(option.reason) in str(ex.solution()) for option in ex.options)
