"""Find each student's notebook, and put the teacher's checks back into a copy of it."""

import copy
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, v4

from dtutils.course.grading.source import grade_id, is_answer, is_check, questions, read_notebook
from dtutils.language import sentences, tr

MAX_BYTES = 50 * 2**20
ADDED = "added-by-the-student-"  # how the id of such a cell begins
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
CLUTTER = {"__macosx", "__pycache__", "desktop.ini", "thumbs.db"}


def find_submissions(folder: Path) -> dict[str, list[Path]]:
    """Each student's files, by the name of their file or of their folder."""
    if not folder.is_dir():
        raise NotADirectoryError(
            tr(
                "{path} is not a folder. Put the submissions in one, unzipped.",
                path=folder.absolute(),
            )
        )
    found: dict[str, list[Path]] = defaultdict(list)
    for entry in sorted(folder.iterdir()):
        if entry.is_dir() and not _is_clutter(Path(entry.name)):
            inside = [path for path in sorted(entry.rglob("*")) if path.is_file()]
            found[entry.name] += [p for p in inside if not _is_clutter(p.relative_to(entry))]
        elif not _is_clutter(Path(entry.name)):
            found[entry.stem.removesuffix(".ipynb")].append(entry)
    if not found:
        raise ValueError(tr("{path} holds no submission.", path=folder.absolute()))
    return dict(sorted(found.items()))


def _is_clutter(path: Path) -> bool:
    return any(part.startswith(".") or part.lower() in CLUTTER for part in path.parts)


def prepare(
    name: str, files: list[Path], blank: NotebookNode, expected: str
) -> tuple[NotebookNode, list[str]]:
    """The notebook to mark, and notes on it. `expected` is the file name that was handed out."""
    readable, problems = {}, []
    for path in [path for path in files if path.suffix == ".ipynb"] or files:
        try:
            if path.stat().st_size > MAX_BYTES:
                raise ValueError(
                    tr("{file} is larger than {n} MB.", file=path.name, n=MAX_BYTES // 2**20)
                )
            readable[path] = read_notebook(path)
        except (OSError, ValueError) as error:
            problems.append(str(error))
    if not readable:
        raise ValueError(sentences(*problems[:3]) or tr("The folder holds no notebook."))

    def promise(path: Path) -> tuple[bool, int, bool]:
        """An untouched copy of the assignment often lies beside the renamed, finished one."""
        pairs = [(cell, _original(cell, blank)) for cell in readable[path].cells]
        answered = sum(
            is_answer(blank.cells[place]) and cell.source != blank.cells[place].source
            for cell, place in pairs
            if place is not None
        )
        is_ours = [place is not None for _, place in pairs]
        has_new_text = any(cell.source.strip() for cell, place in pairs if place is None)
        return bool(answered or (any(is_ours) and has_new_text)), answered, path.name == expected

    chosen = max(readable, key=promise)
    notebook, notes = _restored(readable[chosen], blank)
    if len(readable) + len(problems) > 1:
        notes.insert(0, tr("There are several notebooks. {file} was marked.", file=chosen.name))
    elif chosen.name not in (expected, f"{name}.ipynb"):
        notes.insert(0, tr("The notebook was renamed to {file}.", file=chosen.name))
    return notebook, notes


def _original(cell: NotebookNode, blank: NotebookNode) -> int | None:
    """Which cell of the assignment this is. Some editors lose the ids, and some the metadata."""
    labelled = grade_id(cell) if isinstance(cell.metadata.get("nbgrader"), dict) else None
    for same in (
        lambda other: labelled is not None and labelled == grade_id(other),
        lambda other: cell.get("id") == other.id,
        lambda other: cell.source.strip() and cell.source == other.source,
    ):
        for place, other in enumerate(blank.cells):
            if same(other):
                return place
    return None


def _pictures(cell: NotebookNode) -> dict[str, Any]:
    """Those pasted into a text cell, such as a photograph of a tree drawn by hand."""
    attached = cell.get("attachments")
    found = {
        name: {kind: str(versions[kind])}
        for name, versions in (attached.items() if isinstance(attached, dict) else ())
        for kind in PICTURES
        if isinstance(versions, dict) and kind in versions
    }
    return {"attachments": found} if found else {}


def _restored(submitted: NotebookNode, blank: NotebookNode) -> tuple[NotebookNode, list[str]]:
    """Only a student's own text and pictures are kept: a tag could make a check be skipped."""
    titles = {question.id: question.title for question in questions(blank)}
    places = [_original(cell, blank) for cell in submitted.cells]
    cells: list[tuple[int | None, NotebookNode]] = []
    notes = []
    for number, (place, cell) in enumerate(zip(places, submitted.cells, strict=True)):
        pictures = _pictures(cell)
        text = partial(v4.new_markdown_cell, **pictures)
        make = v4.new_code_cell if cell.cell_type == "code" else text
        original = None if place is None else blank.cells[place]
        if original is None or place in places[number + 1 :]:  # of copies, the last one counts
            if original is None or not is_check(original):
                cells.append((None, make(cell.source, id=f"{ADDED}{number}")))
            continue
        kept = copy.deepcopy(original)
        if not grade_id(original):
            kept = make(cell.source)
        elif not is_check(original):
            kept.source = cell.source
            kept.update(pictures if kept.cell_type == "markdown" else {})
        elif cell.source.strip() != original.source.strip():
            edited = titles[str(grade_id(original))]
            notes.append(tr("The check of {title} was edited, and put back.", title=edited))
        cells.append((place, kept))

    lost = [place for place in range(len(blank.cells)) if place not in places]
    if len(lost) == len(blank.cells):
        notes.append(tr("This notebook has none of the assignment's cells."))
    for place in lost:
        original = copy.deepcopy(blank.cells[place])
        title = titles.get(str(grade_id(original)))
        if len(lost) < len(blank.cells) and (title or original.cell_type == "code"):
            notes.append(
                tr("The cell of {title} was missing, and put back.", title=title)
                if title
                else tr("Cell {number} of the assignment was missing.", number=place + 1)
            )
        if is_check(original):  # as late as may be, after whatever the student wrote instead
            later = [n for n, (at, _) in enumerate(cells) if at in places and (at or 0) > place]
            cells.insert(min(later, default=len(cells)), (place, original))
        elif title or not is_answer(original):  # a stub could replace an answer typed elsewhere
            earlier = [n for n, (at, c) in enumerate(cells) if at is not None and at < place]
            if len(lost) == len(blank.cells) and not title:
                earlier = [n for n in earlier if not grade_id(cells[n][1])]
            cells.insert(max(earlier, default=-1) + 1, (place, original))
    return v4.new_notebook(cells=[cell for _, cell in cells], metadata=blank.metadata), notes
