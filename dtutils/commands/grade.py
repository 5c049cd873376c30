"""`dtutils grade`: a table of marks and pages of feedback, from a folder of submissions."""

import argparse
import sys
from pathlib import Path
from typing import Any

from dtutils.commands.assign import add_common_arguments, chosen_language, require_nbgrader
from dtutils.language import later, tr

WARNING = later(
    "Students' code runs with your rights. docs/marking.md shows how to use a container."
)


def add_parser(subparsers: Any) -> None:
    summary = "mark a folder of submissions, and write each student's feedback"
    parser = subparsers.add_parser("grade", help=summary, description=summary, epilog=WARNING)
    parser.add_argument("notebook", type=Path, metavar="NOTEBOOK", help="yours, with the solutions")
    parser.add_argument(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="a folder with a notebook or a folder for each student, under their name",
    )
    add_common_arguments(parser)
    parser.add_argument("--jobs", type=int, default=2, help="notebooks run at once (default: 2)")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    with chosen_language(arguments):
        _grade(arguments)


def _grade(arguments: argparse.Namespace) -> None:
    require_nbgrader()
    from dtutils.course.grading.assignment import Marked
    from dtutils.course.grading.supervising import Limits
    from dtutils.course.grading.teacher import grade

    def report(marked: Marked) -> None:
        print(f"{marked.total:5g}  {marked.name}", *marked.notes, sep="\n         ", flush=True)

    limits = Limits(arguments.seconds, arguments.gigabytes)
    print(tr(WARNING), flush=True)
    try:
        folder = grade(
            arguments.notebook,
            arguments.submissions,
            arguments.output,
            limits,
            arguments.jobs,
            report,
        )
    except KeyboardInterrupt:
        sys.exit(tr("Marking was stopped. No table of marks was written."))
    print(tr("Marks: {path}", path=folder.absolute() / "marks.xlsx"))
    print(tr("A page for each student: {path}", path=folder.absolute() / "feedback"))
