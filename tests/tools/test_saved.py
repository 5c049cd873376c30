import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from tools.notebooks import EVERY_EDITION, FOLDER, LESSONS, NOTEBOOKS
from tools.refresh import METADATA
from tools.saved import saved_problems


def test_the_course_is_complete():
    assert [path.stem for path in NOTEBOOKS if path.parent == FOLDER] == [
        "01_entropy",
        "02_information_gain",
        "03_building_a_tree",
        "04_complex_features",
        "05_regression_trees",
        "06_random_forest",
        "07_xgboost",
        "08_tree_vs_nn",
        "your_own_data",
    ]


@pytest.mark.parametrize("path", EVERY_EDITION, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_notebook_is_saved_from_one_clean_run(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert saved_problems(notebook) == []


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_the_lesson_shows_its_own_widget_once(path):
    cells = nbformat.read(path, as_version=4).cells
    (cell,) = [cell for cell in cells if "widget" in cell.metadata.get("tags", [])]
    assert f'dt.course.widget("{path.name[:2]}")' in cell.source


def cell(source, *tags, count=1, outputs=()):
    return new_code_cell(
        source, metadata={"tags": list(tags)}, execution_count=count, outputs=list(outputs)
    )


@pytest.mark.parametrize(
    ("cells", "complaint"),
    [
        ([cell("a", count=2), cell("b", count=1)], "top to bottom"),
        ([cell("a", count=None)], "top to bottom"),
        ([cell("%time f()", "timing", count=n) for n in range(1, 5)], "more than 3"),
        ([cell("print('time', score)  # time", "timing")], "should time something"),
        ([cell("print(score)", "widget")], "should call"),
        ([cell("dt.course.widget('01')", "widget")], "placeholder"),
        ([cell("a", "nbval-skip")], "not allowed"),
        ([cell("a", outputs=[new_output("stream", name="stderr", text="!")])], "warning"),
    ],
)
def test_a_fault_is_named(cells, complaint):
    assert complaint in saved_problems(new_notebook(cells=cells, metadata=METADATA))[0]


@pytest.mark.parametrize("source", ["%time f()", "time.perf_counter()", "scores['fit_time']"])
def test_real_timing_is_accepted(source):
    assert saved_problems(new_notebook(cells=[cell(source, "timing")], metadata=METADATA)) == []
