"""A stored notebook as a chapter of a book."""

import ast
import base64
import re
from collections.abc import Iterator
from html import escape

import nbformat
from nbformat import NotebookNode
from sphinx.util import logging

from dtutils import course
from dtutils.course.authoring import CodeExercise
from dtutils.course.checking.cards import GREY, fenced
from dtutils.course.problems.kinds import draw
from tools.outputs import tags
from tools.site import questions
from tools.site.frames import stepper
from tools.site.markup import around, blocks, directive, folded, tag
from tools.site.pages import ROOT, Page, button, figure
from tools.site.words import say
from tools.solving import CHECKS, OPENS, PRACTISES, SHOWS_PROGRESS

logger = logging.getLogger(__name__)
# The rest of such a paragraph says how to save the notebook and take it up again.
END_OF_SITTING = re.compile(r"^\*\*(End of sitting \d+|第 \d+ 个学习时段到此结束).*", re.MULTILINE)


def lesson(page: Page) -> str:
    first, *cells = nbformat.read(page.source, as_version=4).cells
    title, _, opening = first.source.partition("\n")
    return blocks(title, _how_to_run(page), page.relinked(opening), *_cells(page, cells))


def _how_to_run(page: Page) -> str:
    url = page.store(page.source.name, page.source.read_bytes())
    advice = say(
        "To run it, [install the course]({install}) and type `dtutils lab`, which opens "
        "[your own copy]({studying}) of every lesson.",
        install="#install",
        studying=page.link(ROOT / "docs" / "studying.md"),
    )
    download = tag("p", button(say("Download this notebook"), url, download=""))
    return blocks(":::no-search", around("div", download, advice, class_="run"), ":::")


def _cells(page: Page, cells: list[NotebookNode]) -> Iterator[str]:
    answers = {name: cell for cell in cells for name, _ in CHECKS.findall(cell.source)}
    taken: list[NotebookNode] = []  # answer cells, which are shown inside their exercises
    for cell in cells:
        if cell.cell_type != "code":
            yield END_OF_SITTING.sub(r'<p class="sitting">\1</p>', page.relinked(cell.source))
        elif found := OPENS.search(cell.source):
            exercise, answer = course.exercise(found[2]), answers[found[1]]
            taken.append(answer)
            stub = answer.source[: answer.source.index(f"\n{found[1]}.check(")].strip()
            yield _code(OPENS.sub("", cell.source))
            yield questions.exercise(exercise, stub if isinstance(exercise, CodeExercise) else "")
        elif found := PRACTISES.search(cell.source):
            taken += [c for c in cells if f"\n{found[1]}.check(" in c.source]
            yield questions.problem(draw(found[2], int(found[3])))
        elif "widget" in tags(cell):
            yield stepper(page, page.english.name[:2])
        elif cell not in taken and SHOWS_PROGRESS not in cell.source:
            is_still = cell.source.startswith("dt.course.widget_picture(")
            yield around(
                "div", "" if is_still else _code(cell.source), *_outputs(page, cell), class_="cell"
            )


def _code(source: str) -> str:
    if not (source := source.strip()):
        return ""
    if not (hidden := guard_lines(source)):
        return fenced(source, "python")
    # The style sheet shows the emphasised lines only while the fold is open.
    option = f":emphasize-lines: {','.join(map(str, hidden))}"
    code = directive("{code-block} python", option, "", source)
    return around("div", code, folded(say("Assertions"), kind="checks"), class_="guarded")


def guard_lines(source: str) -> list[int]:
    """The lines, from 1, that only assert, with the comments and empty lines that they leave."""
    hidden: set[int] = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.stmt) and _only_asserts(node):
            hidden.update(range(node.lineno, (node.end_lineno or node.lineno) + 1))
    lines = ["", *source.split("\n")]
    for number in range(len(lines) - 2, 0, -1):
        text = lines[number].strip()
        if number + 1 in hidden and text.startswith("#"):
            hidden.add(number)
    is_gap = True  # at the end, or above an empty line, another empty line is one too many
    for number in range(len(lines) - 1, 0, -1):
        if number not in hidden:
            is_empty = not lines[number].strip()
            if is_empty and is_gap and number + 1 in hidden:
                hidden.add(number)
            is_gap = is_empty
    return sorted(hidden)


def _only_asserts(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.For):
        return all(map(_only_asserts, statement.body))
    return isinstance(statement, ast.Assert)


def _outputs(page: Page, cell: NotebookNode) -> Iterator[str]:
    if cell.execution_count is None:
        logger.warning(f"{page.source}: cell {cell.id} has not been run. Run `make refresh`.")
    for place, output in enumerate(cell.outputs):
        data = output.get("data", {"text/plain": output.get("text", "")})
        if "image/png" in data:
            png = base64.b64decode(data["image/png"])
            yield figure(page.store_picture(f"{cell.id}-{place}", png), _alt(page, cell, place))
        elif "text/markdown" in data:
            # A grey card says only that the reader has not done an exercise.
            if f"solid {GREY}" not in data["text/markdown"]:
                yield around("div", data["text/markdown"], class_="output written")
        elif "text/html" in data:
            html = re.sub(r"(?s)<style.*?</style>|(?<=>)\s*\n\s*(?=<)", "", data["text/html"])
            yield tag("div", html, class_="output")
        else:
            text = tag("pre", escape(data["text/plain"].rstrip()))
            yield tag("div", text, class_="output printed")


def _alt(page: Page, cell: NotebookNode, place: int) -> str:
    output = cell.outputs[place]
    if output.data["text/plain"] == "<Picture>":  # a widget's still, which its caption follows
        return cell.outputs[place + 1].data["text/plain"]
    if not (alt := output.metadata.get("image/png", {}).get("alt", "")):
        logger.warning(
            f"{page.source}: the figure of cell {cell.id} has no alt text. "
            "Give it a title that states its finding, and run `make refresh`."
        )
    return alt
