"""Run each lesson with the solutions filled in, so that stubs and checkers cannot drift apart.

A cell tagged `exercise` holds stubs, `def NAME(...): ...` or `NAME = ...`, and hands each to
`VARIABLE.check(NAME)` or to `dt.course.yours_or_ours("ID", NAME)`.
"""

import ast
import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from dtutils import course
from dtutils.course.authoring import CodeExercise
from dtutils.course.checking.comparing import contents
from dtutils.course.lessons import lessons_with

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("[0-9][0-9]_*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)

OPENS = re.compile(r'^(\w+) = dt\.course\.exercise\(\s*"([^"]+)"\s*\)', re.MULTILINE)
CHECKS = re.compile(r"^(\w+)\.check\((\w+)\)", re.MULTILINE)
BUILDS_ON = re.compile(r'yours_or_ours\(\s*"([^"]+)",\s*(\w+)\s*\)')


@dataclass
class Stub:
    cell: nbformat.NotebookNode
    statement: ast.stmt
    name: str
    exercise: object
    checked: bool  # False where the student pastes an answer from an earlier lesson


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def opened(notebook):
    return [pair for cell in code_cells(notebook) for pair in OPENS.findall(cell.source)]


def stubs(notebook):
    ids = dict(opened(notebook))
    for cell in code_cells(notebook):
        if "exercise" not in cell.metadata.get("tags", []):
            continue
        checked = {name: ids[variable] for variable, name in CHECKS.findall(cell.source)}
        answers = {name: id for id, name in BUILDS_ON.findall(cell.source)} | checked
        for statement in ast.parse(cell.source).body:
            is_assignment = isinstance(statement, ast.Assign)
            name = ast.unparse(statement.targets[0]) if is_assignment else None
            name = getattr(statement, "name", name)
            if name in answers:
                yield Stub(cell, statement, name, course.exercise(answers[name]), name in checked)


def fill_in(stub):
    if isinstance(stub.exercise, CodeExercise):
        solution = stub.exercise.solution_source()  # exactly what a student would paste
    else:
        solution = f"{stub.name} = {contents(stub.exercise.correct_answer)!r}"
    lines = stub.cell.source.split("\n")
    lines[stub.statement.lineno - 1 : stub.statement.end_lineno] = [solution]
    stub.cell.source = "\n".join(lines)


def shown(cell):
    return "\n".join(output.get("data", {}).get("text/plain", "") for output in cell.outputs)


def test_each_lesson_has_a_notebook_exercises_and_a_widget():
    numbers = [path.name[:2] for path in NOTEBOOKS]
    assert numbers == lessons_with("exercises") == lessons_with("widget")


@each_notebook
def test_every_exercise_is_opened_and_checked_once_in_order(path):
    notebook = nbformat.read(path, as_version=4)
    ids = [ex.id for ex in course.exercises(path.stem)]
    assert [id for _, id in opened(notebook)] == ids
    assert [stub.exercise.id for stub in stubs(notebook) if stub.checked] == ids
    # With one shared variable, going back to an earlier cell would check the wrong exercise.
    assert len(dict(opened(notebook))) == len(ids), "give each exercise its own variable"
    assert "dt.course.progress(" in code_cells(notebook)[-1].source


@each_notebook
def test_stubs_have_the_signatures_of_their_solutions(path):
    for stub in stubs(nbformat.read(path, as_version=4)):
        if isinstance(stub.exercise, CodeExercise):
            solution = ast.parse(stub.exercise.solution_source()).body[-1]
            assert stub.name == solution.name
            assert ast.unparse(stub.statement.args) == ast.unparse(solution.args)


@each_notebook
def test_untouched_stubs_are_not_attempted(path, tmp_path):
    for number, stub in enumerate(stubs(nbformat.read(path, as_version=4))):
        file, names = tmp_path / f"stub{number}.py", {}
        file.write_text(ast.unparse(stub.statement), encoding="utf-8")
        exec(compile(file.read_text(encoding="utf-8"), file, "exec"), names)
        assert stub.exercise.check(names[stub.name]).status == "not attempted", stub.name


@each_notebook
def test_the_solved_lesson_runs_and_its_progress_is_complete(path):
    notebook = nbformat.read(path, as_version=4)
    for stub in reversed(list(stubs(notebook))):  # from the end, so line numbers stay true
        fill_in(stub)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": path.parent}}).execute()

    for cell in code_cells(notebook):
        assert not re.search("✗ Not yet|○ Not attempted|stands in", shown(cell)), shown(cell)
        warnings = [output.text for output in cell.outputs if output.get("name") == "stderr"]
        assert not any("Warning" in text for text in warnings), warnings
    total = len(course.exercises(path.stem))
    assert f"{total} of {total} exercises passed" in shown(code_cells(notebook)[-1])
