"""What the built files hold, read without a browser."""

import json
import zipfile
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from dtutils import course
from dtutils.course.checking.cards import GREY
from tools.notebooks import LESSONS
from tools.site.lessons import guard_lines
from tools.site.pages import ARCHIVE, FOLDERS, NAMES, SITE, Page

PAGES = [
    folder / f"{name}.html" for folder in FOLDERS.values() for name in [*NAMES.values(), "practice"]
]


@cache
def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@cache
def ids(path):
    return {"", *(element["id"] for element in read(path).find_all(id=True))}


def leads_somewhere(path, link):
    url = urlsplit(link)
    target = (path.parent / unquote(url.path)).resolve() if url.path else path
    is_there = target.is_file() and target.is_relative_to(SITE)
    return is_there and (not url.fragment or unquote(url.fragment) in ids(target))


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.relative_to(SITE).as_posix())
def test_links_lead_somewhere_and_figures_have_alt_text(path):
    page = read(path)
    links = [element["href"] for element in page.find_all(href=True)]
    links = [link for link in links if not link.startswith("https://")]
    links += [element["src"] for element in page.find_all(src=True)]
    for stepper in page.find_all(class_="stepper"):
        links += [frame["picture"]["src"] for frame in json.loads(stepper["data-frames"]).values()]
    assert [link for link in set(links) if not leads_somewhere(path, link)] == []
    assert [image["src"] for image in page.find_all("img") if not image.get("alt")] == []


@pytest.mark.parametrize("language", FOLDERS)
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.name[:2])
def test_a_lesson_has_its_exercises_and_its_notebook(lesson, language):
    source = Page(lesson, language)
    article = read(FOLDERS[language] / f"{source.name}.html").article
    for exercise in course.exercises(lesson.name[:2]):
        box = article.find(id=exercise.id.replace("/", "-"))
        assert len(box.select("details:not([open])")) == len(exercise.hints) + 1
    assert "○" not in article.text  # the mark of an exercise that is not attempted
    assert not article.select(f'[style*="{GREY}"]')  # a card that says so
    assert [p.text for p in article.select("p:not(:has(code))") if "**" in p.text] == []
    download = source.folder / article.select_one("a[download]")["href"]
    assert download.read_bytes() == source.source.read_bytes()


@pytest.mark.parametrize("folder", FOLDERS.values(), ids=FOLDERS)
def test_next_leads_through_the_lessons_in_order_and_then_every_guide(folder):
    visited = [folder / "index.html"]
    while link := read(visited[-1]).select_one("a.right-next"):
        visited.append((visited[-1].parent / link["href"]).resolve())
    assert [path.stem for path in visited[1 : len(LESSONS) + 1]] == [path.stem for path in LESSONS]
    unvisited = {folder / f"{name}.html" for name in NAMES.values()} - set(visited)
    assert unvisited == {folder / "docs" / "sources.html"}


def test_a_guide_that_is_not_translated_says_so():
    assert read(FOLDERS["zh"] / "docs" / "api.html").select(".untranslated + [lang=en] h1")
    assert not read(FOLDERS["zh"] / "docs" / "glossary.html").select(".untranslated")


def test_the_download_is_the_course():
    assert "decision-trees/pyproject.toml" in zipfile.ZipFile(ARCHIVE).namelist()


@pytest.mark.parametrize(
    ("source", "hidden"),
    [
        ("x = 1\nprint(x)", []),
        ("x = 1\n\n# as the text says\nassert x == (\n    1\n)", [2, 3, 4, 5, 6]),
        ("x = 1\n\nassert x\n\nprint(x)", [2, 3]),
        ("x = 1\n\nassert x\nprint(x)", [3]),
        ("for x in y:\n    assert x\nfor x in y:\n    assert x\n    print(x)", [1, 2, 4]),
    ],
)
def test_only_assertions_are_folded(source, hidden):
    assert guard_lines(source) == hidden
