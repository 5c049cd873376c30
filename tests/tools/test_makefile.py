import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
pytestmark = pytest.mark.skipif(
    sys.platform == "win32" or not shutil.which("make"), reason="needs make and a POSIX shell"
)


def make(*arguments):
    # Without the variables through which an outer `make test` would pass on its options.
    environment = {"PATH": os.environ["PATH"]}
    return subprocess.run(
        ["make", *arguments], cwd=ROOT, env=environment, capture_output=True, encoding="utf-8"
    )


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n", encoding="utf-8")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize("minor", [10, 16])
def test_a_python_out_of_range_is_refused_with_the_mend(tmp_path, minor):
    posing = f'exec "{sys.executable}" -c "import sys; sys.version_info = (3, {minor}, 0); $2"'
    python = script(tmp_path / "python", f'[ "$1" = -V ] && echo Python 3.{minor}.0 || {posing}')
    run = make("lab", f"PYTHON={python}", f"VENV={tmp_path / 'venv'}")
    assert run.returncode != 0
    assert "needs Python 3.11 to 3.15" in run.stderr
    assert f"is Python 3.{minor}.0" in run.stderr
    assert "make lab PYTHON=" in run.stderr
    assert not (tmp_path / "venv").exists()


@pytest.mark.parametrize("loads", [True, False])
def test_setup_says_how_to_get_openmp_only_where_xgboost_does_not_load(tmp_path, loads):
    script(tmp_path / "bin" / "python", f'[ "$2" != "import xgboost" ] || exit {int(not loads)}')
    (tmp_path / ".installed").touch()
    run = make("setup", f"VENV={tmp_path}")
    assert run.returncode == 0
    assert ("brew install libomp" in run.stderr) != loads


def test_ci_runs_every_check():
    targets = re.findall(r"(?m)^(test[\w-]*|lint|mutants):", (ROOT / "Makefile").read_text("utf-8"))
    called = (ROOT / ".ci" / "run").read_text("utf-8").split()
    assert "test-wheel" in targets
    assert set(targets) <= set(called)


def test_setup_is_redone_only_when_the_pins_are_newer(tmp_path):
    stamp = tmp_path / ".installed"
    stamp.touch()
    assert "pip install" not in make("--dry-run", "setup", f"VENV={tmp_path}").stdout
    os.utime(stamp, (1, 1))
    assert "pip install" in make("--dry-run", "setup", f"VENV={tmp_path}").stdout


def test_the_browser_tests_start_jupyterlab_as_make_lab_does():
    lab = pytest.importorskip("tools.lab", exc_type=ModuleNotFoundError, reason="needs Playwright")
    assert " ".join([*lab.LAB_COMMAND, '"my-course"']) in make("--dry-run", "lab").stdout
