"""Remember how each check went: in the kernel and, for a student, in their folder."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

from dtutils.course.checking.cards import ORANGE, Card
from dtutils.course.folder import carrying
from dtutils.course.folder.location import current_folder, open_notebook
from dtutils.language import tr

LATEST: dict[str, str] = {}  # each exercise's last check since the kernel started
PASSED: dict[str, Callable[..., Any]] = {}  # and the last function that passed it
UNSAVED: dict[str, str] = {}  # checks that are newer than what the folder holds


def record(id: str, status: str, answer: Any = None, passes: carrying.Test = bool) -> None:
    """Note the result of a check. If it cannot be saved, say so on a card; never raise."""
    LATEST[id] = status
    is_rung = status == "passed" and callable(answer)
    if is_rung:
        PASSED[id] = answer
        carrying.note_rung(id, answer)
    # Running a lesson's empty stubs is not an attempt, and must not wipe out an earlier one.
    if status == "not attempted":
        return
    if (folder := current_folder()) is None:
        notebook = open_notebook()
        if notebook and notebook.is_absolute() and not notebook.parent.exists():
            _warn(tr("This result was not saved: the folder has moved. Start JupyterLab again."))
        return
    try:
        _save(folder, id, status, _packed(id, answer, passes) if is_rung else None)
        UNSAVED.pop(id, None)
    except (OSError, ValueError) as error:
        UNSAVED[id] = status
        _warn(tr("This result could not be saved in your folder."), error)


def statuses() -> dict[str, str]:
    """How each exercise stands."""
    saved = {id: result["status"] for id, result in _saved("results").items()}
    return LATEST | saved | UNSAVED


def saved_functions() -> dict[str, Any]:
    """By exercise, the last function that passed it, as `carrying.pack` stores one."""
    return _saved("functions")


def _saved(part: str) -> dict[str, Any]:
    if (folder := current_folder()) is None:
        return {}
    from dtutils.course.folder.state import saved_progress  # needs the `course` extra

    try:
        with saved_progress(folder, _warn) as progress:
            return progress[part]
    except (OSError, ValueError) as error:
        _warn(tr("Your saved progress could not be read."), error)
        return {}


def _save(folder: Path, id: str, status: str, function: dict[str, Any] | None) -> None:
    from dtutils.course.folder.start_page import write_start_page
    from dtutils.course.folder.state import saved_progress

    notebook = open_notebook() or folder
    with saved_progress(folder, _warn) as progress:
        progress["results"].pop(id, None)  # so that the latest stands last
        progress["results"][id] = {
            "status": status,
            "time": datetime.now().astimezone().isoformat(timespec="seconds"),
            "notebook": notebook.relative_to(folder).as_posix(),
        }
        if function is not None:
            progress["functions"][id] = function
    write_start_page(folder)


def _packed(id: str, function: Callable[..., Any], passes: carrying.Test) -> dict[str, Any] | None:
    try:
        return carrying.pack(id, function, passes)
    except Exception as error:  # the student's objects may do anything, and a check never raises
        _warn(
            tr("Your answer counts, but other notebooks cannot build on this version of it."), error
        )
        return None


def _warn(prose: str, error: Exception | None = None) -> None:
    Card("", prose, "" if error is None else str(error), colour=ORANGE).show()
