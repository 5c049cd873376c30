"""Call a student's function so that nothing it does can stop the notebook."""

import ast
import contextlib
import copy
import dis
import inspect
import io
import linecache
import os
import sys
import sysconfig
import textwrap
import time
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

MAX_LINES = 3_000_000  # of the student's own code, in one call
MAX_SECONDS = 15.0
MAX_PRINTED = 600  # characters
MAX_YIELDED = 100_000

LIBRARIES = (
    "<frozen",
    str(Path(__file__).parents[1]) + os.sep,
    *(sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib", "platlib")),
)


class Endless(BaseException):
    """Raised inside a loop that will not end. `except Exception` does not swallow it."""


@dataclass(frozen=True)
class Outcome:
    """What one call did."""

    value: Any = None
    error: BaseException | None = None
    printed: str = ""


def run(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Outcome:
    """Call `function` on copies of `arguments`, catching errors, output and warnings."""
    arguments = copy.deepcopy(arguments)
    output, tracer = _ShortOutput(), sys.gettrace()
    with (
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
    ):
        try:
            sys.settrace(_Watchdog().on_call)
            value = _unrolled(function(*arguments))
        except (Exception, SystemExit, Endless) as error:
            return Outcome(error=error, printed=output.getvalue())
        finally:
            sys.settrace(tracer)
    return Outcome(value, printed=output.getvalue())


def _unrolled(value: Any) -> Any:
    """A generator's code runs only as it is read, so read it while the guards are up."""
    if type(value) is tuple:
        return tuple(map(_unrolled, value))
    return list(islice(value, MAX_YIELDED)) if isinstance(value, Iterator) else value


class _ShortOutput(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_PRINTED - self.tell())])
        return len(text)


class _Watchdog:
    """Counts the student's lines as they run. Unlike a signal, that also works on Windows."""

    def __init__(self) -> None:
        self.lines, self.seconds, self.clock = 0, 0.0, time.perf_counter()

    def on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        return self.on_line if _is_students(frame.f_code.co_filename) else None

    def on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        now = time.perf_counter()
        # One slow line, such as a fit that waits for the compiler, is not a loop.
        self.seconds += min(now - self.clock, 0.5)
        self.lines, self.clock = self.lines + 1, now
        if self.lines > MAX_LINES or self.seconds > MAX_SECONDS:
            raise Endless
        return self.on_line


@cache
def _is_students(filename: str) -> bool:
    return not filename.startswith(LIBRARIES) and "site-packages" not in filename


def students_line(error: BaseException) -> str:
    """The student's line that an error came from, or "" if none of theirs was running."""
    places = [
        (frame.f_code.co_filename, number, frame.f_code.co_qualname.split(".<")[0])
        for frame, number in traceback.walk_tb(error.__traceback__)
        if _is_students(frame.f_code.co_filename)
    ]
    if not places:
        return ""
    # The stack may overflow anywhere; the line to mend is the one that fills it.
    overflowed = isinstance(error, RecursionError)
    filename, number, name = Counter(places).most_common(1)[0][0] if overflowed else places[-1]
    code = linecache.getline(filename, number or 0).strip()
    return f"line {number}, in {name}" + (f": {code}" if code else "")


def is_unfinished(function: Any) -> bool:
    """Whether a function does nothing, or still has a `...` where code should be."""
    if not inspect.isfunction(function):
        return False
    if all(_does_nothing(step) for step in dis.get_instructions(function)):
        return True
    try:
        syntax = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, SyntaxError):
        return False
    return any(_has_gap(node) for node in ast.walk(syntax))


def _does_nothing(step: dis.Instruction) -> bool:
    if step.opname in ("LOAD_CONST", "RETURN_CONST"):
        return step.argval is None or step.argval is ...
    return step.opname in ("RESUME", "NOP", "RETURN_VALUE")


def _has_gap(node: ast.AST) -> bool:
    """A `...` left above or below finished code is no gap, nor is the one in `x[..., 0]`."""
    blocks = [getattr(node, name, None) for name in ("body", "orelse")]
    alone = [block[0] for block in blocks if isinstance(block, list) and len(block) == 1]
    parts = [statement.value for statement in alone if isinstance(statement, ast.Expr)]
    if not isinstance(node, ast.Expr | ast.Subscript | ast.Tuple):
        parts += [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    return any(isinstance(part, ast.Constant) and part.value is ... for part in parts)
