"""What `dtutils assign` and `dtutils grade` do."""

import itertools
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import nbformat

from dtutils.course.grading.assignment import SHARED, Assignment, Marked
from dtutils.course.grading.reports import feedback_page, write_marks
from dtutils.course.grading.submissions import find_submissions, prepare
from dtutils.course.grading.supervising import Limits
from dtutils.language import sentences, tr


def assign(source: Path, output: Path | None, limits: Limits) -> Path:
    """Test a teacher's notebook, and write the students' version. Returns its folder."""
    output = _new_folder(output, source.with_name(f"{source.stem}-for-students"))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as work:
        assignment = Assignment(source, Path(work))
        _compile_kernels()
        assignment.try_solutions(limits)
        assignment.try_blank(limits)
    output.mkdir(parents=True, exist_ok=True)
    nbformat.write(assignment.blank, output / source.name)
    if (source.parent / SHARED).is_dir():
        shutil.copytree(source.parent / SHARED, output / SHARED)
    return output


def grade(
    source: Path,
    submissions: Path,
    output: Path | None,
    limits: Limits,
    jobs: int,
    report: Callable[[Marked], None],
) -> Path:
    """Mark every submission, and write the marks and the feedback. Returns their folder."""
    if jobs < 1:
        raise ValueError(tr("--jobs must be at least 1, not {n}.", n=jobs))
    output = _new_folder(output, source.with_name(f"{source.stem}-marks"))
    found = find_submissions(submissions)
    if any(path.resolve().is_relative_to(submissions.resolve()) for path in (source, output)):
        raise ValueError(tr("Keep the submissions in a folder without your notebook or the marks."))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as work:
        assignment = Assignment(source, Path(work))
        _compile_kernels()
        assignment.try_solutions(limits)
        for part in ("feedback", "notebooks"):
            (output / part).mkdir(parents=True)
        results = []
        with ThreadPoolExecutor(jobs) as pool:
            try:
                for marked in pool.map(lambda n: _mark(assignment, n, found[n], limits), found):
                    _write_feedback(assignment, marked, output)
                    results.append(replace(marked, notebook=None))
                    report(marked)
            except BaseException:  # Ctrl+C, above all
                limits.cancelled.set()
                pool.shutdown(cancel_futures=True)
                raise
    write_marks(output / "marks.xlsx", assignment.questions, results)
    return output


def _mark(assignment: Assignment, name: str, files: list[Path], limits: Limits) -> Marked:
    notes: list[str] = []
    try:
        notebook, notes = prepare(name, files, assignment.blank, assignment.path.name)
        marked = assignment.mark(name, notebook, limits)
    except Exception as error:  # whatever one student has sent, the others are marked
        nothing = {q.id: None if q.written else 0.0 for q in assignment.questions}
        note = sentences(tr("This submission could not be marked."), str(error))
        marked = Marked(name, nothing, notes=[note])
    return replace(marked, notes=notes + marked.notes)


def _write_feedback(assignment: Assignment, marked: Marked, output: Path) -> None:
    page = feedback_page(assignment.path.stem, assignment.questions, marked)
    (output / "feedback" / f"{marked.name}.html").write_bytes(page.encode(errors="replace"))
    if marked.notebook is not None:
        nbformat.write(marked.notebook, output / "notebooks" / f"{marked.name}.ipynb")


def _new_folder(chosen: Path | None, usual: Path) -> Path:
    """Never one that holds anything: the teacher may have typed marks into the last table."""
    if chosen is None:
        numbered = (usual.with_name(f"{usual.name}-{number}") for number in itertools.count(2))
        return next(path for path in itertools.chain([usual], numbered) if not path.exists())
    if chosen.exists() and (chosen.is_file() or any(chosen.iterdir())):
        raise FileExistsError(
            tr("{path} is in use. Give --output a new or empty folder.", path=chosen)
        )
    return chosen


def _compile_kernels() -> None:
    """Or the first student to fit a forest would spend their time limit on the compiler."""
    if find_spec("numba"):
        from dtutils.compiled.__main__ import use_every_kernel

        use_every_kernel()
