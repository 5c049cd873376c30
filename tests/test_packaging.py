"""The package works outside the checkout, without extras. Run by ``make test-wheel``."""

import os
import re
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parents[1]

IS_THE_INSTALLED_CORE = """
import importlib.util, pathlib, sys
import dtutils as dt

folder = pathlib.Path(dt.__file__).resolve().parent
assert folder.is_relative_to(pathlib.Path(sys.prefix).resolve()), folder
assert (folder / "py.typed").is_file()
for name in ["autograd", "ipywidgets", "IPython", "xgboost", "tools"]:
    assert importlib.util.find_spec(name) is None, name
"""
DATASETS_LOAD = """
import dtutils as dt

loaders = [name for name in dt.datasets.__all__ if name.startswith("load_")]
assert len(loaders) >= 8, loaders
for name in loaders:
    X, y = getattr(dt.datasets, name)()
    assert len(X) == len(y) > 0, name
assert "纹理" in dt.datasets.load_watermelon(language="zh")[0]
"""
FIT_PLOT_AND_SAVE = """
import pathlib
import dtutils as dt

X, y = dt.datasets.load_penguins()
for model in [
    dt.DecisionTreeClassifier(max_depth=3),
    dt.DecisionTreeClassifier(max_depth=3, engine="compiled"),
    dt.RandomForestClassifier(n_estimators=5, random_state=0),
    dt.GradientBoostingClassifier(n_estimators=5),
]:
    assert model.fit(X, y).score(X, y) > 0.9, model
    dt.save(model, "model.json")
    assert (dt.load("model.json").predict(X) == model.predict(X)).all()
    dt.plot_tree(model).figure.savefig("tree.png")
    assert pathlib.Path("tree.png").read_bytes().startswith(b"\\x89PNG")

from dtutils.commands import main

X.to_csv("new.csv", index=False)
main(["predict", "model.json", "new.csv"])
assert (dt.read_table("new.predictions.xlsx")["prediction"] == model.predict(X)).all()
"""


def run(*command, folder):
    environment = {**os.environ, "MPLBACKEND": "Agg", "PYTHONUTF8": "1", "PYTHONPATH": ""}
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8"
    )


def succeed(*command, folder):
    result = run(*command, folder=folder)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    # By way of the source archive, so that it is checked too.
    succeed(sys.executable, "-m", "build", "--outdir", folder, ROOT, folder=folder)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def clean_python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


@pytest.fixture(scope="module", params=["wheel", "git"])
def python(request, clean_python, wheel):
    """A Python with dtutils installed from the wheel, or from the last commit."""
    source = wheel if request.param == "wheel" else f"git+{ROOT.as_uri()}"
    pip = [clean_python, "-m", "pip"]
    succeed(
        *pip, "install", "--no-compile", "-c", ROOT / "constraints.txt", source, folder=wheel.parent
    )
    yield clean_python
    succeed(*pip, "uninstall", "--yes", "dtutils", folder=wheel.parent)


def test_the_wheel_holds_the_whole_package_and_nothing_else(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    package = {
        path.relative_to(ROOT).as_posix()
        for folder in ("dtutils", "notebooks", "docs")
        for path in (ROOT / folder).rglob("*")
        if path.is_file()
        and not {"__pycache__", ".ipynb_checkpoints"} & set(path.parts)
        and not path.name.startswith(".")
    }
    packed = {name for name in names if ".dist-info/" not in name}
    assert all(name.startswith("dtutils/") for name in packed)
    assert {name.removeprefix("dtutils/course/material/") for name in packed} == package
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in names)


@pytest.mark.parametrize(
    "script",
    [IS_THE_INSTALLED_CORE, DATASETS_LOAD, FIT_PLOT_AND_SAVE],
    ids=["installed", "datasets", "models"],
)
def test_the_core_works(python, script, tmp_path):
    succeed(python, "-c", script, folder=tmp_path)


def test_a_workbook_is_read_without_extras(python, tmp_path):
    pd.DataFrame({"x": [1, 2], "y": ["a", "b"]}).to_excel(tmp_path / "table.xlsx", index=False)
    script = "import dtutils as dt; assert dt.read_table('table.xlsx').y.tolist() == ['a', 'b']"
    succeed(python, "-c", script, folder=tmp_path)


def test_what_needs_the_course_extra_says_so(python, tmp_path):
    widget = run(python, "-c", "import dtutils as dt; dt.course.widget('01')", folder=tmp_path)
    assert "ImportError: " in widget.stderr, widget.stderr
    lab = run(python.with_name("dtutils"), "lab", "course", folder=tmp_path)
    for message in (widget.stderr.rpartition("ImportError: ")[2], lab.stderr):
        assert re.search(r"\[course\]|.course. extra", message), message
