"""`dtutils assign`: the students' version of a teacher's notebook."""

import argparse
import json
from contextlib import AbstractContextManager
from importlib import resources
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dtutils.language import LANGUAGES, current_language, speaking, tr, tr_as


def add_parser(subparsers: Any) -> None:
    summary = "test your assignment, and write the students' version of it"
    parser = subparsers.add_parser("assign", help=summary, description=summary)
    parser.add_argument(
        "notebook", type=Path, nargs="?", metavar="NOTEBOOK", help="yours, with the solutions"
    )
    parser.add_argument(
        "--example", action="store_true", help="only write an example to start from, as NOTEBOOK"
    )
    add_common_arguments(parser)
    parser.set_defaults(run=run)


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--output", type=Path, metavar="FOLDER", help="by default, a new one beside NOTEBOOK"
    )
    parser.add_argument(
        "--seconds", type=float, default=60, help="the time limit of a cell (default: 60)"
    )
    parser.add_argument(
        "--gigabytes", type=float, default=2, help="the memory limit of a notebook (default: 2)"
    )
    parser.add_argument(
        "--language",
        choices=LANGUAGES,
        help="of what is written; by default English, unless NOTEBOOK counts its marks in Chinese",
    )


def chosen_language(arguments: argparse.Namespace) -> AbstractContextManager[None]:
    if arguments.language or arguments.notebook is None or not find_spec("nbformat"):
        return speaking(arguments.language or "en")
    from dtutils.course.grading.source import language_of

    return speaking(language_of(arguments.notebook))


def require_nbgrader() -> None:
    if not find_spec("nbgrader"):
        raise ValueError(tr("Assignments need nbgrader. Install dtutils with its `teach` extra."))


def run(arguments: argparse.Namespace) -> None:
    with chosen_language(arguments):
        if arguments.example:
            _write_example((arguments.notebook or Path("penguins")).with_suffix(".ipynb"))
        else:
            _assign(arguments)


def _assign(arguments: argparse.Namespace) -> None:
    if arguments.notebook is None:
        raise ValueError(tr("Name your notebook, or start from `dtutils assign --example`."))
    require_nbgrader()
    from dtutils.course.grading.supervising import Limits
    from dtutils.course.grading.teacher import assign

    limits = Limits(arguments.seconds, arguments.gigabytes)
    print(tr("Running your solutions, and then the students' version."), flush=True)
    folder = assign(arguments.notebook, arguments.output, limits)
    print(tr("Your solutions get full marks, and the untouched students' version gets none."))
    print(tr("Read it through, and hand out what is in {path}", path=folder.absolute()))


def _write_example(path: Path) -> None:
    if path.exists():
        raise FileExistsError(
            tr("{path} exists. Name a new file: dtutils assign --example NAME", path=path)
        )
    example = resources.files("dtutils.course.grading") / "example.ipynb"
    notebook = json.loads(example.read_bytes())
    for cell in notebook["cells"]:
        place, english = cell["id"], "".join(cell["source"])
        source = tr_as(place, english)
        if place == "setup" and current_language() != "en":
            source = source.replace("\nX, y", f'\ndt.set_language("{current_language()}")\nX, y')
        cell["source"] = source.splitlines(keepends=True)
    path.write_text(json.dumps(notebook, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    print(tr("Wrote {path}", path=path.absolute()))
    print(tr('To edit it: jupyter lab "{path}"', path=path))
    print(tr('To make the students\' version: dtutils assign "{path}"', path=path))
