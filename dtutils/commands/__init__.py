"""The `dtutils` command.

Each subcommand is a module with `add_parser(subparsers)`, which sets the default `run`: a function
of the parsed arguments. It imports what only it needs inside `run`, so that `--help` is quick.
"""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from dtutils.course.folder.location import folder_around, language_of
from dtutils.language import current_language, speaking, tr

SUBCOMMANDS: list[str] = ["lab", "hand_in", "predict", "problems", "assign", "grade"]


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may be beyond the console's encoding
        sys.stdout.reconfigure(errors="replace")
    with speaking(printable(language_of(folder_around(Path.cwd()), current_language()))):
        _run(arguments)


def printable(language: str) -> str:
    """The language for messages: English, if the console would turn Chinese into "???"."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return language if "课".encode(encoding, errors="ignore") else "en"


def _run(arguments: Sequence[str] | None) -> None:
    parser = argparse.ArgumentParser(prog="dtutils", description=tr("The decision-tree course."))
    subparsers = parser.add_subparsers(title=tr("commands"), metavar="COMMAND", required=True)
    for name in SUBCOMMANDS:
        import_module(f"{__name__}.{name}").add_parser(subparsers)
    parsed = parser.parse_args(arguments)
    try:
        parsed.run(parsed)
    except (ValueError, OSError) as error:  # their messages name the cause and the mend
        sys.exit(f"dtutils: {error}")
