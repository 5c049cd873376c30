"""Time and memory, taken in a process for each library."""

import multiprocessing
import pickle
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
from sklearn.metrics import accuracy_score, r2_score

from benchmarks.contenders import LIBRARIES
from benchmarks.tables import Table, adult

MOST_TURNS = 9
WARM_UP_ROWS = 10_000
MANY_ROWS = 10_000  # at least: a small table's held-out rows are repeated
SINGLE_ROWS = 10  # in each turn

_held: dict[str, Any] = {}  # in each contender's process, its model and its table


class Result(NamedTuple):
    fit: float  # in seconds, like the next two
    many_rows: float
    one_row: float
    score: float


def in_turns(timers: Sequence[Callable[[], float]], patience: float = 60) -> list[float]:
    """Each timer's median. They take turns, so a machine whose speed drifts treats all alike."""
    turns: list[list[float]] = []
    start = time.perf_counter()
    while not turns or (len(turns) < MOST_TURNS and time.perf_counter() - start < patience):
        turns.append([timer() for timer in timers])
    return [statistics.median(times) for times in zip(*turns, strict=True)]


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def new_process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def call(process: ProcessPoolExecutor, function: Callable[..., Any], *arguments: Any) -> Any:
    return process.submit(function, *arguments).result()


def in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with new_process() as process:
        return call(process, function, *arguments)


def measure(
    processes: Mapping[str, ProcessPoolExecutor], kind: str, table: Table, patience: float
) -> dict[str, Result]:
    """The result of each library, in its process."""

    def timed(timer: Callable[[], float], patience: float) -> list[float]:
        return in_turns([partial(call, process, timer) for process in processes.values()], patience)

    for job in [process.submit(hold, name, kind, table) for name, process in processes.items()]:
        job.result()
    fits = timed(time_fit, patience)
    scores = [call(process, _score) for process in processes.values()]  # and a warm-up
    times = fits, timed(_time_many_rows, patience / 4), timed(_time_one_row, patience / 4)
    return {name: Result(*row) for name, *row in zip(processes, *times, scores, strict=True)}


def hold(library: str, kind: str, table: Table, **options: Any) -> None:
    """Make this process ready to time one model on one table."""
    _warm_up(library, kind)
    model, table = LIBRARIES[library](kind, table, **options)
    n_rows = len(table.X_test)
    many_rows = table.X_test.iloc[np.arange(max(n_rows, MANY_ROWS)) % n_rows]
    _held.update(model=model, table=table, many_rows=many_rows)


@cache
def _warm_up(library: str, kind: str) -> None:
    if library == "dtutils":
        from dtutils.compiled.__main__ import use_every_kernel

        use_every_kernel()
    model, table = LIBRARIES[library](kind, adult().head(2_000))
    model.fit(table.X, table.y).predict(table.X)


def time_fit() -> float:
    return seconds(_held["model"].fit, _held["table"].X, _held["table"].y)


def _time_many_rows() -> float:
    return seconds(_held["model"].predict, _held["many_rows"])


def _time_one_row() -> float:
    rows = [_held["many_rows"].iloc[[i]] for i in range(SINGLE_ROWS)]
    return statistics.median(seconds(_held["model"].predict, row) for row in rows)


def _score() -> float:
    table = _held["table"]
    score = accuracy_score if table.has_classes else r2_score
    return score(table.y_test, _held["model"].predict(table.X_test))


def peak_memory(library: str, kind: str, table: Table) -> int:
    """How many bytes a fit adds to the resident memory of a new process, at its peak."""
    # By file, so that the new process holds no freed memory to reuse unseen.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.pickle")
        path.write_bytes(pickle.dumps(table, protocol=5))
        return in_new_process(_first_fit, library, kind, path)


def _first_fit(library: str, kind: str, path: Path) -> int:
    with path.open("rb") as file:
        model, table = LIBRARIES[library](kind, pickle.load(file))
    few = table.head(WARM_UP_ROWS)
    model.fit(few.X, few.y).predict(few.X)
    return _extra_memory(lambda: model.fit(table.X, table.y))


def _extra_memory(work: Callable[[], object]) -> int:
    """How far resident memory rises, sampled every two milliseconds."""
    process, done = psutil.Process(), threading.Event()
    samples = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.002):
            samples.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        work()
        samples.append(process.memory_info().rss)
    finally:
        done.set()
        watcher.join()
    return max(samples) - samples[0]
