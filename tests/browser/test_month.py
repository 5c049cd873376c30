"""A student's month: answer, shut down, upgrade, go on, hand in, and change language."""

import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from dtutils.commands import main
from tools.lab import OpenNotebook, open_lab, serve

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
GAIN = """\
def my_gain(values, labels):
    groups = [labels[values == value] for value in np.unique(values)]
    return entropy(labels) - sum(len(g) / len(labels) * entropy(g) for g in groups)


dt.course.exercise("02/information_gain").check(my_gain)"""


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


@contextmanager
def visit(browser, folder, home, *options, **environment):
    """One day's JupyterLab, which opens at the start page."""
    with serve(folder, home, *options, **environment) as url:
        page = open_lab(browser, url, os.environ.get("THEME"))
        start = page.locator(".jp-MarkdownViewer").filter(has_text="dtutils lab --language").first
        expect(start).to_be_visible()
        photograph(page, home.name)
        yield page, start
        page.close()


def test_a_month(browser, installed, tmp_path):
    folder = tmp_path / "我的 course"

    def day(name, *options, **environment):
        environment["PYTHONPATH"] = str(installed)
        return visit(browser, folder, tmp_path / name, *options, **environment)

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

    text = handed_in(browser, folder / "01_entropy.ipynb")
    assert "✓ Correct" in text

    work = (folder / "01_entropy.ipynb").read_bytes()
    with day("third", "--language", "zh", PYTHONIOENCODING="gbk") as (page, start):
        assert "你的课程文件夹".encode("gbk") in (tmp_path / "third" / "log.txt").read_bytes()
        go_on_in_chinese(page, start)
    assert (folder / "01_entropy.ipynb").read_bytes() == work
    assert "✓ 正确" in handed_in(browser, folder / "zh" / "02_information_gain.ipynb")


def go_on_in_chinese(page, start):
    expect(start).to_contain_text("当时用的是英文版")
    expect(start.get_by_role("row", name="第 1 课 ·")).to_contain_text("1 / ")
    start.get_by_role("link", name="第 2 课").click()
    expect(page).to_have_title(re.compile("^02_"))
    lesson = OpenNotebook(page)
    expect(lesson.run("course.widget(")).to_contain_text("请先运行上面的单元格")
    photograph(page, "chinese-slip")
    lesson.run_all()
    assert lesson.errors() == []
    expect(lesson.select('yours_or_ours("01/entropy"')).to_contain_text("你自己写的 my_entropy")
    expect(lesson.run("def my_gain(", typing=GAIN)).to_contain_text("✓ 正确")
    photograph(page, "chinese-exercise")
    lesson.command("docmanager:save")
    assert lesson.moving_the_widget_changes_its_picture()

    for path in sorted(menu_paths_quoted()):
        for label in path:
            item = page.locator(".lm-MenuBar-itemLabel, .lm-Menu-itemLabel").get_by_text(
                re.compile(f"^{re.escape(label.rstrip('…'))}(…|\\.\\.\\.)?$")
            )
            expect(item.last, f"There is no menu item {path}").to_be_visible(timeout=30_000)
            if label != path[-1]:
                item.last.click()
        for _ in path:
            page.keyboard.press("Escape")

    lesson.cells.get_by_role("link", name="起始页").click()
    start.get_by_role("link", name="学习指南").click()
    expect(page.get_by_role("heading", name="交作业")).to_be_attached()


def menu_paths_quoted():
    """Each “运行 → 运行所有单元格” of the Chinese edition."""
    files = [*ROOT.glob("translations/zh/*.po"), *ROOT.glob("dtutils/language/zh/*.po")]
    text = "".join(path.read_text(encoding="utf-8") for path in files).replace('"\n"', "")
    quoted = re.findall(r"(?:“|\*\*)((?:文件|编辑|视图|运行|内核|设置) [→▸>] [^”*]+)", text)
    assert quoted
    return {tuple(re.split(" [→▸>] ", path)) for path in quoted}


def handed_in(browser, notebook):
    """The text of the page, which must show its formulas and its widget without a network."""
    main(["hand-in", str(notebook)])
    page, requested = browser.new_page(offline=True), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(notebook.with_suffix(".html").as_uri())
    assert len(requested) == 1
    expect(page.locator("math mfrac").first).to_be_visible()
    expect(page.locator(".celltag_widget img")).to_be_visible()
    text = page.locator("main").inner_text()
    assert [raw for raw in ("<div", "$$", "\\frac", "VBox(") if raw in text] == []
    page.close()
    return text
