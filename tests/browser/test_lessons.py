"""Each lesson, in JupyterLab. ``-k 03`` picks one, and ``SCREENSHOTS=folder`` photographs it."""

import os
import shutil
from pathlib import Path

import pytest

from tools.notebooks import FOLDER, LESSONS

NAMES = [path.relative_to(FOLDER).as_posix() for path in LESSONS]


def check_the_page(lesson, name):
    if folder := os.environ.get("SCREENSHOTS"):
        lesson.save_screenshots(Path(folder), name)
    assert lesson.errors() == []
    assert lesson.formula_errors() == []
    assert lesson.moving_the_widget_changes_its_picture()
    assert lesson.errors() == []
    assert lesson.widget_fits_the_window()


@pytest.mark.parametrize("name", NAMES)
def test_english(name, open_notebook):
    lesson = open_notebook(name)
    lesson.run_all()
    code = [cell for cell in lesson.saved_form() if cell["cell_type"] == "code"]
    unrun = [cell["source"] for cell in code if not cell["execution_count"]]
    assert unrun == [], lesson.errors()
    check_the_page(lesson, Path(name).stem)


@pytest.mark.parametrize("name", NAMES)
def test_chinese(name, served_folder, open_notebook):
    """Its code is the English lesson's, so the stored outputs serve for all but the widget."""
    copy = served_folder / f"zh-{Path(name).name}"
    shutil.copy(FOLDER / "zh" / name, copy)
    lesson = open_notebook(copy.name)
    lesson.run("import dtutils")
    lesson.run("course.widget(")
    check_the_page(lesson, copy.stem)
