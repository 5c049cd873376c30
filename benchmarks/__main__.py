"""`python -m benchmarks` prints the tables of docs/performance.md."""

import argparse
import importlib.metadata
import os
import platform
import time
from collections.abc import Callable, Iterator

from benchmarks import comparison, costs
from benchmarks.categories import many_categories
from benchmarks.contenders import THREADS
from benchmarks.plan import PEERS, Plan
from benchmarks.redraws import redraws
from benchmarks.shapley import shapley
from benchmarks.tables import TABLES

QUICK_PARTS: dict[str, Callable[[Plan], Iterator[str]]] = {
    "speed": comparison.speed,
    "memory": comparison.memory,
    "crowding": costs.crowding,
}
PARTS: dict[str, Callable[[Plan], Iterator[str]]] = QUICK_PARTS | {
    "categories": many_categories,
    "shapley": lambda _: shapley(),
    "widgets": lambda _: redraws(),
    "waiting": lambda _: costs.waiting(),
    "scaling": lambda _: costs.scaling(),
}


def report(parts: list[str], plan: Plan) -> Iterator[str]:
    import xgboost  # its distribution's name differs from system to system

    start, names = time.perf_counter(), ["numba", "pandas", "scikit-learn", "lightgbm", "ydf"]
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in names)
    yield f"Python {platform.python_version()}, {versions}, xgboost {xgboost.__version__}"
    for part in parts:
        yield from PARTS[part](plan)
    yield f"\nThis took {(time.perf_counter() - start) / 60:.1f} minutes."


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "--quick",
        action="store_true",
        help=f"ten minutes: fewer turns and peers, and only the parts {', '.join(QUICK_PARTS)}",
    )
    parser.add_argument("--parts", nargs="+", choices=list(PARTS))
    parser.add_argument("--models", nargs="+", choices=list(PEERS), default=list(PEERS))
    parser.add_argument("--tables", nargs="+", choices=list(TABLES), default=list(TABLES))
    parser.add_argument("--rows", type=int, help="cut those tables to this many rows, for a trial")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = str(THREADS)  # scikit-learn's booster has no n_jobs
    parts = options.parts or list(QUICK_PARTS if options.quick else PARTS)
    for line in report(parts, Plan(options.quick, options.models, options.tables, options.rows)):
        print(line, flush=True)
