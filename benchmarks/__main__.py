"""`python -m benchmarks` prints the tables of docs/performance.md."""

import argparse
import importlib.metadata
import os
import platform
from collections.abc import Iterator

from benchmarks import costs
from benchmarks.comparison import compare
from benchmarks.contenders import CONTESTS, THREADS
from benchmarks.redraws import redraws
from benchmarks.tables import TABLES

COSTS = {"scaling": costs.scaling, "waiting": costs.waiting, "widgets": redraws}
PARTS = [*TABLES, *COSTS]


def report(parts: list[str], kinds: list[str]) -> Iterator[str]:
    import xgboost  # its distribution's name differs from system to system

    names = ["numba", "scikit-learn", "ydf", "lightgbm"]
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in names)
    yield f"Python {platform.python_version()}, {versions}, xgboost {xgboost.__version__}"
    for part in parts:
        yield from COSTS[part]() if part in COSTS else compare(part, kinds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--models", nargs="+", choices=list(CONTESTS), default=list(CONTESTS))
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = str(THREADS)  # scikit-learn's booster has no n_jobs
    for line in report(options.parts, options.models):
        print(line, flush=True)
