"""pyproject.toml, constraints.txt and environment.yml describe one and the same course."""

import re
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[2]
CONSTRAINTS = (ROOT / "constraints.txt").read_text(encoding="utf-8")
# Where a package has several pins, the stored outputs come from this system's.
REFERENCE = {"sys_platform": "linux", "python_version": "3.11", "python_full_version": "3.11.0"}
PINS = {
    pin.name: str(pin.specifier).removeprefix("==")
    for pin in map(Requirement, CONSTRAINTS.splitlines())
    if pin.marker is None or pin.marker.evaluate(REFERENCE) or pin.name == "xgboost"
}
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
ENVIRONMENT = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))
PYPI_NAMES = {"matplotlib-base": "matplotlib", "py-xgboost": "xgboost", "dask-core": "dask"}
AFFECT_OUTPUTS = [
    "autograd",
    "ipython",
    "matplotlib",
    "matplotlib-inline",
    "noto-cjk-sans-otc",
    "numba",
    "numpy",
    "pandas",
    "scikit-learn",
    "scipy",
    "xgboost",
]


@pytest.fixture
def conda():
    """Each package of environment.yml by its PyPI name, with its exact release or ''."""
    *from_conda, from_pip = ENVIRONMENT["dependencies"]
    found = [re.match(r"([\w.-]+)(?:==?([^=]+))?", line) for line in from_conda + from_pip["pip"]]
    return {PYPI_NAMES.get(match[1], match[1]): match[2] or "" for match in found}


def test_conda_pins_the_same_releases(conda):
    pinned = {name: release for name, release in conda.items() if release}
    assert pinned == {name: PINS[name] for name in [*pinned, *AFFECT_OUTPUTS]}
    assert PINS["xgboost"] == PINS["xgboost-cpu"]


def test_conda_has_everything_the_course_needs(conda):
    needed = {Requirement(line).name for line in PROJECT["dependencies"] + EXTRAS["course"]}
    assert needed - set(conda) == {"xgboost-cpu"}
    assert ENVIRONMENT["channels"] == ["conda-forge", "nodefaults"]


def test_every_requirement_is_pinned_within_its_range():
    for group in [PROJECT["dependencies"], *EXTRAS.values()]:
        for requirement in map(Requirement, group):
            if requirement.marker is None or requirement.marker.evaluate(REFERENCE):
                assert PINS[requirement.name] in requirement.specifier, requirement


def test_the_pins_name_no_index():
    assert "://" not in CONSTRAINTS
