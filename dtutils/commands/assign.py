"""`dtutils assign`: the students' version of a teacher's notebook."""

import argparse
from importlib import resources
from importlib.util import find_spec
from pathlib import Path
from typing import Any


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


def require_nbgrader() -> None:
    if not find_spec("nbgrader"):
        raise ValueError("Assignments need nbgrader. Install dtutils with its `teach` extra.")


def run(arguments: argparse.Namespace) -> None:
    if arguments.example:
        _write_example((arguments.notebook or Path("penguins")).with_suffix(".ipynb"))
        return
    if arguments.notebook is None:
        raise ValueError("Name your notebook, or start from `dtutils assign --example`.")
    require_nbgrader()
    from dtutils.course.grading.supervising import Limits
    from dtutils.course.grading.teacher import assign

    limits = Limits(arguments.seconds, arguments.gigabytes)
    print("Running your solutions, and then the students' version.", flush=True)
    folder = assign(arguments.notebook, arguments.output, limits)
    print("Your solutions get full marks, and the untouched students' version gets none.")
    print(f"Read it through, and hand out what is in {folder.absolute()}")


def _write_example(path: Path) -> None:
    if path.exists():
        raise FileExistsError(f"{path} exists. Name a new file: dtutils assign --example NAME")
    path.write_bytes((resources.files("dtutils.course.grading") / "example.ipynb").read_bytes())
    print(f"Wrote {path.absolute()}\nEdit it in JupyterLab, and then run: dtutils assign {path}")
