"""The pins install without a compiler on each system and Python. Run by ``make test-platforms``."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PYTHONS = list(SpecifierSet(PROJECT["requires-python"]).filter(f"3.{n}" for n in range(30)))
INTEL_MAC = "x86_64-apple-darwin"
SYSTEMS = [INTEL_MAC, "aarch64-apple-darwin", "x86_64-pc-windows-msvc", "x86_64-manylinux_2_28"]


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_what_make_lab_installs_has_wheels(system, python):
    command = [
        *(sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--no-python-downloads"),
        *("--extra=course", "--extra=dev", "--constraint=constraints.txt"),
        *(f"--python-platform={system}", f"--python-version={python}"),
        # liac-arff is one file of plain Python, published only as source.
        *("--only-binary=:all:", "--no-binary=liac-arff"),
    ]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stderr
    goes_without = system == INTEL_MAC and python not in ("3.11", "3.12", "3.13")
    assert ("\nnumba==" not in run.stdout) == goes_without
