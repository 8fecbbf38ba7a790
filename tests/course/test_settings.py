import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolcourse.course.settings import ANY_STEP, KEYS, Settings
from toolcourse.errors import CourseError

FILE = Path("01_greet.toml")
STEPS = 'steps = ["greets", "bows"]\n'


def parse(text):
    return Settings.parse(tomllib.loads(text), FILE)


@pytest.mark.parametrize(
    ("text", "hints"),
    [
        ("", {}),
        ("hints = []", {}),
        ('hints = ["""\n  Loop.\n""", "Join."]', {ANY_STEP: ("Loop.", "Join.")}),
        ('[hints]\n2 = ["Bend.", "Lower."]\n1 = ["Speak."]', {1: ("Speak.",), 2: ("Bend.", "Lower.")}),
        ('hints = { 1 = [], "2" = ["Bend."] }', {2: ("Bend.",)}),
    ],
)
def test_hints_are_a_list_or_a_table_by_step(text, hints):
    assert parse(STEPS + text) == Settings(("greets", "bows"), hints, lesson=None, local_only=None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "'steps' must be a list"),
        ('steps = "greets"', "'steps' must be a list"),
        ("steps = 3", "'steps' must be a list"),
        ("steps = []", "'steps' must be a list"),
        ("steps = [1, 2]", "'steps' must be a list"),
        ('[steps]\n1 = "greets"', "'steps' must be a list"),
        (STEPS + 'hint = ["Loop."]', "'hint' is not a setting"),
        (STEPS + 'hints = "Loop."', "'hints' must be a list"),
        (STEPS + 'hints = [["Loop."]]', "'hints' must be a list"),
        (STEPS + '[hints]\n3 = ["Loop."]', "has '3', but the steps are numbered 1 to 2"),
        (STEPS + '[hints]\n0 = ["Loop."]', "has '0'"),
        (STEPS + '[hints]\n1 = "Loop."', "the hints for step 1 must be a list"),
        (STEPS + '[hints]\nlocal_only = "It listens."', "'local_only' must come before"),
        (STEPS + "local_only = true", "'local_only' must be text"),
        (STEPS + "lesson = 1", "'lesson' must be text"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_cause(text, cause):
    with pytest.raises(CourseError, match=f"^01_greet.toml: .*{cause}"):
        parse(text)


VALUES = st.recursive(
    st.sampled_from(["text", "", 1, 1.5, True]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("012x"), inner, max_size=2),
    max_leaves=5,
)


@given(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=2))
def test_any_table_is_refused_or_gives_a_point_for_each_named_step(changes):
    table = {"steps": ["greets"], **changes}
    try:
        parsed = Settings.parse(table, FILE)
    except CourseError as error:
        assert str(error).startswith("01_greet.toml: ")
    else:
        assert list(parsed.steps) == table["steps"]
        assert all(0 <= step <= len(parsed.steps) and texts for step, texts in parsed.hints.items())
