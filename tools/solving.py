"""Fill a lesson's exercises in, as a student who knows the answers would.

A cell tagged `exercise` holds stubs, `def NAME(...): ...` or `NAME = ...`, and hands each to
`VARIABLE.check(NAME)`. A practice problem's cell is filled in too, with or without the tag.
"""

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode

from dtutils import course
from dtutils.course.authoring import CodeExercise
from dtutils.course.checking.comparing import contents
from dtutils.course.problems.kinds import draw
from tools.names import needs, sets
from tools.outputs import tags

OPENS = re.compile(r'^(\w+) = dt\.course\.exercise\(\s*"([^"]+)"\s*\)', re.MULTILINE)
PRACTISES = re.compile(r'^(\w+) = dt\.course\.problem\("(\w+)", (?:seed=)?(\d+)\)', re.MULTILINE)
CHECKS = re.compile(r"^(\w+)\.check\((\w+)\)", re.MULTILINE)
BUILDS_ON = re.compile(r'yours_or_ours\(\s*"([^"]+)"')
SHOWS_PROGRESS = "dt.course.progress("


@dataclass
class Stub:
    cell: NotebookNode
    statement: Any
    name: str
    exercise: Any


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def opened(notebook: NotebookNode) -> list[tuple[str, str]]:
    """The variable and the id of each exercise."""
    return [pair for cell in code_cells(notebook) for pair in OPENS.findall(cell.source)]


def stubs(notebook: NotebookNode) -> Iterator[Stub]:
    exercises = {variable: course.exercise(id) for variable, id in opened(notebook)}
    return _stubs([cell for cell in code_cells(notebook) if "exercise" in tags(cell)], exercises)


def practice_stubs(notebook: NotebookNode) -> Iterator[Stub]:
    cells = code_cells(notebook)
    made = [found for cell in cells for found in PRACTISES.findall(cell.source)]
    return _stubs(cells, {variable: draw(kind, int(seed)) for variable, kind, seed in made})


def _stubs(cells: list[NotebookNode], exercises: dict[str, Any]) -> Iterator[Stub]:
    for cell in cells:
        checks = CHECKS.findall(cell.source)
        checked = {name: exercises[variable] for variable, name in checks if variable in exercises}
        if not checked:
            continue
        for statement in ast.parse(cell.source).body:
            name = getattr(statement, "name", "")
            if isinstance(statement, ast.Assign):
                name = ast.unparse(statement.targets[0])
            if name in checked:
                yield Stub(cell, statement, name, checked[name])


def solved(notebook: NotebookNode) -> NotebookNode:
    """A copy of the notebook with the solution in place of each stub."""
    notebook = copy.deepcopy(notebook)
    # From the end, so that line numbers stay true.
    for stub in reversed([*stubs(notebook), *practice_stubs(notebook)]):
        if isinstance(stub.exercise, CodeExercise):
            solution = stub.exercise.solution_source()  # exactly what a student would paste
        else:
            solution = f"{stub.name} = {contents(stub.exercise.correct_answer)!r}"
        lines = stub.cell.source.split("\n")
        lines[stub.statement.lineno - 1 : stub.statement.end_lineno] = [solution]
        stub.cell.source = "\n".join(lines)
    return notebook


def depend_on_answers(cells: list[NotebookNode]) -> list[int]:
    """The positions of the cells that a student runs again after solving the exercises."""
    positions: list[int] = []
    changed: set[str] = set()
    for position, cell in enumerate(cells):
        asks = BUILDS_ON.search(cell.source) or SHOWS_PROGRESS in cell.source
        is_checked = "exercise" in tags(cell) or CHECKS.search(cell.source)
        if asks or is_checked or needs(cell.source) & changed:
            positions.append(position)
            changed |= sets(cell.source)
    return positions


def unsolved_signs(notebook: NotebookNode, cell: NotebookNode, outputs: list[Any]) -> list[str]:
    """Whatever in the outputs of a solved lesson's cell says that an exercise is not passed."""
    shown = "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)
    ids = {id for _, id in opened(notebook)}
    # No answer from an earlier lesson is at hand here, so for those the course's does stand in.
    n_from_earlier = sum(id not in ids for id in BUILDS_ON.findall(cell.source))
    is_unsolved = re.search("^[✗○] ", shown, re.MULTILINE)
    if is_unsolved or len(re.findall("stands in|课程的版本代替", shown)) > n_from_earlier:
        return [f"With every solution filled in, the cell shows:\n{shown}"]
    complete = f"{len(ids)} of {len(ids)} exercises passed"
    in_chinese = f"已通过 {len(ids)} 道练习，共 {len(ids)} 道"
    if ids and cell is code_cells(notebook)[-1] and not (complete in shown or in_chinese in shown):
        return [f"The last cell should say '{complete}', and shows:\n{shown}"]
    return []
