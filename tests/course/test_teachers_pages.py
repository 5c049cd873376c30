"""The teacher's guide, the glossary and the lessons' links keep up with the lessons."""

import re
from pathlib import Path

import nbformat
import pytest

from dtutils import course
from dtutils.course.authoring import CodeExercise
from dtutils.course.problems.kinds import KINDS
from tools.notebooks import FOLDER, LESSONS

ROOT = Path(__file__).parents[2]
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)

EXERCISE_ID = re.compile(r"`(\d\d/\w+)`")
CHINESE_WORD = re.compile(r"[\u4e00-\u9fff]+")


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def section(heading):
    return page("teaching.md").split(f"\n## {heading}\n")[1].split("\n## ")[0]


def prose(path):
    cells = nbformat.read(path, as_version=4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def test_the_objectives_list_every_exercise_once_under_its_lesson_and_kind():
    rows = re.findall(r"^\| (\d+) \|.*\|(.*)\|(.*)\|$", section("Objectives and exercises"), re.M)
    listed = [
        (id, int(lesson), is_code)
        for lesson, code, paper in rows
        for cell, is_code in ((code, True), (paper, False))
        for id in EXERCISE_ID.findall(cell)
    ]
    real = [(ex.id, int(ex.id[:2]), isinstance(ex, CodeExercise)) for ex in course.exercises()]
    assert sorted(listed) == sorted(real)


def test_the_timetable_has_the_lessons_own_times_and_every_kind_of_problem():
    table = section("Before the term")
    rows = re.findall(r"^\| \d+ .*? \| (\d) \| (\d+) \| (.*?) \|", table, re.M)
    done = 0
    for path, (sittings, minutes, weeks) in zip(LESSONS, rows, strict=True):
        word, stated = re.search(r"(\w+) sittings?\b[^.]* (\d+) minutes", prose(path)).groups()
        assert (word, stated) == (["one", "two", "three", "four"][int(sittings) - 1], minutes)
        first, done = done // 2 + 1, done + int(sittings)
        assert weeks == "–".join(map(str, sorted({first, (done + 1) // 2})))
    assert sorted(re.findall(r"`(\w+)`", table)) == sorted(KINDS)


def test_the_ladder_is_made_of_code_exercises():
    rungs = set(EXERCISE_ID.findall(section("The ladder")))
    assert rungs
    assert rungs <= {ex.id for ex in course.exercises() if isinstance(ex, CodeExercise)}


@each_lesson
def test_the_glossary_has_each_term_that_a_lesson_gives_in_chinese(path):
    # A lesson introduces a term as **stump** (决策树桩), sometimes with a few words between.
    brackets = re.findall(r"\*\*[^*(\n]{0,25}\(([^)]*)\)", prose(path))
    terms = set(CHINESE_WORD.findall(" ".join(brackets)))
    assert terms
    assert not terms - set(CHINESE_WORD.findall(page("glossary.md")))


@each_lesson
def test_links_stay_inside_the_folder_that_jupyterlab_serves(path):
    targets = re.findall(r"\]\(([^)#\s]+)[^)]*\)", prose(path))
    local = {(path.parent / each).resolve() for each in targets if not each.startswith("https://")}
    assert local <= {*FOLDER.rglob("*"), *FOLDER.with_name("docs").rglob("*")}  # a student's folder
    following = LESSONS[LESSONS.index(path) + 1 :]
    assert not following or following[0] in local
