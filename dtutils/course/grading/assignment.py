"""An assignment as an nbgrader course, kept in a temporary folder for as long as it is needed."""

import logging
import os
import shutil
import sysconfig
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment
from nbgrader.converters.base import NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from dtutils.course.grading.source import (
    grade_id,
    language_of,
    questions,
    read_notebook,
    read_source,
    stubs,
)
from dtutils.course.grading.supervising import Limits, supervise
from dtutils.language import listed, sentences, speaking, tr

# nbgrader reads names as patterns, so it is never given a teacher's or a student's own.
NAME, STUDENT = "assignment", "student"
STUB = "<the stub>"
NOTEBOOK = f"{NAME}/{NAME}.ipynb"
# The folders beside the teacher's notebook: one for everybody, and one for marking only.
SHARED, HIDDEN = "data", "hidden"


@dataclass
class Marked:
    """How one submission did. A written answer has no score until the teacher gives it one."""

    name: str
    scores: dict[str, float | None]  # by the question's id
    notebook: NotebookNode | None = None  # as it ran, hidden tests included
    notes: list[str] = field(default_factory=list)

    @property
    def total(self) -> float:
        return sum(score or 0 for score in self.scores.values())


class Assignment:
    """A teacher's notebook, with the students' version as `blank`. `work` is an empty folder."""

    def __init__(self, path: Path, work: Path) -> None:
        self.path, self.work, self.course = path.absolute(), work, work / "course"
        self.source = read_source(path)
        self.questions = questions(self.source)
        _write(self.source, self.course / "source" / NOTEBOOK)
        for name in (SHARED, HIDDEN):
            if (folder := self.path.parent / name).is_dir():
                shutil.copytree(folder, self.course / "source" / NAME / name)

        config = Config()
        config.ClearSolutions.code_stub = {"python": STUB}
        with speaking(language_of(path)):  # whatever the command's is, or it would seem answered
            config.ClearSolutions.text_stub = tr("YOUR ANSWER HERE")
        directory = CourseDirectory(root=str(self.course), assignment_id=NAME)
        _put_scripts_on_path()
        try:
            GenerateAssignment(directory, config=config, log=logging.getLogger(__name__)).start()
        except NbGraderException:
            refusal = tr("nbgrader refused {file}, for the reason above.", file=path.name)
            raise ValueError(refusal) from None
        self.blank = read_notebook(self.course / "release" / NOTEBOOK)
        shutil.rmtree(self.course / "release")
        for ours, theirs in zip(self.source.cells, self.blank.cells, strict=True):
            for stub in stubs(ours) or ["..."]:
                theirs.source = theirs.source.replace(STUB, stub, 1)
            for picture in list(theirs.get("attachments", {})):
                if f"attachment:{picture}" not in unquote(theirs.source):  # a model answer's
                    del theirs.attachments[picture]

    def mark(self, name: str, notebook: NotebookNode, limits: Limits) -> Marked:
        """Run a notebook in a course of its own, so that it can spoil no other's marks."""
        with tempfile.TemporaryDirectory(dir=self.work, ignore_cleanup_errors=True) as temporary:
            folder = Path(shutil.copytree(self.course, Path(temporary) / "course"))
            _write(notebook, folder / "submitted" / STUDENT / NOTEBOOK)
            stopped = supervise(folder, limits)
            with Gradebook(CourseDirectory(root=str(folder)).db_url) as book:
                # A written answer's cell may be untouched because the answer is in the next one.
                scores = {
                    q.id: None
                    if q.written
                    else book.find_grade(q.id, NAME, NAME, STUDENT).auto_score
                    for q in self.questions
                }
            ran = read_notebook(folder / "autograded" / STUDENT / NOTEBOOK)
        notes = [
            sentences(tr("Cell {number} was stopped.", number=index + 1), why)
            for index, why in sorted(stopped.items())
        ]
        return Marked(name, scores, ran, notes + self._unexpected_errors(ran))

    def _unexpected_errors(self, ran: NotebookNode) -> list[str]:
        """A check that broke has judged nothing: the answer may be right, but in another place."""
        titles = {question.id: question.title for question in self.questions}
        return [
            tr("The check of {title} ended with {kind}.", title=title, kind=output.ename)
            for cell in ran.cells
            if (title := titles.get(str(grade_id(cell))))
            for output in cell.get("outputs", [])
            if output.get("ename") not in (None, "NoMarks", "AssertionError", "Stopped")
        ]

    def try_solutions(self, limits: Limits) -> None:
        """The teacher's own answers must get every mark."""
        marked = self.mark("", self.source, limits)
        assert marked.notebook is not None
        errors = [
            tr("Cell {number}: {kind}: {why}", number=number, kind=output.ename, why=output.evalue)
            for number, cell in enumerate(marked.notebook.cells, 1)
            for output in cell.get("outputs", [])
            if output.output_type == "error"
        ]
        short = [
            q.title for q in self.questions if not q.written and marked.scores[q.id] != q.points
        ]
        if short:
            lines = [
                tr("Your own solutions do not get full marks for {titles}.", titles=listed(short)),
                *(errors or [tr("nbgrader takes a number at a cell's end for its marks.")]),
            ]
            if any("FileNotFoundError" in line or "ModuleNotFoundError" in line for line in errors):
                lines += [
                    tr('Of your files, the notebook sees only the folders "data" and "hidden".')
                ]
            raise ValueError("\n".join(lines))

    def try_blank(self, limits: Limits) -> None:
        """The untouched students' version must get no mark."""
        scores = self.mark("", self.blank, limits).scores
        if free := [question.title for question in self.questions if scores[question.id]]:
            raise ValueError(
                tr(
                    "An untouched notebook gets marks for {titles}. Put the answer between "
                    '"### BEGIN SOLUTION" and "### END SOLUTION", and test it with `mark` or '
                    "`assert`.",
                    titles=listed(free),
                )
            )


def _write(notebook: NotebookNode, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def _put_scripts_on_path() -> None:
    """nbgrader runs `alembic` by name, which fails where the environment was never activated."""
    scripts, folders = sysconfig.get_path("scripts"), os.get_exec_path()
    if scripts not in folders:
        os.environ["PATH"] = os.pathsep.join([scripts, *folders])
