"""What must hold for each exercise of each lesson. `make mutants` adds the mutation tests."""

import re

import pytest

from dtutils import course
from dtutils.course.authoring import CodeExercise, audit
from dtutils.course.lessons import lessons_with

ALL = course.exercises()


def test_each_of_the_eight_lessons_has_its_share():
    assert all(len(course.exercises(lesson)) >= 5 for lesson in range(1, 9))
    assert sum(isinstance(ex, CodeExercise) for ex in ALL) >= 24


@pytest.mark.parametrize("lesson", lessons_with("exercises"))
def test_ids_are_distinct_and_start_with_their_lesson(lesson):
    ids = [ex.id for ex in course.exercises(lesson)]
    assert len(set(ids)) == len(ids)
    assert all(re.fullmatch(rf"{lesson}/[a-z0-9_]+", id) for id in ids)


@pytest.mark.parametrize("ex", ALL, ids=lambda ex: ex.id)
def test_the_exercise_is_sound(ex):
    assert "No fault" in str(audit(ex, mutants=False))
