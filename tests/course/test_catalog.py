from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolcourse.course import catalog
from toolcourse.course.catalog import Exercise
from toolcourse.errors import CourseError

EXERCISES = catalog.exercises()
exercises = st.sampled_from(EXERCISES)


def names_of(exercise):
    paths = [exercise.stub, exercise.solution, exercise.checks, exercise.about]
    windows_path = ".\\" + str(exercise.stub).replace("/", "\\")
    as_typed = [exercise.id.upper(), exercise.id.replace("_", "-"), f" {exercise.number} "]
    return [exercise.id, exercise.stem, exercise.stub.name, windows_path, *as_typed, *map(str, paths)]


named = exercises.flatmap(lambda each: st.tuples(st.just(each), st.sampled_from(names_of(each))))


def test_every_name_of_an_exercise_means_it_alone():
    for exercise in EXERCISES[::4]:
        for name in names_of(exercise):
            assert catalog.select([name], EXERCISES) == [exercise], name


@given(st.lists(named, max_size=4))
def test_names_in_any_order_give_each_exercise_once_in_course_order(pairs):
    meant = [exercise for exercise, _ in pairs]
    assert catalog.select([name for _, name in pairs], EXERCISES) == [e for e in EXERCISES if e in meant]


@given(st.integers(0, 14), st.integers(0, 12))
def test_a_number_with_a_point_is_that_exercise_or_an_error(chapter, place):
    meant = [each for each in EXERCISES if (each.chapter, each.stem[:2]) == (chapter, f"{place:02}")]
    if meant:
        assert catalog.select([f"{chapter}.{place}"], EXERCISES) == meant
    else:
        with pytest.raises(CourseError, match="There is no"):
            catalog.select([f"{chapter}.{place}"], EXERCISES)


@given(named, st.sampled_from([".2", ".bak", ".zip", ".", ".py.2", "/2"]))
def test_a_name_with_more_after_it_is_not_taken_for_the_name(pair, ending):
    with pytest.raises(CourseError, match="There is no exercise"):
        catalog.select([pair[1].strip() + ending], EXERCISES)


@given(st.text("12.-/\\: _py²\0", max_size=6) | st.text(max_size=20))
def test_any_text_selects_something_or_is_refused_with_a_message(name):
    try:
        assert catalog.select([name], EXERCISES)
    except CourseError as error:
        assert str(error).startswith("There is no ")


@pytest.mark.parametrize("name", ["1", "01", "01_tool_concepts", "exercises/01_tool_concepts/"])
def test_a_chapter_stands_for_its_exercises(name):
    assert [each.chapter for each in catalog.select([name, "first_tool"], EXERCISES)] == [1] * 5


@pytest.mark.parametrize(
    "name", ["1.", "1.x", "1.py", "1/2", "1.2.3", "exercises.zip", "01_tool_concepts.zip"]
)
def test_a_near_miss_is_never_a_whole_chapter(name):
    with pytest.raises(CourseError, match="There is no exercise"):
        catalog.select([name], EXERCISES)


def test_a_lesson_stands_for_the_exercises_that_practise_it():
    for lesson in {each.lesson for each in EXERCISES}:
        assert catalog.select([str(lesson.path)], EXERCISES) == [e for e in EXERCISES if e.lesson == lesson]


def test_the_tenth_exercise_is_not_the_first():
    first, tenth = (Exercise(Path(), "20_ours", stem) for stem in ("01_a", "10_b"))
    assert catalog.select(["20.10"], [first, tenth]) == [tenth]
    assert catalog.select(["20.1"], [first, tenth]) == [first]


def test_a_number_that_two_exercises_share_is_refused():
    with pytest.raises(CourseError, match="Name one of these: first_tool, greet"):
        catalog.select(["1.1"], [*EXERCISES, Exercise(Path(), "01_ours", "01_greet")])
