"""The `dtutils` command.

Each subcommand is a module with `add_parser(subparsers)`, which sets the default `run`: a function
of the parsed arguments. It imports what only it needs inside `run`, so that `--help` is quick.
"""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

SUBCOMMANDS: list[str] = ["lab", "hand_in", "predict", "problems", "assign", "grade"]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="dtutils", description="The decision-tree course.")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in SUBCOMMANDS:
        import_module(f"{__name__}.{name}").add_parser(subparsers)
    parsed = parser.parse_args(arguments)
    try:
        parsed.run(parsed)
    except (ValueError, OSError) as error:  # their messages name the cause and the mend
        sys.exit(f"dtutils: {error}")
