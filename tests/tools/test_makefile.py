import os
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


def test_an_old_python_is_refused_with_the_mend(tmp_path):
    old = tmp_path / "python"
    old.write_text('#!/bin/sh\n[ "$1" = -V ] && echo Python 3.9.18\n', encoding="utf-8")
    old.chmod(0o755)
    run = make("lab", f"PYTHON={old}", f"VENV={tmp_path / 'venv'}")
    assert run.returncode != 0
    assert "needs Python 3.11 or later" in run.stderr
    assert "is Python 3.9.18" in run.stderr
    assert "make lab PYTHON=" in run.stderr
    assert not (tmp_path / "venv").exists()


def test_setup_is_redone_only_when_the_pins_are_newer(tmp_path):
    stamp = tmp_path / ".installed"
    stamp.touch()
    assert "pip install" not in make("--dry-run", "setup", f"VENV={tmp_path}").stdout
    os.utime(stamp, (1, 1))
    assert "pip install" in make("--dry-run", "setup", f"VENV={tmp_path}").stdout


def test_the_browser_tests_start_jupyterlab_as_make_lab_does():
    lab = pytest.importorskip("tools.lab", exc_type=ModuleNotFoundError, reason="needs Playwright")
    assert " ".join([*lab.LAB_COMMAND, '"my-course"']) in make("--dry-run", "lab").stdout
