"""Everything that a lesson's `exercises.py` and `widget.py` are written with."""

from dtutils.course.checking.code_exercise import Case, CodeExercise
from dtutils.course.checking.comparing import contents, same
from dtutils.course.checking.exercise_base import Mistake
from dtutils.course.checking.paper_exercises import ChoiceExercise, NumberExercise, Option
from dtutils.course.widgets.controls import Choice, Slider, Toggle
from dtutils.course.widgets.widget import Widget

__all__ = [
    "Case",
    "Choice",
    "ChoiceExercise",
    "CodeExercise",
    "Mistake",
    "NumberExercise",
    "Option",
    "Slider",
    "Toggle",
    "Widget",
    "contents",
    "same",
]
