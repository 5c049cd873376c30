"""Code that will not stop by itself."""

import signal
import sys
import threading
import time

import numpy as np
import psutil
import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from dtutils.course.authoring import Case, CodeExercise
from dtutils.course.checking import running, watchdog

DOUBLE = CodeExercise(
    id="t/double", title="", task="", hints=[], answer=lambda x: 2 * x, cases=[Case(1), Case(2)]
)
TOO_LONG, BARE, DEEP, BIG = "ran for so long", "catches everything", "recursion", "so much memory"

RUNAWAYS = {
    "one line": ("while True: pass", [TOO_LONG, "while True: pass"]),
    "two lines": ("while True:\n    pass", [TOO_LONG]),
    "comprehension": ("return [0 for _ in iter(int, 1) if False]", [TOO_LONG]),
    "bare except": ("while True:\n    try: x += 1\n    except: pass", [TOO_LONG]),
    "except that is reached": ("while True:\n    try: 1 / 0\n    except: continue", [TOO_LONG]),
    "loop in a try in a loop": (
        "while True:\n    try:\n        while True: pass\n    except: pass",
        [TOO_LONG, BARE],
    ),
    "named BaseException": (
        "while True:\n    try:\n        while x: x = 1\n    except BaseException as e: print(e)",
        [TOO_LONG, BARE],
    ),
    "right answer from the handler": ("try:\n    while x: pass\nexcept: return 2 * x", [TOO_LONG]),
    "recursion": ("return f(x) + 1", [DEEP, "return f(x) + 1"]),
    "recursion in a try in a loop": ("while True:\n    try: f(x)\n    except: pass", [DEEP, BARE]),
    "growing list": ("a = []\nwhile True:\n    a.append(np.ones(10**5))", [BIG]),
    "doubling text": ("a = 'x'\nwhile True:\n    a = a + a", [BIG]),
    "growing in a try": (
        "a = []\nwhile True:\n    try: a.append([0] * 10**5)\n    except: pass",
        [BIG],
    ),
    "one huge array": ("return np.ones(10**17)", [BIG, "np.ones"]),
}


def written(body, folder):
    file, names = folder / "cell.py", {"np": np}
    source = "def f(x):\n" + "".join(f"    {line}\n" for line in body.split("\n"))
    file.write_text(source, encoding="utf-8")
    exec(compile(source, file, "exec"), names)
    return names["f"]


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    monkeypatch.setattr(running, "MAX_LINES", 50_000)
    monkeypatch.setattr(watchdog, "MAX_GROWTH", 60 * 2**20)


@pytest.mark.parametrize(("body", "phrases"), RUNAWAYS.values(), ids=RUNAWAYS)
def test_a_runaway_ends_with_a_true_message(body, phrases, tmp_path):
    tracer, button = sys.gettrace(), signal.getsignal(signal.SIGINT)
    result = DOUBLE.verdict(written(body, tmp_path))
    assert result.status == "failed"
    assert all(phrase in result.message for phrase in phrases), result.message
    assert sum(kind in result.prose for kind in (TOO_LONG, DEEP, BIG)) == 1
    assert "except" in body or BARE not in result.prose
    assert (sys.gettrace(), signal.getsignal(signal.SIGINT)) == (tracer, button)
    assert DOUBLE.verdict(written("return x + x", tmp_path)).passed


def test_the_memory_is_given_back(tmp_path):
    function = written("a = 'x'\nwhile True:\n    a = a + a", tmp_path)
    before = psutil.Process().memory_info().rss
    outcome = running.run(function, (1,))
    assert isinstance(outcome.error, watchdog.TooBig)
    assert psutil.Process().memory_info().rss - before < 40 * 2**20


def test_a_slow_loop_is_stopped_by_the_clock(tmp_path, monkeypatch):
    monkeypatch.setattr(watchdog, "MAX_SECONDS", 0.1)
    body = "import time\nwhile True:\n    time.sleep(0.02)"
    assert TOO_LONG in DOUBLE.verdict(written(body, tmp_path)).message


def test_many_calls_are_not_a_deep_recursion(tmp_path):
    body = "for _ in range(2000): sum(1 for _ in (lambda: [1, 2])())\nreturn 2 * x"
    assert DOUBLE.verdict(written(body, tmp_path)).passed


def test_a_loop_that_prints_shows_a_few_lines(tmp_path):
    message = DOUBLE.verdict(written("while True:\n    print(x)", tmp_path)).message
    assert message.split("printed:")[1].split() == [*"11111", "…"]


def test_an_error_in_compiled_code_is_placed_at_the_students_line(tmp_path):
    body = "rng = np.random.default_rng(0)\nreturn rng.choice(2, 5, replace=False)"
    assert "line 3, in f: return rng.choice" in DOUBLE.verdict(written(body, tmp_path)).message


CELL = """
import pathlib, time
import dtutils as dt
def my_entropy(labels):
    while True:
        try:
            pathlib.Path("started").touch()
            time.sleep(0.05)
        except:
            pass
dt.course.exercise("01/entropy").check(my_entropy)
"""


def test_the_stop_button_gives_one_line_and_leaves_the_kernel_alive(tmp_path):
    def press_stop():
        while not (tmp_path / "started").exists():
            time.sleep(0.05)
        manager.interrupt_kernel()

    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    manager.start_kernel(cwd=str(tmp_path))
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(120)
        threading.Thread(target=press_stop, daemon=True).start()
        reply = client.execute(CELL, reply=True, timeout=120)["content"]
        assert reply["status"] == "error"  # so that "Run All" ends here
        assert reply["traceback"] == [
            "You stopped the check. Run the cell again to check your answer."
        ]
        assert manager.is_alive()
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
