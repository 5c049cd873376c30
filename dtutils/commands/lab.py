"""`dtutils lab`: make or update the student's own copy of the course, and open it."""

import argparse
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dtutils.commands import printable
from dtutils.course.folder.location import folder_around, language_of
from dtutils.course.folder.material import source_folder
from dtutils.language import LANGUAGES, speaking, tr

DEFAULT_NAME = "my-course"


def add_parser(subparsers: Any) -> None:
    summary = tr("open your own copy of the course in JupyterLab")
    # With no "-" among its prefixes, this parser hands on every word: most are JupyterLab's.
    parser = subparsers.add_parser("lab", help=summary, prefix_chars="+", add_help=False)
    parser.add_argument("words", nargs=argparse.REMAINDER)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    named, asked, options = parse(arguments.words)
    folder = (named or default_folder()).expanduser().resolve()
    language = asked or language_of(folder)
    with speaking(printable(language)):
        if {"-h", "--help"} & set(options):
            _parser().print_help()
        elif named is None and _ends_in_a_folder(options):
            words = " ".join(
                [options[-1], *(["--language", asked] if asked else []), *options[:-1]]
            )
            _parser().error(tr("Name the folder first: dtutils lab {words}", words=words))
        else:
            _open(folder, language, options)


def _open(folder: Path, language: str, options: list[str]) -> None:
    if find_spec("jupyterlab") is None:
        raise ValueError(
            tr("JupyterLab is not installed. Install dtutils with its `course` extra.")
        )
    from dtutils.course.folder.delivery import deliver
    from dtutils.course.folder.server import open_in_jupyterlab
    from dtutils.course.folder.start_page import write_start_page

    with speaking(language):
        news = deliver(source_folder(), folder, language)
        if language == "zh" and find_spec("jupyterlab_language_pack_zh_CN") is None:
            news.append(
                tr(
                    "JupyterLab's menus stay in English until you install `{package}` with pip.",
                    package="jupyterlab-language-pack-zh-CN",
                )
            )
    write_start_page(folder, news)
    told = news if printable(language) == language else []  # the start page has them too
    print(*told, tr("Your course is in {folder}", folder=folder), sep="\n", flush=True)
    open_in_jupyterlab(folder, options)


def parse(words: list[str]) -> tuple[Path | None, str | None, list[str]]:
    """The folder, the language and JupyterLab's options. The 8889 of `--port 8889` is no folder."""
    ours, rest = _parser().parse_known_args(words)
    if rest and not rest[0].startswith("-"):
        return Path(rest[0]), ours.language, rest[1:]
    return None, ours.language, rest


def _ends_in_a_folder(options: list[str]) -> bool:
    return bool(options) and not options[-1].startswith("-") and Path(options[-1]).is_dir()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dtutils lab",
        usage=tr("dtutils lab [FOLDER] [--language en|zh] [JupyterLab's options]"),
        description=tr(
            "Make your own copy of the course in FOLDER, or bring it up to date, and open it. "
            "Your work is never overwritten. FOLDER is by default the course that you are in, or "
            "else {name} in the checkout or, without a checkout, in your home folder.",
            name=DEFAULT_NAME,
        ),
        epilog=tr("Options such as --no-browser or --port=8889 go to JupyterLab."),
        allow_abbrev=False,
        add_help=False,  # the help waits until the folder's language is known
    )
    parser.add_argument(
        "--language",
        choices=LANGUAGES,
        help=tr("English or Chinese; the folder remembers your choice"),
    )
    return parser


def default_folder() -> Path:
    """The same from day to day, wherever the terminal happens to open."""
    is_checkout = (source_folder() / "pyproject.toml").exists()
    parent = source_folder() if is_checkout else Path.home()
    return folder_around(Path.cwd()) or parent / DEFAULT_NAME
