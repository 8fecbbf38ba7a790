"""The course checks itself. These read solutions/, so a student's edits to exercises/ do not affect them."""

import pytest

from toolcourse.authoring.verify import problems
from toolcourse.course import catalog

EXERCISES = catalog.exercises()


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.id)
def test_exercise_is_sound(exercise, runner):
    assert list(problems(exercise, runner)) == []


def test_ids_are_unique():
    assert len({exercise.id for exercise in EXERCISES}) == len(EXERCISES)


def test_every_solution_and_check_file_belongs_to_an_exercise():
    root = catalog.course_root()
    assert set(root.glob("solutions/*/[0-9]*.py")) == {root / each.solution for each in EXERCISES}
    assert set(root.glob("tests/exercises/*/test_*.py")) == {root / each.checks for each in EXERCISES}
