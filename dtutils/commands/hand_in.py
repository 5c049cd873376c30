"""`dtutils hand-in`: a notebook as one HTML file that reads well offline."""

import argparse
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dtutils.commands import printable
from dtutils.course.folder.location import folder_around, language_of
from dtutils.language import speaking, tr


def add_parser(subparsers: Any) -> None:
    summary = tr("turn a saved notebook into one HTML file that needs no network")
    parser = subparsers.add_parser("hand-in", help=summary, description=summary)
    parser.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    parser.add_argument(
        "--output", type=Path, help=tr("by default, the notebook's name with .html")
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    if not (find_spec("nbconvert") and find_spec("latex2mathml")):
        raise ValueError(
            tr("Handing in needs more packages. Install dtutils with its `course` extra.")
        )
    from dtutils.course.folder.hand_in import hand_in, written_in

    notebook = arguments.notebook
    output = arguments.output or notebook.with_suffix(".html")
    language = language_of(folder_around(notebook.resolve()), written_in(notebook))
    with speaking(printable(language)):
        not_run = hand_in(notebook, output)
        print(tr("Hand in {path}", path=output.absolute()))
        if not_run:
            print(
                tr(
                    "Code cells that had not been run when the notebook was saved: {n}. "
                    "To show their results, run all the cells, save, and make the file again.",
                    n=not_run,
                )
            )
