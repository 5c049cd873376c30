"""What the lessons need beyond the library: exercises, widgets and a view of the source.

Each lesson has a package, `lesson01` to `lesson08`, found by its number. It holds
`exercises.py`, `solutions.py`, `widget.py` and `figures.py`.
"""

from dtutils.course import authoring
from dtutils.course.catalogue import exercise, exercises, progress
from dtutils.course.checking.registry import register
from dtutils.course.ladder import yours_or_ours
from dtutils.course.problems.kinds import problem
from dtutils.course.source import show_source
from dtutils.course.widgets.widget import widget, widget_picture

__all__ = [
    "authoring",
    "exercise",
    "exercises",
    "problem",
    "progress",
    "register",
    "show_source",
    "widget",
    "widget_picture",
    "yours_or_ours",
]
