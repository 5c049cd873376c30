"""Stop a student's code that will not stop by itself.

The watchdog is a trace function, which Python calls before each of the student's lines. Unlike
an alarm signal, that also works on Windows. It cannot stop one call into compiled code, such as
`list(itertools.count())`.
"""

import dis
import os
import signal
import sys
import sysconfig
import threading
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NoReturn

import psutil

MAX_SECONDS = 15.0
MAX_DEPTH = 500  # calls of the student's own functions, one inside another
MAX_GROWTH = 400 * 2**20  # bytes
WEIGH_EVERY = 0.005  # seconds

LIBRARIES = (
    "<frozen",
    str(Path(__file__).parents[2]) + os.sep,
    *(sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib", "platlib")),
)
# NumPy's and pandas' compiled modules name their sources by relative paths.
COMPILED = (".pyx", ".pxd", ".pxi")


@cache
def is_students(filename: str) -> bool:
    """Whether code from this file is neither Python's, a library's nor the course's."""
    installed = "site-packages" in filename or "dist-packages" in filename
    return not (installed or filename.startswith(LIBRARIES) or filename.endswith(COMPILED))


class Stop(BaseException):
    """Raised inside the student's code. `except Exception` does not catch it."""

    if_swallowed: Callable[[], None] | None = None

    def __del__(self) -> None:
        # A bare `except` does catch it, and drops it at the end of the handler.
        if self.if_swallowed is not None:
            self.if_swallowed()


class Endless(Stop):
    """The code has run too long."""


class TooDeep(Stop):
    """The recursion has gone too deep."""


class TooBig(Stop):
    """The code has taken too much memory."""


class Interrupted(Stop, KeyboardInterrupt):
    """The student has pressed the stop button."""


class Watchdog:
    """Watches one call. `reason` is the kind of `Stop` that ended it, if one did."""

    def __init__(self, max_lines: int, observer: Callable[[FrameType], None] | None) -> None:
        self.lines_left, self.observer = max_lines, observer
        self.reason: type[Stop] | None = None
        self.swallowed = False
        self.caller: FrameType | None = None  # while on duty, where the watched call starts
        self.depth, self.seconds, self.clock = 0, 0.0, time.perf_counter()
        self.memory: int | None = None

    def watch(self, call: Callable[[], Any]) -> Any:
        tracer = sys.gettrace()
        # The stop button is handled here too, or a bare `except` would swallow it.
        takes_button = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )
        if takes_button:
            signal.signal(signal.SIGINT, lambda *_: self._stop(Interrupted))
        self.caller = sys._getframe()
        try:
            sys.settrace(self._on_call)
            return call()
        finally:
            self.caller = None
            sys.settrace(tracer)
            if takes_button:
                signal.signal(signal.SIGINT, signal.default_int_handler)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        if self.observer is not None:
            self.observer(frame)
        if not is_students(frame.f_code.co_filename):
            return None
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self._stop(TooDeep)
        if _jumps_on_the_spot(frame.f_code):
            frame.f_trace_opcodes = True
        return self._on_step

    def _on_step(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "return":
            self.depth -= 1
        elif event != "exception":
            self.lines_left -= 1
            if self.reason is not None:
                self._stop(self.reason)
            if self.lines_left < 0:
                self._stop(Endless)
            if time.perf_counter() - self.clock > WEIGH_EVERY:
                self._weigh()
        return self._on_step

    def _weigh(self) -> None:
        # One slow line, such as a fit that waits for the compiler, is not a loop.
        self.seconds += min(time.perf_counter() - self.clock, 0.5)
        if self.seconds > MAX_SECONDS:
            self._stop(Endless)
        memory = psutil.Process().memory_info().rss
        self.memory = self.memory or memory
        if memory - self.memory > MAX_GROWTH:
            self._stop(TooBig)
        self.clock = time.perf_counter()

    def _stop(self, reason: type[Stop]) -> NoReturn:
        self.reason = reason
        raise self._armed(reason())  # a variable here would keep it alive, through its traceback

    def _armed(self, stop: Stop) -> Stop:
        stop.if_swallowed = self._stop_again
        return stop

    def _stop_again(self) -> None:
        """Python removes a trace function that raises. Put it back, for the very next step."""
        if self.caller is None:
            return
        self.swallowed = True
        frame: FrameType | None = sys._getframe()
        while frame is not None and frame is not self.caller:
            if is_students(frame.f_code.co_filename):
                frame.f_trace, frame.f_trace_opcodes = self._on_step, True
            frame = frame.f_back
        sys.settrace(self._on_call)


@cache
def _jumps_on_the_spot(code: CodeType) -> bool:
    """`while True: pass` on one line is such a jump, for which Python 3.11 reports no line."""
    steps = dis.get_instructions(code)
    return any("JUMP" in step.opname and step.argval == step.offset for step in steps)
