"""The wheel works with the oldest libraries that it allows. Run by ``make test-floors``."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tools.notebooks import NOTEBOOKS

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
UV = [sys.executable, "-m", "uv", "--no-config"]
HOSTED = {
    "ipywidgets": "7.7.1",
    "matplotlib": "3.10.0",
    "numba": "0.60.0",
    "numpy": "2.0.2",
    "pandas": "2.2.2",
    "scikit-learn": "1.6.1",
}
RUN_NOTEBOOK = """
import sys, nbclient, nbformat

def warnings_in(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [line for o in outputs for line in o.get("text", "").splitlines() if "Warning" in line]

notebook = nbformat.read(sys.argv[1], as_version=4)
taught = warnings_in(notebook)  # lesson 2 prints one on purpose
given = warnings_in(nbclient.execute(notebook))
assert given == taught, given
"""


def run(*command, folder):
    environment = {**os.environ, "PYTHONPATH": "", "OMP_NUM_THREADS": "1"}
    environment.pop("MPLBACKEND", None)
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8"
    )


def succeed(*command, folder):
    result = run(*command, folder=folder)
    assert result.returncode == 0, (result.stdout + result.stderr)[-6000:]
    return result.stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("floors")


@pytest.fixture(scope="module")
def python(folder):
    """Each requirement at its floor, and then the wheel, installed as a student would."""
    # The floors have no wheels for later Pythons.
    succeed(*UV, "venv", "--seed", "--python", ">=3.11,<3.13", "venv", folder=folder)
    python = folder / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    floors = [
        f"{requirement.name}=={bound.version}"
        for line in PROJECT["dependencies"] + PROJECT["optional-dependencies"]["course"]
        if (requirement := Requirement(line)).marker is None or requirement.marker.evaluate()
        for bound in requirement.specifier
        if bound.operator == ">="
    ]
    # matplotlib 3.10.0 calls names that a later pyparsing warns of.
    others = ["pyparsing<3.3", "pytest"]
    succeed(*UV, "pip", "install", "--python", python, *floors, *others, folder=folder)
    succeed(*UV, "build", "--wheel", "--out-dir", folder, ROOT, folder=folder)
    wheel = f"{next(folder.glob('*.whl'))}[course]"
    succeed(python, "-m", "pip", "install", wheel, folder=folder)
    succeed(python, "-m", "dtutils.compiled", folder=folder)
    return python


def test_installing_upgrades_nothing_that_hosted_notebooks_ship(python, folder):
    listed = json.loads(succeed(python, "-m", "pip", "list", "--format=json", folder=folder))
    versions = {package["name"]: package["version"] for package in listed}
    assert {name: versions[name] for name in HOSTED} == HOSTED


def test_every_public_name_gives_its_released_result(python, folder):
    # Copied, so that the installed package is imported and not the checkout's.
    shutil.copytree(ROOT / "tests" / "released", folder / "tests" / "released")
    succeed(python, "-m", "pytest", "--tb=short", "tests/released/test_program.py", folder=folder)


@pytest.fixture(scope="module")
def notebook_runs(python, folder):
    with ThreadPoolExecutor(2) as pool:
        runs = pool.map(
            lambda path: run(python, "-c", RUN_NOTEBOOK, path, folder=folder), NOTEBOOKS
        )
        return dict(zip(NOTEBOOKS, runs, strict=True))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_notebook_runs_without_an_error_or_a_warning(notebook_runs, path):
    assert notebook_runs[path].returncode == 0, notebook_runs[path].stderr[-4000:]
