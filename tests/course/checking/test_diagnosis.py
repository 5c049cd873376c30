"""Which mistake a check names, and which it does not."""

import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from dtutils import course
from dtutils.course.authoring import Case, CodeExercise, Mistake, NumberExercise

COMMON = {"id": "t/trial", "title": "Trial", "task": "Do it.", "hints": ["one", "two"]}


def my_counts(rows, names):
    return [[row.count(name) for name in names] for row in rows]


def my_squares(labels):
    return sum(labels.count(label) ** 2 for label in set(labels))


COUNTS = CodeExercise(**COMMON, answer=my_counts, cases=[Case(["a"], "ab"), Case(["a", "b"], "ab")])
SQUARES = CodeExercise(
    **COMMON, answer=my_squares, cases=[Case([1]), Case([1, 1, 2]), Case([3, 4])]
)


def overwrites(labels):
    total = 0
    for label in set(labels):
        total = labels.count(label) ** 2
    return total


def never_starts(labels):
    for label in set(labels):
        total = labels.count(label) ** 2
    return total


def returns_early(labels):
    total = 0
    for count in pd.Series(labels).value_counts():
        total += count * count
        return total


def loops_over_rows(labels):
    return sum(labels.count(label) ** 2 for label in labels)


def never_resets(labels):
    total = 0
    same = []
    for label in set(labels):
        same += [other for other in labels if other == label]
        total += len(same) ** 2
    return total


def hides_a_function(labels):
    sum = sum(labels.count(label) ** 2 for label in set(labels))  # noqa: F823
    return sum


def shares_rows(rows, names):
    table = [[0] * len(names)] * len(rows)
    for i, row in enumerate(rows):
        for j, name in enumerate(names):
            table[i][j] = row.count(name)
    return table


@pytest.mark.parametrize(
    ("ex", "function", "advice", "line"),
    [
        (SQUARES, overwrites, "Write `+=`", "total = labels.count"),
        (SQUARES, never_starts, "`=`. Set `total = 0` before", "total = labels.count"),
        (SQUARES, returns_early, "inside the loop", "return total"),
        (SQUARES, loops_over_rows, "each distinct value once", "return sum"),
        (SQUARES, never_resets, "`same` is set only once", "same = []"),
        (SQUARES, hides_a_function, "`sum` hides the function", "sum = sum"),
        (COUNTS, shares_rows, "one and the same row", "table = [[0]"),
    ],
)
def test_an_everyday_slip_is_named_with_its_line(ex, function, advice, line):
    result = ex.verdict(function)
    assert advice in result.prose
    assert f"in {function.__name__}: {line}" in result.verbatim.split("look at:")[1]


def test_a_slip_is_not_named_unless_its_repair_is_enough():
    def cubes(labels):
        total = 0
        for label in set(labels):
            total = labels.count(label) ** 3
        return total

    assert SQUARES.verdict(cubes).prose == "Your function gives a different answer on this input."


def with_mistake(wrong, **more):
    cases = [Case([1]), Case([1, 1, 2]), Case([3, 4])]
    return CodeExercise(
        **COMMON, answer=my_squares, cases=cases, mistakes=[Mistake(wrong, "Known.", **more)]
    )


def test_the_type_of_an_error_names_no_mistake():
    ex = with_mistake(lambda labels: labels.size)
    assert ex.verdict(lambda renamed: renamed.size + 1).prose == "Known."
    assert "Known." not in ex.verdict(lambda labels: labels.cuont(1)).prose


def test_an_error_names_a_mistake_only_on_the_same_inputs():
    ex = with_mistake(lambda labels: [labels[1], my_squares(labels)][1])
    assert ex.verdict(lambda labels: [tuple(labels)[1], my_squares(labels)][1]).prose == "Known."
    assert "Known." not in ex.verdict(lambda labels: [labels[2], my_squares(labels)][1]).prose


def test_a_sign_must_show_on_the_same_cases():
    ex = with_mistake(lambda labels: my_squares(labels) - 2, sign=lambda got, labels: got < 1)
    assert ex.verdict(lambda labels: my_squares(labels) - 3).prose == "Known."
    assert "Known." not in ex.verdict(lambda labels: -1).prose


def test_a_gap_is_shown_with_its_line_and_hides_no_typo():
    def untouched(labels):
        counts = ...
        return sum(count**2 for count in counts)

    def typo_above(labels):
        counts = [labels.cuont(label) for label in set(labels)]
        return counts, ...

    def typo_below(labels):
        counts = sum(...)
        return sum(conuts), counts  # noqa: F821

    for function in (untouched, typo_above, typo_below):
        result = SQUARES.verdict(function)
        assert (result.status, result.heading) == ("not attempted", "○ Unfinished")
        assert "..." in result.verbatim.split("\n")[0]
    assert "error" not in SQUARES.verdict(untouched).message
    assert "no attribute 'cuont'" in SQUARES.verdict(typo_above).message
    assert "'conuts' is not defined" in SQUARES.verdict(typo_below).message


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        (0.81, ["0,81", "81%", "81 %", "８１％", "０．８１", "0。81", " .81 ", "0,811"], ["0.81%"]),
        (1510, ["1,510", "1，510", "1,510.0"], ["1,51", "1.510"]),
        (1.51, ["1,510", "1,51"], ["151"]),
        (-0.5, ["−0.5", "-1 / 2"], ["0.5"]),
        (
            [0.6, 0.4],
            ["0.6, 0.4", "0.6，0.4", "[0.6,0.4]", "0,6; 0,4", ["60%", "0,4"]],
            ["0,6,0,4"],
        ),
    ],
)
def test_numbers_are_read_as_people_type_them(answer, right, wrong):
    ex = NumberExercise(**COMMON, answer=answer, working="")
    assert [typed for typed in right if not ex.verdict(typed)] == []
    assert [typed for typed in wrong if ex.verdict(typed).status != "failed"] == []


def test_a_number_in_another_form_is_told_what_to_type():
    ex = NumberExercise(**COMMON, answer=0.81, working="")
    assert "with a point" in ex.verdict((0, 81)).prose  # answer = 0,81
    assert "percentage" in ex.verdict(np.int64(81)).prose


def test_earlier_hints_stay_in_view():
    ex = NumberExercise(**COMMON, answer=1, working="")
    assert str(ex.hint()) == "Hint 1 of 2\n\none"
    assert str(ex.hint()) == "Hint 1 of 2\n\none\n\nHint 2 of 2\n\ntwo"
    assert all(part in ex.hint()._repr_markdown_() for part in ("one", "two", "`ex.solution()`"))


@pytest.mark.parametrize(
    ("cell", "call"),
    [
        ('ex_mixed = course.exercise("01/entropy")', "ex_mixed.hint()"),
        ('练习 = course.exercise(\n    "01/entropy"\n)', "练习.hint()"),
        ('course.exercise("01/entropy")', 'dt.course.exercise("01/entropy").hint()'),
        ("held = course.exercises(1)[0]\nheld", "held.hint()"),
        ('e = course.exercise("01/entropy_by_hand"); e.check(e.answer * 77)', "or run `e.hint()`"),
    ],
)
def test_a_card_shows_the_call_as_it_must_be_typed(cell, call, monkeypatch):
    shell = InteractiveShell.instance()
    try:
        monkeypatch.setattr(shell.history_manager, "enabled", False)
        shell.user_ns["course"] = course
        with capture_output() as captured:
            shell.run_cell(cell, store_history=True).raise_error()
    finally:
        InteractiveShell.clear_instance()
    assert call in captured.outputs[-1].data["text/markdown"]
