"""Call a student's function so that nothing it does can stop the notebook."""

import contextlib
import copy
import io
import linecache
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from types import FrameType
from typing import Any

import numpy as np

from dtutils.course.checking.watchdog import Interrupted, Stop, TooDeep, Watchdog, is_students
from dtutils.language import tr

MAX_LINES = 3_000_000  # of the student's own code, in one call
FEW_LINES = 200_000  # for code that we have altered ourselves, which often loops for ever
MAX_PRINTED = 600  # characters
MAX_PRINTED_LINES = 5
MAX_YIELDED = 100_000


@dataclass(frozen=True)
class Outcome:
    """What one call did."""

    value: Any = None
    error: BaseException | None = None
    printed: str = ""
    swallowed: bool = False  # whether an `except` caught the watchdog's order to stop


def run(
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    *,
    max_lines: int | None = None,
    observer: Callable[[FrameType], None] | None = None,
) -> Outcome:
    """Call `function` on copies of `arguments`, catching errors, output and warnings.

    `observer` is given the frame of each call of a Python function.
    """
    copies = copy.deepcopy(arguments)
    output, watchdog = _ShortOutput(), Watchdog(max_lines or MAX_LINES, observer)
    value, error = None, None
    with (
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
    ):
        try:
            value = watchdog.watch(lambda: _unrolled(function(*copies)))
        except (Exception, SystemExit, Stop) as caught:
            error = caught
            traceback.clear_frames(caught.__traceback__)  # they may hold a great deal of memory
    copies = ()
    if watchdog.reason is Interrupted:
        raise KeyboardInterrupt
    if watchdog.reason is not None and not isinstance(error, Stop):
        value, error = None, watchdog.reason()
    return Outcome(value, error, output.summary(), watchdog.swallowed)


def _unrolled(value: Any) -> Any:
    """A generator's code runs only as it is read, so read it while the guards are up."""
    if type(value) is tuple:
        return tuple(map(_unrolled, value))
    return list(islice(value, MAX_YIELDED)) if isinstance(value, Iterator) else value


class _ShortOutput(io.StringIO):
    cut = False

    def write(self, text: str) -> int:
        room = max(0, MAX_PRINTED - self.tell())
        self.cut = self.cut or len(text) > room
        super().write(text[:room])
        return len(text)

    def summary(self) -> str:
        lines = self.getvalue().strip().splitlines()
        more = ["…"] if self.cut or len(lines) > MAX_PRINTED_LINES else []
        return "\n".join(lines[:MAX_PRINTED_LINES] + more)


def students_line(error: BaseException) -> str:
    """The student's line that an error came from, or "" if none of theirs was running."""
    places = [
        (frame, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if is_students(frame.f_code.co_filename)
    ]
    if not places:
        return ""
    lines = [describe_line(*place) for place in places]
    # The stack may overflow anywhere; the line to mend is the one that fills it.
    overflowed = isinstance(error, RecursionError | TooDeep)
    return Counter(lines).most_common(1)[0][0] if overflowed else lines[-1]


def describe_line(frame: FrameType, number: int | None) -> str:
    name = frame.f_code.co_qualname.split(".<")[0]
    number = number or frame.f_code.co_firstlineno  # a jump may belong to no line
    code = linecache.getline(frame.f_code.co_filename, number).strip()
    if not code:
        return tr("line {number}, in {name}", number=number, name=name)
    return tr("line {number}, in {name}: {code}", number=number, name=name, code=code)
