"""Compiled kernels are kept on disk, wherever there is room. One small kernel stands for all."""

import os
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import dtutils
from dtutils.compiled import predictor
from dtutils.compiled.__main__ import use_every_kernel
from dtutils.compiled.kernels import growth, histograms, sorting
from dtutils.compiled.kernels import predictor as kernel_predictor

USE_A_KERNEL = """
import numpy as np
from dtutils.compiled.kernels.sorting import keep_rows
kept = np.zeros((1, 3), int)
keep_rows(np.array([[2, 0, 1]]), np.array([0]), np.array([0, 1, 1]), kept)
assert kept[0, :2].tolist() == [2, 1]
"""


def test_a_package_that_cannot_be_written_to_compiles_once_for_each_edit(tmp_path):
    package, home = tmp_path / "dtutils", tmp_path / "home"
    shutil.copytree(
        Path(dtutils.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    (package / "compiled" / "kernels" / "__pycache__").touch()  # this stops root too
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


FULL_DISK = """
import os
def no_space(*_):
    raise OSError(28, "No space left on device")
os.replace = no_space
"""


def test_a_damaged_cache_or_a_full_disk_costs_only_a_warning(tmp_path):
    environment = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    environment["NUMBA_CACHE_DIR"] = str(tmp_path)

    def said(before=""):
        command = [sys.executable, "-c", before + USE_A_KERNEL]
        run = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
        return run.stderr

    assert f"cache in {tmp_path}" in said(FULL_DISK)
    assert "cache in" not in said()
    for pattern in ("*.nbi", "*.nbc"):
        (path,) = tmp_path.rglob(pattern)
        path.write_bytes(b"")
        assert f"cache in {tmp_path}" in said()
    assert said() == ""


@pytest.mark.skipif("NUMBA_DISABLE_JIT" in os.environ, reason="far too large for plain Python")
def test_set_up_calls_on_every_kernel(monkeypatch):
    called, kernels = set(), set()
    for module in (growth, histograms, kernel_predictor, sorting):
        source = Path(module.__file__).read_text(encoding="utf-8")
        for name in re.findall(r"@entry_point\ndef (\w+)", source):
            kernels.add(name)
            noted = partial(note_call, called, name, getattr(module, name))
            monkeypatch.setattr(predictor if module is kernel_predictor else module, name, noted)
    monkeypatch.setattr("dtutils.compiled.grower.cpu_count", lambda: 2)
    use_every_kernel()
    assert called == kernels != set()


def note_call(called, name, kernel, *arguments):
    called.add(name)
    return kernel(*arguments)
