"""Write exercises and widgets, for the lessons or for your own class. See docs/authoring.md."""

from dtutils.course.checking.audit import audit
from dtutils.course.checking.cases import (
    Case,
    fits_chances,
    random_labels,
    random_numbers,
    repeated,
)
from dtutils.course.checking.code_exercise import CodeExercise
from dtutils.course.checking.comparing import contents, same
from dtutils.course.checking.exercise_base import Mistake
from dtutils.course.checking.marks import mark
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
    "audit",
    "contents",
    "fits_chances",
    "mark",
    "random_labels",
    "random_numbers",
    "repeated",
    "same",
]
