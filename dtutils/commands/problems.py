"""`dtutils problems`: sheets of problems to print, and a key to them."""

import argparse
import secrets
from itertools import count
from pathlib import Path
from typing import Any

from dtutils.course.problems.kinds import KINDS
from dtutils.language import LANGUAGES, speaking, tr

MOST_PROBLEMS = 5000  # on all the sheets together


def add_parser(subparsers: Any) -> None:
    summary = "write sheets of problems to print, and a separate key"
    parser = subparsers.add_parser("problems", help=summary, description=summary)
    parser.add_argument(
        "kinds",
        nargs="+",
        choices=list(KINDS),
        metavar="KIND",
        help=f"one for each problem on a sheet: {', '.join(KINDS)}",
    )
    readers = parser.add_mutually_exclusive_group()
    readers.add_argument("--versions", type=int, metavar="N", help="how many (default: 1)")
    readers.add_argument(
        "--names",
        type=Path,
        metavar="FILE",
        help="a version for each name on this class list: .txt with a name a line, CSV or Excel",
    )
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="HEADING",
        help="the list's column of names; give it again to add, say, the student's number",
    )
    parser.add_argument(
        "--seed", type=int, metavar="N", help="to make the same sheets again (default: a new one)"
    )
    parser.add_argument("--title", metavar="TEXT", help="the heading of each sheet")
    parser.add_argument("--language", choices=LANGUAGES, default="en", help="(default: en)")
    parser.add_argument(
        "--output", type=Path, metavar="FOLDER", help="by default a new one: problems, problems-2"
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    with speaking(arguments.language):
        _write(arguments)


def _write(arguments: argparse.Namespace) -> None:
    from dtutils.course.problems.sheets import write_pages

    readers = _readers(arguments)
    n_problems = len(arguments.kinds) * (readers if isinstance(readers, int) else len(readers))
    if n_problems > MOST_PROBLEMS:
        raise ValueError(
            tr(
                "That makes {n:,} problems, and the limit is {most:,}. "
                "Ask for fewer versions, or divide the class list.",
                n=n_problems,
                most=MOST_PROBLEMS,
            )
        )
    folder = arguments.output or _new_folder()
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise FileExistsError(
            tr("{path} is in use. Give --output a new or empty folder.", path=folder)
        )
    # Students have this command too, so the default must not be one that they can guess.
    seed = secrets.randbelow(10**9) if arguments.seed is None else arguments.seed
    print(write_pages(folder, arguments.kinds, seed, readers, arguments.title))


def _readers(arguments: argparse.Namespace) -> list[str] | int:
    from dtutils.course.problems.class_list import read_names

    if arguments.names is not None:
        if names := read_names(arguments.names, arguments.column):
            return names
        raise ValueError(tr("{path} has a heading, but no names under it.", path=arguments.names))
    if arguments.column:
        raise ValueError(tr("--column picks a column of a class list. Give the list with --names."))
    if arguments.versions is not None and arguments.versions < 1:
        raise ValueError(tr("--versions must be at least 1; got {n}.", n=arguments.versions))
    return arguments.versions or 1


def _new_folder() -> Path:
    folders = (Path("problems" if n == 1 else f"problems-{n}") for n in count(1))
    return next(folder for folder in folders if not folder.exists())
