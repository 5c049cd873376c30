"""A teacher's own exercises: registering them, and the tests that they get."""

from dataclasses import replace

import pytest

from dtutils import course
from dtutils.course.authoring import Case, CodeExercise, Mistake, NumberExercise, audit
from dtutils.course.checking import registry
from dtutils.course.checking.mutants import mutants
from tools import mutants as tool


def my_above(values, limit):
    """How many of the values are above the limit."""
    count = 0
    for value in values:
        if value > limit:  # the limit itself is not above
            count += 1
    return count


ABOVE = CodeExercise(
    id="week3/above",
    title="Above",
    task="Write `my_above(values, limit)`.",
    answer=my_above,
    cases=[Case([1], 0), Case([3, 1, 4], 2), Case([2], 2)],
    hints=["Loop.", "Count."],
    mistakes=[Mistake(lambda values, limit: len(values), "Count only some.")],
)
LEAVES = NumberExercise(
    id="01/leaves", title="Leaves", task="?", answer=2, working="Two.", hints=["a", "b"]
)


def test_a_registered_exercise_is_like_any_other():
    before = len(course.exercises(1))
    for _ in range(2):
        course.register([ABOVE], LEAVES)
    assert [ex.id for ex in course.exercises(1)][before:] == ["01/leaves"]
    assert [ex.id for ex in course.exercises()][-2:] == ["week3/above", "01/leaves"]
    assert course.yours_or_ours("week3/above")([5], 1) == 1
    ex = course.exercise("week3/above")
    assert ex.hint().prose == course.exercise(ex.id).hint().prose == "Loop."
    assert ex.check(lambda values, limit: sum(1 for _ in values)).prose == "Count only some."
    assert course.progress("week3").statuses == {"week3/above": "failed"}


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ([replace(ABOVE, id="above")], "a group and a name"),
        ([replace(ABOVE, id="01/entropy")], "already"),
        ([ABOVE, replace(ABOVE)], "Two exercises"),
        ([my_above], "not function"),
    ],
)
def test_a_bad_exercise_is_refused_and_none_is_registered(given, complaint):
    with pytest.raises((ValueError, TypeError), match=complaint):
        course.register(LEAVES, *given)
    assert not registry.REGISTERED


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"cases": [*ABOVE.cases[:2], Case([], 0)]}, "passes: value > limit -> value >= limit"),
        ({"cases": [Case([1], 0), Case([3, 1], 2), Case([2], 2)]}, r"count \+= 1 -> count = 1"),
        ({"cases": [Case([0], 1)] * 3}, "always returns 0"),
        ({"cases": [Case(None, 0)]}, "own solution stops with an error"),
        ({"equivalent": {"x -> y": "Gone."}}, "unlist it: x -> y"),
        ({"reference": lambda values, limit: 7}, "The solution does not pass"),
        ({"hints": ["One."]}, "two hints"),
        ({"task": "$\frac12$"}, "raw string"),
        ({"task": "$x"}, "closing"),
        ({"mistakes": []}, "at least one mistake"),
        ({"mistakes": [Mistake(my_above, "No.")]}, "does not fail"),
        ({"mistakes": [*ABOVE.mistakes, Mistake(lambda v, _: len(v), "Twin.")]}, "another message"),
        ({"answer": lambda values, limit: 0}, "with `def`"),
    ],
)
def test_audit_finds(changes, fault):
    with pytest.raises(AssertionError, match=f"week3/above: .*\n?.*{fault}"):
        audit(replace(ABOVE, **changes))


def test_a_mutant_may_be_listed_with_its_reason():
    ex = replace(ABOVE, cases=[*ABOVE.cases[:2], Case([], 0)])
    name = "value > limit -> value >= limit"
    assert mutants(ex)[name]([2], 2) == 1
    assert audit(replace(ex, equivalent={name: "No value equals the limit."}))
    with pytest.raises(AssertionError):
        audit(replace(ex, equivalent={name: ""}))


def test_audit_runs_a_file_and_leaves_nothing_registered(tmp_path):
    file = tmp_path / "第三周.py"
    source = """
import dtutils as dt
from dtutils.course.authoring import Mistake, NumberExercise
dt.course.register(NumberExercise(
    id="第三周/叶子", title="叶子", task="?", answer=2, working="Two.", hints=["a", "b"],
    mistakes=[Mistake(1, "That is the root.")],
))
"""
    file.write_text(source, encoding="utf-8")
    assert "Exercises tested: 1." in str(audit(file))
    assert not registry.REGISTERED
    file.write_text("x = 1", encoding="utf-8")
    with pytest.raises(AssertionError, match="no exercise"):
        audit(str(file))


def test_the_tool_fails_while_a_mutant_passes(capsys):
    course.register(ABOVE)
    assert tool.main(["week3"]) == 0
    course.register(replace(ABOVE, cases=ABOVE.cases[:2]))
    assert tool.main(["week3/above"]) == 1
    assert "value >= limit" in capsys.readouterr().out
