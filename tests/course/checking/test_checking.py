"""How a check treats what students really write."""

import math
import sys
import warnings
from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from dtutils import course
from dtutils.course.authoring import (
    Case,
    ChoiceExercise,
    CodeExercise,
    Mistake,
    NumberExercise,
    Option,
    same,
)
from dtutils.course.checking import running
from dtutils.course.source import without_annotations, without_docstrings

COMMON = {"id": "00/trial", "title": "Trial", "task": "Do it.", "hints": ["one", "two"]}


def my_shares(counts):
    return [count / sum(counts) for count in counts]


SHARES = CodeExercise(
    **COMMON,
    answer=my_shares,
    cases=[Case([2]), Case([1, 2]), Case([0, 1, 3], note="a zero")],
    mistakes=[Mistake(lambda counts: [c / max(counts) for c in counts], "Divided by the maximum.")],
)


@pytest.mark.parametrize("container", [tuple, np.array, pd.Series, iter, np.float32])
def test_any_container_passes(container):
    assert SHARES.check(lambda renamed: container(my_shares(renamed))).passed


def test_a_mistake_is_known_by_behaviour_and_shown_on_the_smallest_input():
    message = SHARES.check(lambda counts: np.array(counts) / np.max(counts)).message
    assert "Divided by the maximum." in message
    assert "counts = [1, 2]\n\nexpected: [0.3333333, 0.6666667]\ngot:      [0.5, 1.0]" in message
    # Agreeing with the mistake on the failing input alone is a coincidence.
    assert "maximum" not in SHARES.check(lambda c: [0.5, 1][-len(c) :]).message


def crashes(counts):
    return counts[5]


def recurses(counts):
    copied = list(counts)
    return recurses(copied)


def loops(counts):
    while counts:
        try:
            print(counts)
        except Exception:
            continue


def yields_for_ever(counts):
    while True:
        yield 1


def prints(counts):
    print(my_shares(counts))


def exits(counts):
    sys.exit(1)


@pytest.mark.parametrize(
    ("function", "phrases"),
    [
        (crashes, ["IndexError", "in crashes: return counts[5]"]),
        (recurses, ["recursion never ends", "in recurses: return recurses(copied)"]),
        (loops, ["ran for so long", "in loops"]),
        (yields_for_ever, ["a sequence of 1 value"]),
        (prints, ["prints, but returns `None`", "printed:  [1.0]"]),
        (exits, ["Use `return`", "sys.exit(1)"]),
        (lambda counts: counts.sort(), ["returns `None`"]),
        (lambda counts: 1.0, ["should be a sequence of 1 value, but yours is a single value"]),
        (lambda counts: [my_shares(counts)], ["a table of 1 × 1"]),
        (lambda counts: np.round(my_shares(counts), 3), ["If you round"]),
        (lambda counts: np.concatenate(counts), ["ValueError", "np.concatenate(counts)"]),
        (lambda counts, total: [count / total for count in counts], ["my_shares(counts)"]),
        ([1.0], ["without calling it"]),
    ],
)
def test_a_fault_becomes_a_kind_message(function, phrases, monkeypatch, capsys):
    monkeypatch.setattr(running, "MAX_LINES", 500_000)
    tracer = sys.gettrace()
    result = SHARES.check(function)
    assert result.status == "failed"
    assert all(phrase in result.message for phrase in phrases), result.message
    assert len(result.message) < 3000
    assert capsys.readouterr().out == ""
    assert sys.gettrace() is tracer


def test_warnings_do_no_harm():
    def rough(counts):
        shares = my_shares(counts)
        warnings.warn("careful", stacklevel=1)
        np.log(0)
        return shares

    with warnings.catch_warnings(record=True, action="always") as leaked:
        assert SHARES.check(rough).passed
        assert SHARES.check(rough).passed
    assert not leaked


def test_gaps_are_not_attempted_but_a_leftover_is():
    def scaffold(counts):
        total = ...
        return [count / total for count in counts]

    def leftover(counts):
        ...
        return np.array(counts)[..., None]

    assert SHARES.check(scaffold).status == "not attempted"
    assert SHARES.check(leftover).status == "failed"


def test_a_judge_takes_any_right_answer_and_a_sign_names_a_random_mistake():
    def my_draw(n):
        return np.random.default_rng().integers(n, size=n)

    def judge(got, n):
        return None if len(got) == n > len(set(got)) else "Draw again."

    def shuffled(n):
        return np.random.default_rng().permutation(n)

    mistake = Mistake(shuffled, "No repeats.", sign=lambda got, n: len(set(got)) == n)
    ex = CodeExercise(**COMMON, answer=my_draw, cases=[Case(50)], judge=judge, mistakes=[mistake])
    assert ex.check(my_draw).passed
    assert "No repeats." in ex.check(shuffled).message
    assert "Draw again." in ex.check(lambda n: [1]).message
    assert "form that the task asks for" in ex.check(lambda n: n).message


@pytest.mark.parametrize(
    ("got", "expected", "agree"),
    [
        (Counter("aab"), {"a": 2, "b": 1}, True),
        (pd.Series({"b": 1, "a": 2}), {"a": 2, "b": 1}, True),
        (pd.DataFrame([[True, False]]), np.array([[1, 0]]), True),
        ((np.str_("a"), np.array(2)), ["a", 2], True),
        ([1, 1], {1, 2}, False),
        ({1, 2}, [1, 2], False),
        ("ab", ["a", "b"], False),
        ("1", 1, False),
        (math.nan, 0.0, False),
        (pd.NA, "a", False),
        ({"a": 1, "c": 0}, {"a": 1}, False),
    ],
)
def test_answers_are_compared_by_contents(got, expected, agree):
    assert same(got, expected) is agree


