"""Each lesson, in JupyterLab. ``-k 03`` picks one, and ``SCREENSHOTS=folder`` photographs it."""

import os
from pathlib import Path

import pytest

from tools.notebooks import FOLDER, LESSONS


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_lesson(path, open_notebook):
    lesson = open_notebook(path.relative_to(FOLDER).as_posix())
    lesson.run_all()
    if folder := os.environ.get("SCREENSHOTS"):
        lesson.save_screenshots(Path(folder), path.stem)

    assert lesson.errors() == []
    code = [cell for cell in lesson.saved_form() if cell["cell_type"] == "code"]
    assert [cell["source"] for cell in code if not cell["execution_count"]] == []
    assert lesson.formula_errors() == []
    assert lesson.moving_the_widget_changes_its_picture()
    assert lesson.errors() == []
    assert lesson.widget_fits_the_window()
