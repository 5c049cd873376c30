"""`dtutils lab`: make or update the student's own copy of the course, and open it."""

import argparse
from importlib.util import find_spec
from pathlib import Path
from typing import Any

SUMMARY = "open your own copy of the course in JupyterLab"
DEFAULT_NAME = "my-course"


def add_parser(subparsers: Any) -> None:
    # With no "-" among its prefixes, this parser hands on every word: most are JupyterLab's.
    parser = subparsers.add_parser("lab", help=SUMMARY, prefix_chars="+", add_help=False)
    parser.add_argument("words", nargs=argparse.REMAINDER)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    named, options = parse(arguments.words)
    if find_spec("jupyterlab") is None:
        raise ValueError("JupyterLab is not installed. Install dtutils with its `course` extra.")
    from dtutils.course.folder.delivery import deliver
    from dtutils.course.folder.material import source_folder
    from dtutils.course.folder.server import open_in_jupyterlab
    from dtutils.course.folder.start_page import write_start_page

    folder = (named or default_folder()).expanduser().resolve()
    news = deliver(source_folder(), folder)
    write_start_page(folder, news)
    print(*news, f"Your course is in {folder}", sep="\n", flush=True)
    open_in_jupyterlab(folder, options)


def parse(words: list[str]) -> tuple[Path | None, list[str]]:
    """The folder, and JupyterLab's options. Only a first word is a folder: not `--port 8889`'s."""
    parser = argparse.ArgumentParser(
        prog="dtutils lab",
        usage="%(prog)s [FOLDER] [JupyterLab's options]",
        description="Make your own copy of the course in FOLDER, or bring it up to date, and open "
        "it. Your work is never overwritten. FOLDER is by default the course that you are in, or "
        f"else {DEFAULT_NAME} in the checkout or, without a checkout, in your home folder.",
        epilog="Options such as --no-browser or --port=8889 go to JupyterLab.",
        allow_abbrev=False,
    )
    if words and not words[0].startswith("-"):
        return Path(words[0]), parser.parse_known_args(words[1:])[1]
    options = parser.parse_known_args(words)[1]
    if options and not options[-1].startswith("-") and Path(options[-1]).is_dir():
        parser.error(f"Name the folder first: dtutils lab {options[-1]} {' '.join(options[:-1])}")
    return None, options


def default_folder() -> Path:
    """The same from day to day, wherever the terminal happens to open."""
    from dtutils.course.folder.location import folder_around
    from dtutils.course.folder.material import source_folder

    is_checkout = (source_folder() / "pyproject.toml").exists()
    parent = source_folder() if is_checkout else Path.home()
    return folder_around(Path.cwd()) or parent / DEFAULT_NAME
