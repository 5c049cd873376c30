"""`dtutils hand-in`: a notebook as one HTML file that reads well offline."""

import argparse
from importlib.util import find_spec
from pathlib import Path
from typing import Any


def add_parser(subparsers: Any) -> None:
    summary = "turn a saved notebook into one HTML file that needs no network"
    parser = subparsers.add_parser("hand-in", help=summary, description=summary)
    parser.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    parser.add_argument("--output", type=Path, help="by default, the notebook's name with .html")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    if not (find_spec("nbconvert") and find_spec("latex2mathml")):
        raise ValueError("Handing in needs more packages. Install dtutils with its `course` extra.")
    from dtutils.course.folder.hand_in import hand_in

    output = arguments.output or arguments.notebook.with_suffix(".html")
    not_run = hand_in(arguments.notebook, output)
    print(f"Hand in {output.absolute()}")
    if not_run:
        print(
            f"Code cells that had not been run when the notebook was saved: {not_run}. "
            "To show their results, run all the cells, save, and make the file again."
        )
