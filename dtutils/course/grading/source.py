"""Read a teacher's notebook, and label its cells as nbgrader needs them labelled."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from dtutils.language import tr, tr_as

HEADING = re.compile(
    r"[#*\s]*(.+?)\s*\(\s*(\d+(?:\.\d+)?)\s*(marks?|points?|分)\s*\)(?:[*.\s]*|\s*[:*].*)"
)
ASSIGNMENT = re.compile(r"""(\w[\w, ]*?) *=(?!=) *(["'])?""")
REGIONS = ("SOLUTION", "HIDDEN TESTS")
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


@dataclass(frozen=True)
class Question:
    """A cell that carries marks. A written answer is left for the teacher to mark."""

    id: str
    title: str
    points: float
    written: bool


def read_notebook(path: Path) -> NotebookNode:
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        if all(isinstance(cell.source, str) and cell.cell_type for cell in notebook.cells):
            return notebook
    except OSError:
        raise
    except Exception:  # nbformat raises many kinds, by how the file is damaged
        pass
    raise ValueError(tr("{file} is not a notebook, or is damaged.", file=path.name))


def language_of(path: Path) -> str:
    """Chinese if the notebook counts its marks in 分."""
    try:
        headings = map(_heading, read_notebook(path).cells)
    except (OSError, ValueError):  # `read_source` says what is wrong
        return "en"
    return "zh" if any(heading and heading[3] == "分" for heading in headings) else "en"


def read_source(path: Path) -> NotebookNode:
    """The notebook with nbgrader's metadata. A cell that has its own keeps it."""
    if not path.is_file():
        raise FileNotFoundError(
            tr_as(
                "a teacher's", "There is no notebook {path}. Check its name.", path=path.absolute()
            )
        )
    notebook = read_notebook(path)
    notebook.metadata = {"kernelspec": KERNEL}  # widgets' saved state could show a solution
    counts: Counter[str] = Counter()
    for number, cell in enumerate(notebook.cells, 1):
        if notebook.nbformat_minor < 5:  # counted apart, so that a new remark renames no question
            kind = "part" if "BEGIN " in cell.source or _heading(cell) else cell.cell_type
            counts[kind] += 1
            cell.id = f"{kind}-{counts[kind]}"
        _check_regions(cell, number=number, file=path.name)
        if "nbgrader" not in cell.metadata:
            _label(cell, number=number, file=path.name)
    notebook.nbformat_minor = 5

    titles = [question.title for question in questions(notebook)]
    if not titles:
        raise ValueError(
            tr(
                "No cell of {file} carries marks. Start each cell of tests with a line such as "
                '"# Question 1 (2 marks)". `dtutils assign --example` writes a whole example.',
                file=path.name,
            )
        )
    if repeated := [title for title in titles if titles.count(title) > 1]:
        raise ValueError(
            tr("Two questions are called {title!r}. Give each its own name.", title=repeated[0])
        )
    if not any("BEGIN SOLUTION" in cell.source or _is(cell, "solution") for cell in notebook.cells):
        raise ValueError(
            tr('{file} has no "### BEGIN SOLUTION" line to hide a solution.', file=path.name)
        )
    if any("checksum" in cell.metadata.get("nbgrader", {}) for cell in notebook.cells) and not any(
        "BEGIN " in cell.source for cell in notebook.cells
    ):
        raise ValueError(
            tr("{file} is the students' version. Name your own, with solutions.", file=path.name)
        )
    return notebook


def questions(notebook: NotebookNode) -> list[Question]:
    found = []
    for cell in notebook.cells:
        if _is(cell, "grade") or _is(cell, "task"):
            labels, heading = cell.metadata.nbgrader, _heading(cell)
            title = heading[1] if heading else labels.grade_id
            found.append(Question(labels.grade_id, title, labels.points, not is_check(cell)))
    return found


def stubs(cell: NotebookNode) -> list[str]:
    """What stands in for each solution: `name = ...` if its last statement gives a name a value."""
    found = []
    for region in re.findall(r"BEGIN SOLUTION.*?\n(.*?)#*\s*END SOLUTION", cell.source, re.DOTALL):
        statements = re.findall(r"(?m)^\w.*", region)  # those that are not indented
        named = ASSIGNMENT.match(statements[-1]) if statements else None
        blank = '""' if named and named[2] else "..."
        found.append(f"{named[1]} = {blank}" if named else "...")
    return found


def grade_id(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def is_check(cell: NotebookNode) -> bool:
    return _is(cell, "grade") and not _is(cell, "solution")


def is_answer(cell: NotebookNode) -> bool:
    return _is(cell, "solution")


def _is(cell: NotebookNode, label: str) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get(label))


def _heading(cell: NotebookNode) -> re.Match[str] | None:
    return HEADING.fullmatch(unicodedata.normalize("NFKC", cell.source).strip().partition("\n")[0])


def _check_regions(cell: NotebookNode, **place: int | str) -> None:
    """A misspelt marker would hand out what it was meant to hide."""
    markers = re.findall(
        r"(?im)^[#\s]*((?:begin|end)[ _]*(?:solution|hidden).*?)[#\s]*$", cell.source
    )
    while markers:
        if markers[:2] not in [[f"BEGIN {region}", f"END {region}"] for region in REGIONS]:
            raise ValueError(
                tr(
                    'Cell {number} of {file} has "{marker}" without its exact partner. The pairs '
                    'are "### BEGIN SOLUTION" and "### END SOLUTION", and "### BEGIN HIDDEN '
                    'TESTS" and "### END HIDDEN TESTS", in capitals.',
                    marker=markers[0],
                    **place,
                )
            )
        del markers[:2]


def _label(cell: NotebookNode, **place: int | str) -> None:
    solution, hidden = (f"BEGIN {region}" in cell.source for region in REGIONS)
    heading, is_code = _heading(cell), cell.cell_type == "code"
    if hidden and (solution or not is_code):
        raise ValueError(
            tr(
                "Cell {number} of {file} must not hold hidden tests. Give them a code cell of "
                "their own.",
                **place,
            )
        )
    graded = hidden or (solution and not is_code) or (is_code and not solution and bool(heading))
    if graded and heading is None:
        raise ValueError(
            tr(
                'Cell {number} of {file} needs a first line such as "# Question 1 (2 marks)".',
                **place,
            )
        )
    if graded or solution:
        labels = {"grade": graded, "solution": solution, "locked": not solution, "task": False}
        points = {"points": float(heading[2])} if graded and heading else {}
        cell.metadata.nbgrader = {"schema_version": 3, "grade_id": cell.id, **labels, **points}
