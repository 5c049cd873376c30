"""The two files in which a folder remembers things. docs/studying.md describes their format."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from dtutils.course.folder.location import OWN_FILES
from dtutils.course.folder.records import Record, object_with
from dtutils.language import tr

Tell = Callable[[str], object]  # passes a sentence of Markdown on to the student

TEXT = {"type": "string"}
TEXTS = {"type": "array", "items": TEXT}
TEXT_BY_NAME = {"type": "object", "additionalProperties": TEXT}


def saved_progress(folder: Path, tell: Tell) -> AbstractContextManager[dict[str, Any]]:
    """Open the progress. Its results stand in the order of their latest checks."""
    parts = {
        "results": object_with(status=TEXT, time=TEXT, notebook=TEXT),
        "functions": object_with(name=TEXT, source=TEXT, uses=TEXT_BY_NAME),
    }
    return Record(folder / OWN_FILES / "progress.json", 1, parts).opened(
        lambda aside: tell(
            tr(
                "Your progress file was damaged, and has been set aside as `{file}`. Your "
                "notebooks are not affected: run a lesson again, and its progress comes back.",
                file=aside.relative_to(folder).as_posix(),
            )
        )
    )


def deliveries(folder: Path, tell: Tell) -> AbstractContextManager[dict[str, Any]]:
    """Open the list of what has been put into the folder, by each file's name in the course."""
    parts = {
        "delivered": object_with(fingerprints=TEXTS, newest=TEXT),
        "brought_over": TEXTS,
        "notebooks": object_with(title=TEXT, exercises=TEXT_BY_NAME),
    }
    return Record(folder / OWN_FILES / "lessons.json", 1, parts).opened(
        lambda aside: tell(
            tr(
                "The list of your lessons was damaged, and has been set aside as `{file}`. "
                "Nothing of yours is lost: `dtutils lab` makes a new list.",
                file=aside.relative_to(folder).as_posix(),
            )
        )
    )
