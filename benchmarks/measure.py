"""Time and memory, taken in a process of their own."""

import multiprocessing
import pickle
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from sklearn.metrics import accuracy_score, r2_score

from benchmarks.contenders import LIBRARIES
from benchmarks.tables import Table

MOST_TURNS, ENOUGH_SECONDS = 9, 60
WARM_UP_ROWS = 10_000

_held: dict[str, Any] = {}  # in each contender's process, its model and its table


class Result(NamedTuple):
    fit_seconds: float
    predict_seconds: float
    extra_bytes: int
    score: float


def in_turns(timers: Sequence[Callable[[], float]]) -> list[float]:
    """Each timer's median. They take turns, so a machine whose speed drifts treats all alike."""
    turns: list[list[float]] = []
    while len(turns) < MOST_TURNS and sum(map(sum, turns)) < ENOUGH_SECONDS:
        turns.append([timer() for timer in timers])
    return [statistics.median(times) for times in zip(*turns, strict=True)]


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def extra_memory(work: Callable[[], object]) -> int:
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


def measure(kind: str, contenders: Sequence[tuple[str, Table]]) -> list[Result]:
    """One result for each library and table."""
    with ExitStack() as stack:
        processes = [stack.enter_context(_new_process()) for _ in contenders]
        extra_bytes = []
        for process, (library, table) in zip(processes, contenders, strict=True):
            # By file, so that the new process holds no freed memory to reuse unseen.
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "table.pickle")
                path.write_bytes(pickle.dumps(table, protocol=5))
                extra_bytes.append(_call(process, _first_fit, library, kind, path))
        fits = in_turns([partial(_call, process, _time_fit) for process in processes])
        predictions = in_turns([partial(_call, process, _time_predict) for process in processes])
        scores = [_call(process, _score) for process in processes]
    return [Result(*row) for row in zip(fits, predictions, extra_bytes, scores, strict=True)]


def in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with _new_process() as process:
        return _call(process, function, *arguments)


def _new_process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def _call(process: ProcessPoolExecutor, function: Callable[..., Any], *arguments: Any) -> Any:
    return process.submit(function, *arguments).result()


def _first_fit(library: str, kind: str, path: Path) -> int:
    with path.open("rb") as file:
        model, table = LIBRARIES[library](kind, pickle.load(file))
    _held.update(model=model, table=table)
    few = table.head(WARM_UP_ROWS)
    model.fit(few.X, few.y).predict(few.X)
    return extra_memory(lambda: model.fit(table.X, table.y))


def _time_fit() -> float:
    return seconds(_held["model"].fit, _held["table"].X, _held["table"].y)


def _time_predict() -> float:
    return seconds(_held["model"].predict, _held["table"].X_test)


def _score() -> float:
    table = _held["table"]
    score = accuracy_score if table.has_classes else r2_score
    return score(table.y_test, _held["model"].predict(table.X_test))
