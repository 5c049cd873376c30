"""A lesson's stubs, solutions and names agree. ``pytest --nbval`` runs the lesson solved."""

import ast

import nbformat
import pytest

from dtutils import course
from dtutils.course.authoring import CodeExercise
from dtutils.course.lessons import lessons_with
from tools.names import reused, used_too_early
from tools.notebooks import LESSONS, NOTEBOOKS
from tools.solving import SHOWS_PROGRESS, code_cells, opened, solved, stubs

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def sources(notebook):
    return [cell.source for cell in code_cells(notebook)]


def test_each_lesson_has_a_notebook_exercises_and_a_widget():
    numbers = [path.name[:2] for path in LESSONS]
    assert numbers == lessons_with("exercises") == lessons_with("widget")


@each_lesson
def test_every_exercise_is_opened_and_checked_once_in_order(path):
    notebook = read(path)
    ids = [ex.id for ex in course.exercises(path.stem)]
    assert [id for _, id in opened(notebook)] == ids
    assert [stub.exercise.id for stub in stubs(notebook)] == ids
    # With one shared variable, going back to an earlier cell would check the wrong exercise.
    assert len(dict(opened(notebook))) == len(ids), "give each exercise its own variable"
    assert SHOWS_PROGRESS in sources(notebook)[-1]


@each_lesson
def test_stubs_have_the_signatures_of_their_solutions(path):
    for stub in stubs(read(path)):
        if isinstance(stub.exercise, CodeExercise):
            solution = ast.parse(stub.exercise.solution_source()).body[-1]
            assert stub.name == solution.name
            assert ast.unparse(stub.statement.args) == ast.unparse(solution.args)


@each_lesson
def test_untouched_stubs_are_not_attempted(path, tmp_path):
    for number, stub in enumerate(stubs(read(path))):
        file, names = tmp_path / f"stub{number}.py", {}
        file.write_text(ast.unparse(stub.statement), encoding="utf-8")
        exec(compile(file.read_text(encoding="utf-8"), file, "exec"), names)
        assert stub.exercise.verdict(names[stub.name]).status == "not attempted", stub.name


@each_lesson
def test_a_solution_needs_nothing_from_further_down(path):
    assert used_too_early(sources(solved(read(path)))) == []


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_no_name_is_reused_for_something_else(path):
    assert reused(sources(read(path))) == []
