"""Compiled kernels are kept on disk, wherever there is room. One small kernel stands for all."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import dtutils

USE_A_KERNEL = """
import numpy as np
from dtutils.compiled.kernels.growth import keep_rows
kept = np.zeros((1, 3), int)
keep_rows(np.array([[2, 0, 1]]), np.array([0]), np.array([0, 1, 1]), kept)
assert kept[0, :2].tolist() == [2, 1]
"""


def test_a_package_that_cannot_be_written_to_compiles_once_for_each_edit(tmp_path):
    package, home = tmp_path / "dtutils", tmp_path / "home"
    shutil.copytree(
        Path(dtutils.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    (package / "compiled" / "kernels" / "__pycache__").touch()  # unlike permissions, this stops root too
    environment = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    environment |= {"HOME": str(home), "XDG_CACHE_HOME": str(home)}

    def notices():
        command = [sys.executable, "-c", USE_A_KERNEL]
        run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
        return run.stderr.splitlines()

    (first,) = notices()
    assert "compiling" in first
    assert notices() == []
    with (package / "compiled" / "kernels" / "scoring.py").open("a") as callee:
        callee.write("# edited\n")
    assert notices() == [first]


def test_a_second_wait_gets_a_second_notice(tmp_path):
    other_kernel = """
from dtutils.compiled.kernels.shortlist import add_grades
add_grades(kept, 2, np.zeros(3, int))
"""
    other_types = USE_A_KERNEL.replace("(1, 3), int", "(1, 3), np.int8")
    environment = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    environment["NUMBA_CACHE_DIR"] = str(tmp_path)
    command = [sys.executable, "-c", USE_A_KERNEL + other_kernel + other_types]
    run = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert run.stderr.count("dtutils: compiling") == 2
