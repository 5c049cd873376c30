"""The file in which a student's progress is kept. docs/studying.md describes its format."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from dtutils.course.folder.location import OWN_FILES
from dtutils.course.folder.records import Record, object_with

TEXT = {"type": "string"}
PARTS = {
    "results": object_with(status=TEXT, time=TEXT, notebook=TEXT),
    "functions": object_with(
        name=TEXT, source=TEXT, uses={"type": "object", "additionalProperties": TEXT}
    ),
}
DAMAGED = (
    "Your progress file was damaged, so it has been set aside as `{}`. Your notebooks are not "
    "affected: run a lesson's cells again, and its progress comes back."
)


def saved_progress(
    folder: Path, tell: Callable[[str], object]
) -> AbstractContextManager[dict[str, Any]]:
    """Open the progress. Its results stand in the order of their latest checks."""
    record = Record(folder / OWN_FILES / "progress.json", 1, PARTS)
    return record.opened(lambda aside: tell(DAMAGED.format(f"{OWN_FILES}/{aside.name}")))