def test_numbers_by_hand():
    one = NumberExercise(**COMMON, answer=2 / 3, working="", mistakes=[Mistake(1.5, "Upside.")])
    assert all(one.check(a).passed for a in (0.67, 0.667, "2/3", Fraction(2, 3), np.array([2 / 3])))
    assert "Close" in one.check(0.65).message
    assert "Upside." in one.check("3/2").message
    assert all(one.check(a).status == "failed" for a in ("much", math.nan, {}, len, [1, 2], "1/0"))
    two = NumberExercise(**COMMON, answer=[1, 2], working="")
    assert two.check((1, 2)).passed
    assert "number 2" in two.check([1, 3]).message
    assert two.check([1, ...]).status == "not attempted"


def test_choices():
    options = [Option(text, f"Why {text}.", correct=text != "y") for text in "xyz"]
    ex = ChoiceExercise(**COMMON, options=options)
    assert all(ex.check(a).passed for a in ("ac", "C, A", "(a) and (c)", ["a", "c"], {"c", "a"}))
    assert "one more" in ex.check("a").message
    assert ex.check("abc").message == "(b) Why y."
    assert all("a to c" in ex.check(a).message for a in (1, "?", "d"))
    assert all(ex.check(a).status == "not attempted" for a in ("", " ", ...))
    assert all(ex.check(a).passed for a in ("ａｃ", "（Ａ）、（Ｃ）", "a和c"))


def test_a_students_text_cannot_leave_its_code_block():
    markdown = SHARES.check(lambda counts: "``` <b>$x$")._repr_markdown_()
    before, inside, after = markdown.split("````")
    assert "<b>$x$" in inside
    assert "<b>" not in before + after


def test_progress_follows_the_latest_check_and_a_stand_in_earns_nothing():
    ex = course.exercise("01/entropy")

    def mine(labels):
        return sum(n / len(labels) * math.log2(len(labels) / n) for n in Counter(labels).values())

    ex.check(mine)
    assert course.progress(1).statuses[ex.id] == "passed"
    assert course.yours_or_ours(ex.id, mine) is mine
    ex.check(crashes)
    assert course.yours_or_ours(ex.id, crashes)(list("abcd")) == 2
    assert course.progress("01").statuses[ex.id] == "failed"
    assert not course.progress(1).complete


def test_nan_is_explained_when_no_known_mistake_fits():
    def first_label_against_the_rest(labels):
        p = np.mean(np.array(labels) == labels[0])
        return -p * np.log2(p) - (1 - p) * np.log2(1 - p)

    assert "log 0" in course.exercise("01/entropy").check(first_label_against_the_rest).message


def test_an_unknown_exercise_lists_the_known_ones():
    with pytest.raises(ValueError, match="01/entropy"):
        course.exercise("01/entorpy")


@pytest.fixture
def shell():
    yield InteractiveShell.instance()
    InteractiveShell.clear_instance()


@pytest.mark.parametrize(
    ("cell", "cards"),
    [
        ('ex = course.exercise("01/entropy")', 1),
        ('course.exercise("01/entropy")', 1),
        ("ex", 1),
        ("ex.check(len)", 1),
        ("ex.hint(); ex.solution()", 2),
        ("course.exercises(1);", 0),
    ],
)
def test_a_notebook_shows_each_card_once(shell, cell, cards, monkeypatch):
    monkeypatch.setattr(shell.history_manager, "enabled", False)
    shell.run_cell('from dtutils import course; ex = course.exercise("01/entropy")', True)
    with capture_output() as captured:
        shell.run_cell(cell, store_history=True).raise_error()
    assert sum("text/markdown" in output.data for output in captured.outputs) == cards


def test_source_is_shown_without_docstrings_and_pasted_without_annotations():
    source = '''def f(
    x: "数" = 1, *, y: int = 2
) -> int:
    """Gone."""

    z: int = x  # 留下
    return z'''
    shown = without_annotations(without_docstrings(source))
    assert shown == "def f(x=1, *, y=2):\n    z = x  # 留下\n    return z"
    assert str(course.show_source(crashes)) == "def crashes(counts):\n    return counts[5]"


def test_a_pasted_answer_that_fails_says_why(shell, monkeypatch):
    monkeypatch.setattr(shell.history_manager, "enabled", False)
    shell.run_cell("def my_entropy(labels):\n    return Counter(labels)", True)
    with capture_output() as captured:
        cell = 'from dtutils import course; f = course.yours_or_ours("01/entropy", my_entropy)'
        shell.run_cell(cell, store_history=True).raise_error()
    (shown,) = [output.data["text/plain"] for output in captured.outputs]
    assert "stands in" in shown
    assert "name 'Counter' is not defined" in shown
    assert "line 2, in my_entropy: return Counter(labels)" in shown


@pytest.mark.parametrize("number", [float, np.float64])
def test_a_caret_for_a_power_is_named(number):
    assert "`^` is not a power" in SHARES.check(lambda counts: number(counts[0]) ^ 2).message
