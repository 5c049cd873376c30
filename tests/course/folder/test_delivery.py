"""Making and upgrading a student's folder never costs them any work."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from dtutils.commands import lab, main
from dtutils.course.folder.delivery import deliver
from dtutils.course.folder.start_page import write_start_page

ROOT = Path(__file__).resolve().parents[3]
LESSON = "01_a.ipynb"
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def publish(source, edition, name=LESSON):
    cells = [
        new_markdown_cell(f"# Lesson 1\n\nEdition {edition}", id="title"),
        new_code_cell("answer = ...", id="answer", metadata={"tags": ["exercise"]}),
    ]
    (source / "notebooks").mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells), source / "notebooks" / name)


def save(path, answer=None):
    """Run and save as JupyterLab does, which on Windows also changes the line ends."""
    notebook = nbformat.read(path, as_version=4)
    cell = next(cell for cell in notebook.cells if cell.id == "answer")
    cell.update(outputs=[new_output("stream", text="hello")], execution_count=1)
    cell.source = answer or cell.source
    notebook.cells.append(new_code_cell(""))
    notebook.metadata.language_info = {"name": "python", "version": "3.13"}
    path.write_text(nbformat.writes(notebook), encoding="utf-8", newline="\r\n")
    return path.read_bytes()


def git(source, *arguments):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", *who, *arguments], cwd=source, check=True, capture_output=True)


def notebooks(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}


@pytest.fixture
def source(tmp_path):
    publish(tmp_path / "source", 1)
    return tmp_path / "source"


@pytest.fixture
def checkout(source):
    git(source, "init")
    git(source, "add", ".")
    git(source, "commit", "-m", "First")
    return source


def test_a_lesson_that_was_only_run_keeps_its_outputs_until_an_upgrade(source, folder):
    assert deliver(source, folder) == []
    run = save(folder / LESSON)
    assert deliver(source, folder) == []
    assert notebooks(folder) == {LESSON: run}
    publish(source, 2)
    assert "has been updated" in deliver(source, folder)[0]
    assert list(notebooks(folder)) == [LESSON]
    assert b"Edition 2" in notebooks(folder)[LESSON]


def test_each_new_version_arrives_once_beside_an_edited_lesson(source, folder):
    deliver(source, folder)
    work = save(folder / LESSON, "answer = 1")
    assert deliver(source, folder) == []
    for edition in (2, 3):  # an unopened new version gives way to the next
        publish(source, edition)
        assert "beside it as `01_a_v2.ipynb`" in deliver(source, folder)[0]
        assert deliver(source, folder) == []
    more_work = save(folder / "01_a_v2.ipynb", "answer = 2")
    assert b"Edition 3" in more_work
    publish(source, 4)
    write_start_page(folder, deliver(source, folder))
    assert "[new version](01_a_v3.ipynb)" in (folder / "START.md").read_text(encoding="utf-8")
    (folder / "01_a_v3.ipynb").unlink()
    deliver(source, folder)
    assert notebooks(folder) == {LESSON: work, "01_a_v2.ipynb": more_work}


def test_a_deleted_lesson_comes_back_and_an_unreadable_one_stays(source, folder):
    deliver(source, folder)
    (folder / LESSON).unlink()
    assert "was missing, so this is a fresh copy" in deliver(source, folder)[0]
    assert b"Edition 1" in notebooks(folder)[LESSON]
    (folder / LESSON).write_bytes(b'{"cells": [{"sou')
    publish(source, 2)
    deliver(source, folder)
    assert notebooks(folder)[LESSON] == b'{"cells": [{"sou'


def test_a_damaged_list_of_lessons_costs_nothing(source, folder):
    deliver(source, folder)
    work = save(folder / LESSON, "answer = 1")
    (folder / ".dtutils" / "lessons.json").write_bytes(b"{")
    assert "damaged" in deliver(source, folder)[0]
    assert notebooks(folder) == {LESSON: work}


@needs_git
def test_work_in_the_checkout_is_brought_over_once(checkout, folder):
    work = save(checkout / "notebooks" / LESSON, "answer = 1")
    (checkout / "notebooks" / "数据.csv").write_bytes(b"a,b")
    assert len(deliver(checkout, folder)) == 2
    assert notebooks(folder) == {LESSON: work}
    assert (folder / "数据.csv").read_bytes() == b"a,b"
    assert notebooks(checkout / "notebooks") == {LESSON: work}

    here = save(folder / LESSON, "answer = 2")
    assert deliver(checkout, folder) == []
    there = save(checkout / "notebooks" / LESSON, "answer = 3")
    deliver(checkout, folder)
    git(checkout, "restore", "notebooks")
    deliver(checkout, folder)
    assert notebooks(folder) == {LESSON: here, "01_a_from_checkout_1.ipynb": there}


@needs_git
def test_a_checkouts_notebook_that_was_only_run_or_is_in_conflict_is_no_work(checkout, folder):
    save(checkout / "notebooks" / LESSON)
    assert deliver(checkout, folder) == []
    fresh = notebooks(folder)
    (checkout / "notebooks" / LESSON).write_bytes(b"<<<<<<< Updated upstream")
    assert "git conflict" in deliver(checkout, folder)[0]
    assert notebooks(folder) == fresh


@needs_git
@pytest.mark.parametrize("conflict", [False, True])
def test_the_documented_way_round_a_refused_pull(checkout, tmp_path, conflict):
    git(tmp_path, "clone", checkout, clone := tmp_path / "clone")
    work = save(clone / "notebooks" / LESSON, "answer = 1")
    notebook = nbformat.read(checkout / "notebooks" / LESSON, as_version=4)
    notebook.cells[0].source, notebook.cells[1].source = "Edition 2", 'answer = ""'
    nbformat.write(notebook, checkout / "notebooks" / LESSON)
    git(checkout, "commit", "-am", "Second")
    with pytest.raises(subprocess.CalledProcessError):
        git(clone, "pull")
    if conflict:
        git(clone, "stash")
        git(clone, "pull")
        with pytest.raises(subprocess.CalledProcessError):
            git(clone, "stash", "pop")
        git(clone, "checkout", "stash", "--", "notebooks")
        git(clone, "reset")
    folder = (clone / "notebooks").rename(clone / "my-course")
    git(clone, "restore", "notebooks")
    git(clone, "pull")
    deliver(clone, folder)
    assert json.loads(notebooks(folder)[LESSON]) == json.loads(work)
    assert b"Edition 2" in notebooks(folder)["01_a_v2.ipynb"]


@pytest.mark.parametrize("place", [".", "notebooks", "notebooks/mine", f"notebooks/{LESSON}"])
def test_the_courses_own_files_are_refused_as_a_folder(source, place):
    with pytest.raises(ValueError, match="Name another folder"):
        deliver(source, source / place)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_real_course_arrives_unrun_with_every_link_and_exercise(tmp_path, folder, language):
    for part in ("notebooks", "docs"):
        shutil.copytree(ROOT / part, tmp_path / "source" / part)
    write_start_page(folder, deliver(tmp_path / "source", folder, language))
    pages = {path: path.read_text(encoding="utf-8") for path in folder.rglob("*.md")}
    for path in folder.rglob("*.ipynb"):
        nbformat.validate(notebook := nbformat.read(path, as_version=4))
        assert not any(
            cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells
        )
        pages[path] = "\n".join(c.source for c in notebook.cells if c.cell_type == "markdown")
    assert len([path for path in pages if path.suffix == ".ipynb"]) >= 9
    for path, text in pages.items():
        prose = re.sub(r"(?s)```.*?```|`[^`]*`", "code", text)
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            assert (path.parent / target).exists(), f"{path.name} links to {target}"
    listed = json.loads((folder / ".dtutils" / "lessons.json").read_bytes())["notebooks"]
    ids = {id for book in listed.values() for id in book["exercises"]}
    assert {"01/entropy", "08/few_labels"} <= ids


@pytest.mark.parametrize(
    ("words", "folder", "language", "options"),
    [
        ("", None, None, ""),
        ("--port 8889 --no-browser", None, None, "--port 8889 --no-browser"),
        ("mine --allow-root --port 8889", Path("mine"), None, "--allow-root --port 8889"),
        ("--language zh mine --port 8889", Path("mine"), "zh", "--port 8889"),
        ("--port 8889 --language=en", None, "en", "--port 8889"),
    ],
)
def test_options_go_to_jupyterlab(monkeypatch, words, folder, language, options):
    parsed = []
    monkeypatch.setattr(lab, "run", lambda arguments: parsed.extend(lab.parse(arguments.words)))
    main(["lab", *words.split()])
    assert parsed == [folder, language, options.split()]


def test_inside_a_students_folder_that_folder_is_the_default(folder, monkeypatch):
    (folder / "further").mkdir()
    monkeypatch.chdir(folder / "further")
    assert lab.default_folder().samefile(folder)
