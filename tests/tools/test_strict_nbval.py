"""The project's own ``pytest --nbval`` is green on an honest notebook, and red on each lie."""

import copy
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tools.refresh import refresh

ROOT = Path(__file__).resolve().parents[2]
SETUP = """\
import sys, time, warnings
import ipywidgets
import matplotlib.pyplot as plt
from IPython.display import display"""
FIGURE = "plt.figure(figsize=(4, 3)).gca().set(xlim=(0, 4), ylim=(0, 4))\nplt.plot(2, 2, 'o');"
TIMING = "print(time.perf_counter())"
WIDGET = "ipywidgets.IntSlider(3)"
NOTICE = "print('dtutils: compiling the kernels, once', file=sys.stderr)"
DIFFER = "The outputs differ"


def rich(kind, text):
    return f"display({{'text/plain': 'same', 'text/{kind}': '{text}'}}, raw=True)"


def case(saved, now=None, *, tag=None, red=None, executed=True):
    """A cell saved with one source and validated with another; `red` is the expected complaint."""
    return {"saved": saved, "now": now or saved, "tag": tag, "red": red, "executed": executed}


CASES = {
    "setup": case(SETUP),
    "untouched text": case("print('熵', 0.998)\ndisplay(1)\nprint('after')"),
    "untouched figure": case(FIGURE),
    "untouched html": case(rich("html", "<b>1</b>")),
    "timing": case(TIMING, tag="timing"),
    "widget": case(WIDGET, tag="widget"),
    "cold cache": case("print(1)", f"{NOTICE}\nprint(1)"),
    "printed number": case("print(0.998)", "print(0.997)", red="+0.997"),
    "returned number": case("0.998", "0.997", red="+0.997"),
    "figure": case(FIGURE, FIGURE.replace("(2, 2", "(2, 2.1"), red="the figure changed"),
    "lost figure": case(FIGURE, "pass", red=DIFFER),
    "html": case(rich("html", "1"), rich("html", "2"), red="text/html"),
    "markdown": case(rich("markdown", "1"), rich("markdown", "2"), red="text/markdown"),
    "latex": case(rich("latex", "1"), rich("latex", "2"), red="text/latex"),
    "unexecuted": case("x = 1", executed=False, red="saved unexecuted"),
    "unexecuted timing": case(TIMING, tag="timing", executed=False, red="saved unexecuted"),
    "warning": case("pass", "warnings.warn('careful')", red="stderr"),
    "warning after notice": case("pass", f"{NOTICE}\nwarnings.warn('again')", red="stderr"),
    "warning in timing": case(TIMING, "warnings.warn('slow')", tag="timing", red="stderr"),
    "error in timing": case(TIMING, "1 / 0", tag="timing", red="ZeroDivisionError"),
    "error in widget": case(WIDGET, "1 / 0", tag="widget", red="ZeroDivisionError"),
    "false widget": case(WIDGET, "print(1)", tag="widget", red="shows no widget"),
    "untagged widget": case("pass", WIDGET, red="needs the tag"),
    "skip comment": case("pass", "# NBVAL_SKIP\npass", red="not allowed"),
    "ignore comment": case("1", "# NBVAL_IGNORE_OUTPUT\n1", red="not allowed"),
    "ignore tag": case("1", tag="nbval-ignore-output", red="not allowed"),
    "raises tag": case("pass", "1 / 0", tag="raises-exception", red="ZeroDivisionError"),
}


@pytest.fixture(scope="module")
def complaints(tmp_path_factory):
    """One nbval run over a notebook and its tampered copy: the complaint, or None, by cell."""
    folder = tmp_path_factory.mktemp("nbval")
    cells = [
        new_code_cell(
            each["saved"],
            metadata={"tags": [each["tag"]]} if each["tag"] in ("widget", "timing") else {},
        )
        for each in CASES.values()
    ]
    nbformat.write(new_notebook(cells=cells), folder / "untouched.ipynb")
    refresh(folder / "untouched.ipynb")

    tampered = copy.deepcopy(nbformat.read(folder / "untouched.ipynb", as_version=4))
    for cell, each in zip(tampered.cells, CASES.values(), strict=True):
        cell.source = each["now"]
        cell.metadata["tags"] = [each["tag"]] if each["tag"] else []
        if not each["executed"]:
            cell.execution_count, cell.outputs = None, []
    nbformat.write(tampered, folder / "tampered.ipynb")

    found = nbval(folder)
    return {
        notebook: {name: found[notebook][f"Cell {n}"] for n, name in enumerate(CASES)}
        for notebook in found
    }


def nbval(folder):
    """The complaint, or None, by notebook and test."""
    options = ["-c", ROOT / "pyproject.toml", "--rootdir", folder, "--junitxml", "report.xml"]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval", *options, "."], cwd=folder, capture_output=True
    )
    assert run.returncode == pytest.ExitCode.TESTS_FAILED, run.stdout + run.stderr
    found = defaultdict(dict)
    for test in ElementTree.parse(folder / "report.xml").iter("testcase"):
        complaint = test[0].text if len(test) else None
        found[test.get("classname").split(".")[0]][test.get("name")] = complaint
    return found


def test_the_untouched_notebook_is_green(complaints):
    assert complaints["untouched"] == dict.fromkeys(CASES)


@pytest.mark.parametrize("name", [name for name in CASES if not CASES[name]["red"]])
def test_green(complaints, name):
    assert complaints["tampered"][name] is None


@pytest.mark.parametrize("name", [name for name in CASES if CASES[name]["red"]])
def test_red(complaints, name):
    assert CASES[name]["red"] in (complaints["tampered"][name] or "it was green")


def test_a_lesson_is_solved_and_then_each_cell_is_run_again(tmp_path):
    lesson = {
        "import": "import dtutils as dt, numpy as np, pathlib\nrng = np.random.default_rng(0)",
        "task": 'ex = dt.course.exercise("01/entropy")',
        "stub": "def my_entropy(labels): ...\nex.check(my_entropy)",
        "ladder": 'f = dt.course.yours_or_ours("01/entropy", my_entropy)',
        "earlier lesson": 'g = dt.course.yours_or_ours("02/information_gain")',
        "own answer": "print(my_entropy('ab'))",
        "overwrites": "my_entropy = len",
        "never solved": "ex.verdict(...).show()",
        "shared generator": "print(rng.random())",
        "steady": "pathlib.Path('left.txt').touch()",
        "progress": "dt.course.progress(1)",
    }
    cells = [new_code_cell(source) for source in lesson.values()]
    cells[2].metadata["tags"] = ["exercise"]
    nbformat.write(new_notebook(cells=cells), tmp_path / "lesson.ipynb")
    found = nbval(tmp_path)["lesson"]

    def complaints_when(word):
        runs = {name: f"Cell {n} {word}" for n, name in enumerate(lesson)}
        return {name: found[test] for name, test in runs.items() if test in found}

    solved, again = complaints_when("solved"), complaints_when("again")
    assert list(solved) == ["stub", "ladder", "earlier lesson", "own answer", "progress"]
    assert [name for name in solved if solved[name]] == ["progress"]
    assert "the cell differs" in again["own answer"]
    assert "the cell differs" in again["shared generator"]
    assert "With every solution filled in" in again["never solved"]
    assert "stands in" in again["ladder"]
    assert "left.txt" in again["import"]
    assert [again[name] for name in ("task", "stub", "earlier lesson", "steady")] == [None] * 4
