"""The site on a phone's screen, in Chromium."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from dtutils import course
from dtutils.course.authoring import ChoiceExercise, NumberExercise
from dtutils.course.problems.judging import complaint
from dtutils.course.problems.kinds import KINDS, draw
from dtutils.language import speaking
from tools.notebooks import LESSONS
from tools.site.pages import NAMES

EDITIONS = {"en": "", "zh": "zh/"}
GAIN = "notebooks/02_information_gain.html"
# Gives each answer in turn, and returns the status and the words of each verdict.
ANSWER = """(question, answers) => answers.map((answer) => {
    question.querySelectorAll("input, select").forEach((field, k) => {
        if (field.name === "choice") field.checked = answer.includes(field.value);
        else field.value = answer[k];
    });
    question.closest("form").requestSubmit();
    const verdict = question.querySelector(".verdict").cloneNode(true);
    verdict.querySelectorAll(".math, p:first-child").forEach((part) => part.remove());
    return [verdict.dataset.status, verdict.textContent];
})"""


def letters(markdown):
    return re.sub(r"\$.*?\$|[\W_]", "", markdown, flags=re.DOTALL)


def answers_to(exercise):
    """Right, wrong in each known way, nearly right, a percentage, and partly or wholly wrong."""
    if isinstance(exercise, ChoiceExercise):
        return [exercise.correct_answer, *"abcdefgh"[: len(exercise.options)]]
    right = np.ravel(exercise.answer).astype(float)
    tried = [right, *(np.ravel(mistake.wrong) for mistake in exercise.mistakes), right * 100]
    tried += [right + steps * exercise.tolerance for steps in (-0.9, 1.1, -3.9, 4.1)]
    tried += [np.append(right[:-1], 987), right - 987]
    return [[f"{number:.6f}" for number in numbers] for numbers in tried]


def check_verdicts(page, lesson):
    for exercise in course.exercises(lesson):
        if isinstance(exercise, ChoiceExercise | NumberExercise):
            exercise.hints, answers = (), answers_to(exercise)  # the page names no `hint()`
            question = page.locator(f'[id="{exercise.id.replace("/", "-")}"] .question')
            shown = [(status, letters(text)) for status, text in question.evaluate(ANSWER, answers)]
            results = map(exercise.verdict, answers)
            assert shown == [(result.status, letters(result.prose)) for result in results]


@pytest.mark.parametrize("language", EDITIONS)
@pytest.mark.parametrize("name", [*NAMES.values(), "practice"])
def test_a_page_fits_is_typeset_and_judges_as_the_notebook_does(visit, name, language):
    page = visit(f"{EDITIONS[language]}{name}.html")
    for lesson in (path for path in LESSONS if NAMES[path] == name):
        with speaking(language):
            check_verdicts(page, lesson.name[:2])
        assert page.locator("article mjx-container").count() > 0
    page.evaluate("document.querySelectorAll('article details').forEach((d) => (d.open = true))")
    expect(page.locator("article .math:not(:has(mjx-container)), mjx-merror")).to_have_count(0)
    # The theme clips what sticks out of the article, so that is measured too.
    overflows = "(boxes) => boxes.map((box) => box.scrollWidth - box.clientWidth)"
    assert page.locator("html, article").evaluate_all(overflows) == [0, 0]


def test_practice_problems_are_judged_as_in_the_notebook(visit):
    page = visit("practice.html")
    for kind in KINDS.keys() - {"id3"}:
        questions = page.locator(f"#{kind}-1 .question").all()
        for part, question in zip(draw(kind, 1).question.parts, questions, strict=True):
            tried = part.options or [
                *(part.value + steps * part.tolerance for steps in (0, 1.1, 999)),
                *(wrong for wrong, _ in [*part.slips, *part.other_slips]),
            ]
            shown = question.evaluate(ANSWER, [[str(answer)] for answer in tried])
            faults = [complaint(part, answer) for answer in tried]
            assert [(status == "passed", letters(text)) for status, text in shown] == [
                (fault is None, letters(fault or "")) for fault in faults
            ]


def test_a_number_may_be_typed_in_many_ways(visit):
    question = visit(GAIN).locator('[id="02-ratio_by_hand"] .question')
    halves = ["1/2", " 50 %", "0,5", "０。５", ".5", "5e-1", "", "half", "1/0", "<b>"]
    shown = question.evaluate(ANSWER, [["1", "2", half] for half in halves])
    assert [status for status, _ in shown] == ["passed"] * 6 + ["not attempted"] * 4


def test_a_question_and_its_hint_by_keyboard(visit):
    page, exercise = visit(GAIN), course.exercise("02/phone_numbers")
    box = page.locator('[id="02-phone_numbers"]')
    box.locator(f"[value={exercise.correct_answer}]").press("Space")
    for key in ("Tab", "Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(box.get_by_role("status")).to_contain_text("✓ Correct")
    expect(box.locator("details p").first).to_be_visible()
    expect(box.locator(".solution p").first).to_be_hidden()


def test_a_widget_steps_through_its_frames(visit):
    stepper = visit(GAIN).locator(".stepper")
    before = stepper.locator("img").get_attribute("src")
    stepper.get_by_role("slider").press("End")
    stepper.get_by_role("checkbox").check()
    expect(stepper).to_contain_text("feature: id")
    caption = course.widget_picture(2, feature="id", ratio=True).caption
    assert stepper.locator(".caption").text_content() == caption
    assert stepper.locator("img").get_attribute("src") != before


def test_assertions_are_folded(visit):
    cell = visit(GAIN).locator(".guarded").first
    assert "assert" not in cell.locator("pre").inner_text()
    cell.locator("summary").click()
    assert "assert" in cell.locator("pre").inner_text()


@pytest.mark.parametrize("edition", EDITIONS.values(), ids=EDITIONS)
@pytest.mark.parametrize(
    ("words", "lesson"), [("信息增益", "02_information_gain"), ("out-of-bag", "06_random_forest")]
)
def test_search(visit, edition, words, lesson):
    page = visit(f"{edition}index.html")
    page.locator(".article-header-buttons .search-button__button").click()
    page.keyboard.type(words)
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?q=*")
    results = page.locator("#search-results")
    expect(results.locator(f'a[href*="{lesson}"]').first).to_be_visible()
    expect(results.locator(".search-summary")).not_to_be_empty()
    expect(results.locator('a[href*="docs/sources"]')).to_have_count(0)


def test_the_language_switch_keeps_the_page_and_the_section(visit, address):
    page = visit(f"{GAIN}#gain-ratio")
    page.locator("#gain-ratio").evaluate(
        "(section) => section.scrollIntoView({behavior: 'instant'})"
    )
    page.get_by_role("link", name="中文").click()
    expect(page.locator("article h2", has_text="7. 增益率")).to_be_in_viewport()
    assert page.url.startswith(f"{address}zh/{GAIN}")
    page.get_by_role("link", name="English").click()
    expect(page.locator("#gain-ratio > h2")).to_be_in_viewport()


def test_the_menu_opens_on_a_phone(visit):
    page = visit("index.html")
    page.get_by_role("button", name="Menu").press("Enter")
    page.get_by_role("dialog").get_by_role("link", name="Glossary").click()
    expect(page.locator("article section h1")).to_contain_text("Glossary")
