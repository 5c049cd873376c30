"""Exercises and practice problems that can be answered on the page.

The package judges each telling answer while the site is built. The page only finds the first of
those that the reader's answer matches, so its verdicts are the notebook's.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from itertools import combinations, groupby
from string import ascii_lowercase
from typing import Any

import numpy as np

from dtutils.course.authoring import ChoiceExercise, NumberExercise
from dtutils.course.checking.cards import Card, fenced, said
from dtutils.course.checking.exercise_base import Exercise, Result
from dtutils.course.problems.exercise import Problem, written_table
from dtutils.course.problems.judging import complaint
from dtutils.course.problems.kinds import KINDS, draw
from dtutils.course.problems.question import Part
from dtutils.inspection.writing import joined
from dtutils.language import tr
from tools.site.markup import around, blocks, folded, tag
from tools.site.words import say

FAR = 1e12  # no exercise's answer


def exercise(ex: Exercise, stub: str) -> str:
    form = fenced(stub, "python")
    if isinstance(ex, ChoiceExercise):
        form = _form(_choice(ex))
    elif isinstance(ex, NumberExercise):
        form = _form(_numbers(ex))
    title = tag("p", escape(say("Exercise · {title}", title=said(ex.title))), class_="title")
    return _box(ex, title, said(ex.task), form)


def problem(ex: Problem, is_titled: bool = True) -> str:
    task = joined("\n\n", [ex.story().setting, written_table(ex.table), *ex.question.task])
    parts = ex.question.parts
    # A whole tree is drawn on paper, and compared with the solution.
    form = "" if isinstance(parts[0].value, dict) else _form(*map(_part, parts))
    title = tag("p", escape(say("Practice · {title}", title=ex.title)), class_="title")
    return _box(ex, title if is_titled else "", task.markdown, form)


def practice_page() -> str:
    advice = say(
        "Work these on paper, with a calculator, and round to three decimals. In a notebook, the "
        "line under each problem gives it again, and any other seed gives a new one."
    )
    sections = []
    for title, problems in groupby((draw(kind, 1) for kind in KINDS), lambda ex: ex.title):
        sections.append(f"## {title}")
        for ex in problems:
            sections += [problem(ex, is_titled=False), fenced(ex.call, "python")]
    return blocks("# " + say("Practice problems"), advice, *sections)


def _box(ex: Exercise, *body: str) -> str:
    hints = [folded(card.heading, card.prose) for card in (ex.hint() for _ in ex.hints)]
    solution = folded(
        say("Solution"), _body(ex.solution()), said(ex.takeaway), kind="fold solution"
    )
    return around("div", *body, *hints, solution, class_="exercise", id=ex.id.replace("/", "-"))


def _body(card: Card) -> str:
    return blocks(card.prose, card.verbatim and fenced(card.verbatim, card.language))


def _form(*questions: str) -> str:
    submit = tag("p", tag("button", escape(say("Check")), class_="button main"))
    return around("form", *questions, submit, autocomplete="off")


def _question(fields: str, rules: Sequence[str], unanswered: str) -> str:
    """Its fields, the verdicts that it may get, and the place where one of them is shown."""
    blank = _rule(None, Result("not attempted", unanswered))
    verdicts = blocks(":::no-search", blank, *rules, ":::")
    shown = tag("div", "", class_="verdict", role="status")
    return around("div", fields, verdicts, shown, class_="question")


def _rule(values: Sequence[Any] | None, result: Result, tolerance: float = 0) -> str:
    """`result` is for answers within `tolerance` of the `values`. A None among them is any."""
    return around(
        "template",
        f"**{result.heading}**",
        result.prose,
        data_values=json.dumps(values),
        data_tolerance=tolerance,
        data_status=result.status,
    )


def _choice(ex: ChoiceExercise) -> str:
    letters, is_single = ascii_lowercase[: len(ex.options)], len(ex.correct_answer) == 1
    box = {"type": "radio" if is_single else "checkbox", "name": "choice"}
    options = [
        around("label", tag("input", value=letter, **box), f"**({letter})** {said(option.text)}")
        for letter, option in zip(letters, ex.options, strict=True)
    ]
    legend = say("Choose one.") if is_single else say("Choose all that are right.")
    sizes = range(1, 2 if is_single else len(letters) + 1)
    answers = ["".join(chosen) for size in sizes for chosen in combinations(letters, size)]
    rules = [_rule([answer], ex.verdict(answer)) for answer in answers]
    return _question(around("fieldset", tag("legend", escape(legend)), *options), rules, legend)


def _numbers(ex: NumberExercise) -> str:
    n = np.size(ex.answer)
    labels = [say("Number {place}", place=k + 1) for k in range(n)] if n > 1 else [say("Answer")]
    fields = tag("div", "".join(map(_field, labels)), class_="fields")
    advice = say("Type a number in each box, such as `0.25` or `1/4`.")
    return _question(fields, list(_number_rules(ex)), advice)


def _number_rules(ex: NumberExercise) -> Iterator[str]:
    """In the order in which `NumberExercise` tries them."""
    right, tolerance = np.ravel(ex.answer).astype(float), ex.tolerance
    plain = replace(ex, mistakes=(), hints=())
    for values in [right, *(np.ravel(mistake.wrong) for mistake in ex.mistakes)]:
        yield _rule(values.tolist(), ex.verdict(values.tolist()), tolerance)
    yield _rule(right.tolist(), plain.verdict((right + 2 * tolerance).tolist()), 4 * tolerance)
    if max(percent := (100 * right).tolist()) > 1:
        yield _rule(percent, plain.verdict(percent), 100 * tolerance)
    for size in reversed(range(len(right))):
        for kept in combinations(range(len(right)), size):
            some = [float(value) if k in kept else None for k, value in enumerate(right)]
            yield _rule(some, plain.verdict([FAR if v is None else v for v in some]), tolerance)


def _part(part: Part) -> str:
    def verdict(judged: Part, answer: Any) -> Result:
        fault = complaint(judged, answer)
        return Result("failed", fault) if fault else Result("passed", "")

    if part.options:
        options = "".join(tag("option", escape(name)) for name in ["", *part.options])
        field = tag("label", tag("span", escape(part.label)) + tag("select", options))
        rules = [_rule([name], verdict(part, name)) for name in part.options]
        return _question(tag("div", field, class_="fields"), rules, tr("Not answered yet."))
    value, tolerance, plain = part.value, part.tolerance, replace(part, slips=(), other_slips=())
    telling = [value, *(wrong for wrong, _ in [*part.slips, *part.other_slips])]
    rules = [_rule([float(number)], verdict(part, number), tolerance) for number in telling]
    rules.append(_rule([float(value)], verdict(plain, value + 2 * tolerance), 3 * tolerance))
    rules.append(_rule([None], verdict(plain, FAR)))
    advice = tr("This should be a number, such as `0.25`.")
    return _question(tag("div", _field(part.label), class_="fields"), rules, advice)


def _field(label: str) -> str:
    # Not a numeric field, whose keypad on a phone may lack the minus sign and the slash.
    box = tag("input", type="text", autocapitalize="off", spellcheck="false")
    return tag("label", tag("span", escape(label)) + box)
