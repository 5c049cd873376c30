"""Small versioned JSON files that survive two writers, a kill in mid-write, and damage."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock
from jsonschema import ValidationError, validate

from dtutils.language import tr

LOCK_SECONDS = 20


class NewerFormat(ValueError):
    """A later dtutils wrote the file, so this one must leave it alone."""


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file in one step: whatever happens, it holds all of the old or all of the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def unused_name(path: Path, suffix: str, start: int = 1) -> Path:
    """The first free name beside `path`, with a number in place of the `{}` in `suffix`."""
    names = (path.with_stem(path.stem + suffix.format(number)) for number in count(start))
    return next(name for name in names if not name.exists())


@dataclass(frozen=True)
class Record:
    """One such file. Its parts are JSON objects, whose entries `parts` gives a JSON Schema for."""

    path: Path
    format: int
    parts: dict[str, Any]

    @contextmanager
    def opened(self, on_damage: Callable[[Path], object]) -> Iterator[dict[str, Any]]:
        """Lend the contents to one process at a time, and store them if they were changed.

        A damaged file is renamed, and `on_damage` is given its new name.
        """
        # Reading locks too, since Windows cannot replace a file that another process has open.
        with FileLock(self.path.with_suffix(".lock"), timeout=LOCK_SECONDS):
            contents = self._read(on_damage)
            before = _as_bytes(contents)
            yield contents
            if (after := _as_bytes(contents)) != before:
                write_whole(self.path, after)

    def _read(self, on_damage: Callable[[Path], object]) -> dict[str, Any]:
        try:
            contents = json.loads(self.path.read_bytes())
            validate(contents, object_with(format={"type": "integer"}))
            if contents["format"] <= self.format:
                parts = {
                    name: {"type": "object", "additionalProperties": entry}
                    for name, entry in self.parts.items()
                }
                validate(contents, object_with(**parts))
                return contents
        except FileNotFoundError:
            return self._empty()
        except (ValueError, ValidationError):
            on_damage(self.path.rename(unused_name(self.path, ".damaged-{}")))
            return self._empty()
        raise NewerFormat(
            tr(
                "{path} was written by a newer version of dtutils, and has been left as it is. "
                "Upgrade dtutils to go on with it.",
                path=self.path,
            )
        )

    def _empty(self) -> dict[str, Any]:
        return {"format": self.format} | {name: {} for name in self.parts}


def object_with(**properties: Any) -> dict[str, Any]:
    """The JSON Schema of an object that has at least these properties."""
    return {"type": "object", "properties": properties, "required": list(properties)}


def _as_bytes(contents: dict[str, Any]) -> bytes:
    return json.dumps(contents, indent=1).encode() + b"\n"
