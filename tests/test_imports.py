"""No modules import each other, and heavy libraries load only on demand.

The direction of imports between folders is stated in pyproject.toml, and checked by `make lint`.
"""

import graphlib
import subprocess
import sys

import grimp
import pytest

SMALL_FITS = """
import sys
import dtutils as dt

dt.estimators.engine.SECONDS_TO_LOAD = 1000  # or a slow machine would rightly load numba
X, y = dt.datasets.load_watermelon("3.0")
for model in [
    dt.DecisionTreeClassifier(),
    dt.RandomForestClassifier(),
    dt.GradientBoostingClassifier(),
]:
    model.fit(X, y).predict(X)
print(*sys.modules)
"""


def test_there_is_no_import_cycle():
    graph = grimp.build_graph("dtutils", exclude_type_checking_imports=True, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert any(imports.values())
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def test_small_fits_load_no_heavy_library():
    run = subprocess.run([sys.executable, "-c", SMALL_FITS], capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stderr
    loaded = set(run.stdout.split())
    assert "dtutils.tree" in loaded
    assert loaded & {"numba", "matplotlib", "xgboost", "ipywidgets", "dtutils.course"} == set()
