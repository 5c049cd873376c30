import base64
import io
import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from tools.outputs import WIDGET_VIEW
from tools.refresh import WIDGET_PLACEHOLDER, main, refresh

CHUNKS = """\
import sys, time
print("熵", flush=True)
print("dtutils: compiling the kernels, once", file=sys.stderr, flush=True)
print(0.998)"""


def write(path, *cells):
    nbformat.write(new_notebook(cells=list(cells)), path)
    return path


def read(path):
    return nbformat.read(path, as_version=4)


def outputs(notebook):
    return {cell.id: cell.get("outputs") for cell in notebook.cells}


@pytest.fixture(scope="module")
def refreshed(tmp_path_factory):
    path = write(
        tmp_path_factory.mktemp("refresh") / "lesson.ipynb",
        new_markdown_cell("# 信息熵", id="title"),
        new_code_cell(CHUNKS, id="text", metadata={"execution": {"shell.execute_reply": "noon"}}),
        new_code_cell("import matplotlib.pyplot as plt\nplt.plot([1, 2]);", id="figure"),
        new_code_cell("time.perf_counter()", id="timing", metadata={"tags": ["timing"]}),
        new_code_cell(
            "import ipywidgets\nipywidgets.IntSlider()", id="widget", metadata={"tags": ["widget"]}
        ),
    )
    assert refresh(path)
    return path.read_bytes()


@pytest.fixture
def lesson(refreshed, tmp_path):
    (tmp_path / "lesson.ipynb").write_bytes(refreshed)
    return tmp_path / "lesson.ipynb"


def test_a_figures_titles_are_stored_as_its_alt_text(tmp_path):
    code = """\
import matplotlib.pyplot as plt
fig, (left, right) = plt.subplots(1, 2)
fig.suptitle("Depth 2\\ndoes best")
right.set_title("Validation", loc="left");"""
    path = write(tmp_path / "lesson.ipynb", new_code_cell(code))
    refresh(path)
    (figure,) = read(path).cells[0].outputs
    assert figure.metadata == {"image/png": {"alt": "Depth 2 does best | Validation"}}


def test_nothing_of_the_machine_or_the_moment_is_stored(refreshed):
    notebook = json.loads(refreshed)
    assert set(notebook["metadata"]) == {"kernelspec", "language_info"}
    assert notebook["metadata"]["language_info"] == {"name": "python"}
    assert notebook["cells"][1]["metadata"] == {}
    assert b"\r" not in refreshed


def test_chunks_are_joined_without_the_compile_notice(lesson):
    assert [output.text for output in outputs(read(lesson))["text"]] == ["熵\n0.998\n"]


def test_a_widget_is_stored_as_plain_text(lesson):
    assert outputs(read(lesson))["widget"][0].data == {"text/plain": WIDGET_PLACEHOLDER}
    assert WIDGET_VIEW not in lesson.read_text(encoding="utf-8")


def test_no_diff_although_the_timing_and_the_figure_bytes_differ(lesson, capsys):
    stored = outputs(read(lesson))["figure"][0].data["image/png"].strip()
    picture = Image.open(io.BytesIO(base64.b64decode(stored))).convert("RGBA")
    picture.putpixel((0, 0), (240, 240, 240, 255))
    png = io.BytesIO()
    picture.save(png, format="png")
    before = lesson.read_bytes().replace(stored.encode(), base64.b64encode(png.getvalue()))
    assert before != lesson.read_bytes()
    lesson.write_bytes(before)

    assert main([str(lesson)]) == 0
    assert lesson.read_bytes() == before
    assert capsys.readouterr().out == "lesson.ipynb: unchanged\n"


def test_edited_cells_get_new_outputs(lesson):
    notebook = read(lesson)
    before = outputs(read(lesson))
    for cell in notebook.cells:
        cell.source = cell.source.replace("0.998", "0.5").replace("[1, 2]", "[2, 1]")
        cell.source = cell.source.replace("time.perf_counter()", "-time.perf_counter()")
    nbformat.write(notebook, lesson)

    assert refresh(lesson)
    after = outputs(read(lesson))
    assert [name for name in before if before[name] != after[name]] == ["text", "figure", "timing"]


@pytest.mark.parametrize(
    ("source", "complaint"),
    [("1 / 0", "ZeroDivisionError"), ("import warnings; warnings.warn('careful')", "stderr")],
)
def test_an_unclean_run_leaves_the_file_alone(tmp_path, capsys, source, complaint):
    path = write(tmp_path / "broken.ipynb", new_code_cell("print(1)"), new_code_cell(source))
    before = path.read_bytes()
    assert main([str(path)]) == 1
    assert complaint in capsys.readouterr().err
    assert path.read_bytes() == before


def test_a_missing_notebook_is_named(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main([str(tmp_path / "09_missing.ipynb")])
    assert "09_missing.ipynb" in capsys.readouterr().err
