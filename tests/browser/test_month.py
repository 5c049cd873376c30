"""A student's month: answer, shut the server down, upgrade, come back, go on, and hand in."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tools.lab import OpenNotebook, first_page, serve

ROOT = Path(__file__).resolve().parents[2]
ANSWER = """\
from collections import Counter
from math import log2

NOTHING = 0.0


def surprise(share):
    return -log2(share)


def my_entropy(labels):
    shares = [count / len(labels) for count in Counter(labels).values()]
    return sum((share * surprise(share) for share in shares), NOTHING)


dt.course.exercise("01/entropy").check(my_entropy)"""

expect.set_options(timeout=60_000)


@pytest.fixture
def installed(tmp_path):
    """The package as a wheel lays it out, so that the test can upgrade it."""
    shutil.copytree(ROOT / "dtutils", tmp_path / "site" / "dtutils")
    for part in ("notebooks", "docs"):
        shutil.copytree(ROOT / part, tmp_path / "site/dtutils/course/material" / part)
    return tmp_path / "site"


def upgrade(installed):
    for path in (installed / "dtutils/course/material/notebooks").glob("0[12]_*.ipynb"):
        notebook = nbformat.read(path, as_version=4)
        notebook.cells[0].source += "\n\nA sentence of the second edition."
        nbformat.write(notebook, path)


def photograph(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"month-{name}.png")


def test_a_month(browser, installed, tmp_path):
    folder = tmp_path / "我的 course"

    @contextmanager
    def day(name):
        with serve(folder, tmp_path / name, PYTHONPATH=str(installed)) as url:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(first_page(url))
            start = page.locator(".jp-MarkdownViewer").filter(has_text="your course")
            expect(start).to_be_visible()
            photograph(page, name)
            yield page, start
            page.close()

    with day("first") as (page, start):
        expect(start).to_contain_text("Begin with Lesson 1")
        start.get_by_role("link", name="Lesson 1").first.click()
        lesson = OpenNotebook(page)
        photograph(page, "lesson")
        lesson.run("import dtutils")
        expect(lesson.run("def my_entropy", typing=ANSWER)).to_contain_text("Correct")
        slip = lesson.run(".check(answer)", typing="answer = c\nprint(answer)")
        expect(slip).to_contain_text('Write "c", with the quotes')
        lesson.run("course.widget(")
        lesson.command("docmanager:save")
        assert lesson.moving_the_widget_changes_its_picture(), "Saving has killed the widget."
        # Lesson 2 is only run and saved, which is no edit.
        lesson.cells.last.get_by_role("link", name="Lesson 2").click()
        expect(page).to_have_title(re.compile("^02_"))
        second = OpenNotebook(page)
        second.run("import dtutils")
        second.command("docmanager:save")

    work = (folder / "01_entropy.ipynb").read_bytes()
    assert b"widget-view" not in work
    upgrade(installed)

    with day("second") as (page, start):
        assert (folder / "01_entropy.ipynb").read_bytes() == work
        assert b"second edition" in (folder / "01_entropy_v2.ipynb").read_bytes()
        assert b"second edition" in (folder / "02_information_gain.ipynb").read_bytes()
        expect(start).to_contain_text("01_entropy.ipynb has a new version")
        expect(start.get_by_role("row", name="Lesson 1 ·")).to_contain_text("1 of")
        expect(start).to_contain_text("You stopped in 01_entropy.ipynb, at exercise 01/entropy")

        start.get_by_role("link", name="01_entropy.ipynb").click()
        lesson = OpenNotebook(page)
        expect(lesson.cells.filter(has_text="ex_entropy = ").first).to_be_in_viewport()
        expect(lesson.widget()).to_contain_text("Run All Above Selected Cell")
        assert lesson.errors() == []
        expect(lesson.run("def my_entropy")).to_contain_text("Run the cells above first")
        photograph(page, "next-morning")

        lesson.cells.get_by_role("link", name="Start page").click()
        start.get_by_role("link", name="Lesson 2").click()
        expect(page).to_have_title(re.compile("^02_"))
        second = OpenNotebook(page)
        second.select('yours_or_ours("01/entropy"')
        second.command("notebook:run-all-above")
        expect(second.run('yours_or_ours("01/entropy"')).to_contain_text("your own my_entropy")

        second.cells.get_by_role("link", name="Start page").click()
        start.get_by_role("link", name="How to study").click()
        expect(page.get_by_role("heading", name="Handing in")).to_be_attached()

    subprocess.run(
        [sys.executable, "-m", "dtutils", "hand-in", folder / "01_entropy.ipynb"], check=True
    )
    page, requested = browser.new_page(offline=True), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto((folder / "01_entropy.html").as_uri())
    assert len(requested) == 1
    expect(page.locator("math mfrac").first).to_be_visible()
    expect(page.locator(".celltag_widget img")).to_be_visible()
    text = page.locator("main").inner_text()
    assert "✓ Correct" in text
    assert [raw for raw in ("<div", "$$", "\\frac", "VBox(") if raw in text] == []
    page.close()
