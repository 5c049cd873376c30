"""What is translated, and which catalogue each message belongs to."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import nbformat
from babel.messages.extract import extract_from_file

from dtutils import course
from dtutils.course.authoring import ChoiceExercise, CodeExercise, NumberExercise
from dtutils.course.checking.cards import tidy
from dtutils.course.source import remarks_in
from tools.notebooks import NOTEBOOKS

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "dtutils"
GUIDES = [
    ROOT / "README.md",
    *(
        ROOT / "docs" / f"{name}.md"
        for name in ("studying", "assignments", "teaching", "marking", "glossary")
    ),
]
KEYWORDS = {"tr": None, "later": None, "tr_count": (1, 2), "tr_as": ((1, "c"), 2)}
# A paragraph, list or table ends at an empty line, unless that is inside a fence.
BLOCK = re.compile(r"^```.*?^```$|^\S.*?(?=\n\n+(?=\S)|\n*\Z)", re.MULTILINE | re.DOTALL)


class Entry(NamedTuple):
    english: str | tuple[str, str]  # a pair is singular and plural
    context: str | None = None  # a notebook's cell id, or the sense of a word
    place: str = ""
    is_code: bool = False


@dataclass(frozen=True)
class Source:
    """The messages of one catalogue, and the file that they come from, if it has an edition."""

    name: str
    catalogue: Path
    entries: Callable[[], Iterator[Entry]]
    english: Path | None = None


def chinese_path(english: Path) -> Path:
    if english == ROOT / "README.md":
        return ROOT / "README.zh.md"
    top, *rest = english.relative_to(ROOT).parts
    return ROOT.joinpath(top, "zh", *rest)


@cache
def sources() -> dict[str, Source]:
    areas = sorted({_area(path) for path in PACKAGE.rglob("*.py")})
    found = [
        Source(area, PACKAGE / "language" / "zh" / f"{area}.po", partial(_in_package, area))
        for area in areas
    ]
    for path in [*NOTEBOOKS, *GUIDES]:
        read = partial(_in_notebook if path.suffix == ".ipynb" else _in_guide, path)
        found.append(
            Source(path.stem, ROOT / "translations" / "zh" / f"{path.stem}.po", read, path)
        )
    found.append(Source("site", ROOT / "translations" / "zh" / "site.po", _in_site))
    return {source.name: source for source in found}


def _area(path: Path) -> str:
    folder, below = [*path.relative_to(PACKAGE).parts, ""][:2]
    if folder == "course" and re.fullmatch(r"lesson\d\d|problems|grading", below):
        return f"course.{below}"
    if folder == "commands" and path.stem in ("problems", "assign", "grade"):
        return "course.problems" if path.stem == "problems" else "course.grading"
    return {"course": "course", "commands": "course", "plots": "plots"}.get(folder, "library")


def _in_package(area: str) -> Iterator[Entry]:
    for path in sorted(PACKAGE.rglob("*.py")):
        if _area(path) == area and "dtutils.language" in path.read_text(encoding="utf-8"):
            for _, english, _, context in extract_from_file("python", path, KEYWORDS):
                if english is not None:
                    text = english if isinstance(english, str) else (english[0], english[1])
                    yield Entry(text, context, path.relative_to(ROOT).as_posix())
    if area == "course.grading":  # `dtutils assign --example` translates it as it writes it
        yield from _in_notebook(PACKAGE / "course" / "grading" / "example.ipynb")
    if area.startswith("course.lesson"):
        yield from _in_exercises(area[-2:])
        yield from _in_shown_source(area[-2:])


def _in_exercises(lesson: str) -> Iterator[Entry]:
    """An exercise's fixed texts need no marking: they go through `tr` when a card is made."""
    for ex in course.exercises(lesson):
        texts = [ex.title, ex.task, *ex.hints, *(m.message for m in ex.mistakes), ex.takeaway]
        if isinstance(ex, NumberExercise):
            texts.append(ex.working)
        if isinstance(ex, ChoiceExercise):
            texts += [text for option in ex.options for text in (option.text, option.reason)]
        if isinstance(ex, CodeExercise):
            texts += [case.note for case in ex.all_cases()]
            texts += [remark.text for remark in remarks_in(ex.solution_source())]
        yield from (Entry(tidy(text), place=ex.id) for text in texts if _has_words(text))


def _in_shown_source(lesson: str) -> Iterator[Entry]:
    """The comments in the package's source, as far as the lesson shows it."""
    for path in (path for path in NOTEBOOKS if path.name.startswith(lesson)):
        for cell in nbformat.read(path, as_version=4).cells:
            for output in (
                cell.outputs if "show_source(" in cell.source and "outputs" in cell else []
            ):
                if "```python" in output.get("data", {}).get("text/markdown", ""):
                    for remark in remarks_in(output.data["text/plain"]):
                        yield Entry(remark.text, place="show_source")


def _in_site() -> Iterator[Entry]:
    for path in sorted((ROOT / "tools" / "site").glob("*.py")):
        for _, english, _, _ in extract_from_file("python", path, {"say": None}):
            if isinstance(english, str):
                yield Entry(english, place=path.relative_to(ROOT).as_posix())


def _in_notebook(path: Path) -> Iterator[Entry]:
    for cell in nbformat.read(path, as_version=4).cells:
        is_code = cell.cell_type == "code"
        if _code_has_words(cell.source) if is_code else _has_words(cell.source):
            yield Entry(cell.source, cell.id, is_code=is_code)


def _in_guide(path: Path) -> Iterator[Entry]:
    for block in BLOCK.findall(path.read_text(encoding="utf-8")):
        if _code_has_words(block) if block.startswith("```") else _has_words(block):
            yield Entry(block)


def _has_words(text: str) -> bool:
    return bool(re.search("[A-Za-z]{2}", text))


def _code_has_words(code: str) -> bool:
    without_ids = re.sub(r'"\d\d/\w+"', "", code)
    return bool(re.search(r"""["'#]|load_(watermelon|loans)""", without_ids))
