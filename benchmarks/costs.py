"""What dtutils costs on its own: on crowded cores, at scale, compiling, starting, stopping."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial

import joblib
from sklearn import tree

import dtutils as dt
from benchmarks.contenders import THREADS
from benchmarks.measure import (
    hold,
    in_new_process,
    in_turns,
    new_process,
    peak_memory,
    seconds,
    time_fit,
)
from benchmarks.plan import Plan
from benchmarks.tables import Table, synthetic

# Text columns, blanks, and rows enough for two threads: nearly every kernel has to be compiled.
FIRST_FIT = """
import sys, time, dtutils as dt
X, y = dt.datasets.load_adult()
start = time.perf_counter()
model = getattr(dt, sys.argv[1])(5, n_jobs=2, engine="compiled").fit(X, y)
fitted = time.perf_counter()
model.predict(X)
print(fitted - start, time.perf_counter() - start)
"""


def crowding(plan: Plan) -> Iterator[str]:
    cores = joblib.cpu_count()
    yield "\n### Crowded cores\n"
    crowds = [(1, 1), (1, cores), (1, 4 * cores), (2, 1), (4, cores)]
    yield f"| Fits at once × threads | {' | '.join(f'{f} × {t}, s' for f, t in crowds)} |"
    yield f"|---|{'--:|' * len(crowds)}"
    with ExitStack() as stack:
        processes = [stack.enter_context(new_process()) for _ in range(4)]
        for kind, name in (("boosting", "adult"), ("boosting", "flights"), ("forest", "adult")):
            fit = partial(_fits_at_once, kind, plan.table(name))
            timers = [partial(fit, processes[:n_fits], n_jobs) for n_fits, n_jobs in crowds]
            times = in_turns(timers, 3 * plan.patience)  # a turn is many fits
            cells = " | ".join(f"{taken:.2f}" for taken in times)
            yield f"| {kind.capitalize()}, {name.capitalize()} | {cells} |"


def _fits_at_once(
    kind: str, table: Table, processes: Sequence[ProcessPoolExecutor], n_jobs: int
) -> float:
    """The seconds until the last of them has finished."""
    for job in [p.submit(hold, "dtutils", kind, table, n_jobs=n_jobs) for p in processes]:
        job.result()
    return max(job.result() for job in [process.submit(time_fit) for process in processes])


def scaling() -> Iterator[str]:
    yield "\n### A full tree at ten times the rows\n"
    yield "| Table | Size | Mean depth | Fit, s | ns a row a level | Memory ÷ table's |"
    yield "|---|--:|--:|--:|--:|--:|"
    for name, kind in (
        ("classification", dt.DecisionTreeClassifier),
        ("regression", dt.DecisionTreeRegressor),
    ):
        for n_rows in (100_000, 1_000_000):
            table, model = synthetic(name == "classification", n_rows), kind()
            (taken,) = in_turns([partial(seconds, model.fit, table.X, table.y)], 20)
            steps = model.tree_.n_rows[1:].sum()
            memory = peak_memory("dtutils", "tree", table) / table.X.to_numpy().nbytes
            yield (
                f"| {name} | {n_rows:,} × 20 | {steps / n_rows:.1f} | {taken:.2f} "
                f"| {1e9 * taken / steps:.0f} | {memory:.1f} |"
            )


def waiting() -> Iterator[str]:
    yield "\n### Waiting\n\n| What | Measured |\n|---|--:|"
    for name in ("RandomForestClassifier", "GradientBoostingClassifier"):
        cold, warm = zip(*(_first_fits(name) for _ in range(3)), strict=True)
        yield f"| `{name}`: first fit and prediction ever, compiling | {_spread(cold, 0)} s |"
        yield f"| `{name}`: first fit of a later process | {_spread(warm, 1)} s |"
    for kind in (dt.RandomForestRegressor, dt.GradientBoostingRegressor):
        delay = in_new_process(_time_to_stop, kind(10_000, n_jobs=THREADS, engine="compiled"))
        yield f"| From Ctrl-C until `{kind.__name__}.fit` stops | {delay:.2f} s |"
    for name, ours, theirs in (
        ("classification", dt.DecisionTreeClassifier, tree.DecisionTreeClassifier),
        ("regression", dt.DecisionTreeRegressor, tree.DecisionTreeRegressor),
    ):
        X, _, y, _ = synthetic(name == "classification", 10_000)
        readable = ours(engine="readable")
        models = readable, theirs(criterion=readable.criterion)
        our_time, their_time = in_turns([partial(seconds, model.fit, X, y) for model in models])
        ratio = our_time / their_time
        yield f"| Readable grower's time ÷ scikit-learn's, {name}, 10,000 × 20 | {ratio:.1f} |"


def _spread(times: Sequence[float], digits: int) -> str:
    return f"{min(times):.{digits}f} to {max(times):.{digits}f}"


def _first_fits(estimator: str) -> tuple[float, float]:
    """Seconds to fit and predict with an empty cache, then to fit in another process."""
    with tempfile.TemporaryDirectory() as cache:
        return _first_fit(estimator, cache)[1], _first_fit(estimator, cache)[0]


def _first_fit(estimator: str, cache: str) -> list[float]:
    environment = os.environ | {"NUMBA_CACHE_DIR": cache}
    command = [sys.executable, "-c", FIRST_FIT, estimator]
    printed = subprocess.run(command, env=environment, capture_output=True, check=True).stdout
    return [float(word) for word in printed.split()]


def _time_to_stop(model: dt.RandomForestRegressor | dt.GradientBoostingRegressor) -> float:
    X, _, y, _ = synthetic(False)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    due = time.perf_counter() + 5
    threading.Timer(5, signal.raise_signal, [signal.SIGINT]).start()
    try:
        model.fit(X, y)
    except KeyboardInterrupt:
        return time.perf_counter() - due
    raise RuntimeError("The fit ended before it could be interrupted.")
