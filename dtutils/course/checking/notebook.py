"""What a check must know about the notebook that it runs in."""

import linecache
import re
import sys
from types import FrameType

from dtutils.course.checking.watchdog import is_students
from dtutils.language import tr


class CheckStopped(KeyboardInterrupt):
    """The stop button, pressed during a check. It still ends a "Run All"."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return [tr("You stopped the check. Run the cell again to check your answer.")]


def variable_of(value: object) -> str | None:
    """The student's name for `value`, or the name that their running line is about to give it."""
    frame: FrameType | None = sys._getframe()
    while frame is not None and not is_students(frame.f_code.co_filename):
        frame = frame.f_back
    if frame is None:
        return None
    for name, held in [*frame.f_locals.items(), *frame.f_globals.items()]:
        if held is value and not name.startswith("_"):
            return name
    line = linecache.getline(frame.f_code.co_filename, frame.f_lineno)
    assigned = re.match(r"\s*(\w+)\s*=[\w\s.]*\b(exercise|problem)\(", line)
    return assigned[1] if assigned else None
