"""The guides, and the front page with the site's menu. Both of those come from the README."""

import base64
import re

import nbformat

from tools.notebooks import LESSONS, NOTEBOOKS
from tools.readme_picture import CELL_ID, LESSON
from tools.site.markup import around, blocks, directive, tag
from tools.site.pages import ARCHIVE, FOLDERS, GUIDES, NAMES, README, Page, button, figure
from tools.site.words import say

PRACTICE = "practice"
PICTURE = re.compile(r'^<img .*alt="(.*?)".*>$', re.MULTILINE)
TO_THE_OTHER_README = re.compile(r"^(.*)\[(.*)\]\(README(?:\.zh)?\.md\)(.*)\n", re.MULTILINE)
ROW = re.compile(r"^\|([^|\n]*)\| *\[(.+?)\]\((.+?)\)", re.MULTILINE)


def guide(page: Page) -> str:
    text = page.relinked(page.source.read_text(encoding="utf-8"))
    return text if page.english in GUIDES else f"---\norphan: true\n---\n{text}"


def course_title(language: str) -> str:
    return Page(README, language).source.read_text(encoding="utf-8").split("\n")[0].lstrip("# ")


def front_page(page: Page) -> str:
    text = page.source.read_text(encoding="utf-8")
    above, before, name, after, below = TO_THE_OTHER_README.split(text)
    other = page.url(FOLDERS["zh" if page.language == "en" else "en"] / "index.html")
    readme = above + below
    opening, alt, rest = PICTURE.split(page.relinked(readme), maxsplit=1)
    title, _, summary = opening.partition("\n")
    first = page.url(FOLDERS[page.language] / f"{NAMES[LESSONS[0]]}.html")
    buttons = [
        button(say("Read lesson 1"), first, "main"),
        button(say("Practice problems"), f"{PRACTICE}.html"),
        button(say("Install"), "#install"),
    ]
    words = around("div", summary, tag("p", "".join(buttons), class_="buttons"))
    archive = tag("p", button(say("Download the course (zip)"), page.url(ARCHIVE)))
    return blocks(
        "---\nhtml_theme.sidebar_secondary.remove: true\n---",
        title,
        around("div", words, figure(_picture(page), alt), class_="hero"),
        around("div", before + tag("a", name, href=other) + after, class_="note"),
        "(install)=\n## " + say("Install"),
        say("To run the lessons, download the course, unzip it and open a terminal in its folder."),
        archive,
        rest,
        *_menu(page, readme),
    )


def _picture(page: Page) -> dict[str, object]:
    """The README's picture, from this edition's own lesson."""
    cells = nbformat.read(Page(LESSON, page.language).source, as_version=4).cells
    (cell,) = (cell for cell in cells if cell.id == CELL_ID)
    (png,) = (out.data["image/png"] for out in cell.outputs if "image/png" in out.get("data", {}))
    return page.store_picture(CELL_ID, base64.b64decode(png))


def _menu(page: Page, readme: str) -> list[str]:
    """The README's tables: the lessons, then the guides under the readers that they are for."""
    lessons: list[str] = []
    groups, group = {say("Lessons"): lessons}, ""
    for first, title, link in ROW.findall(readme):
        path, first = page.target(link), first.strip()
        if path in NOTEBOOKS:
            lessons.append(f"{f'{first} · ' if first else ''}{title} <{NAMES[path]}>")
        elif path in GUIDES:
            group = first or group
            groups.setdefault(group, []).append(f"{title} <{NAMES[path]}>")
    lessons.append(PRACTICE)
    return [
        directive("{toctree}", ":hidden:", f":caption: {caption}", "", *entries)
        for caption, entries in groups.items()
    ]
