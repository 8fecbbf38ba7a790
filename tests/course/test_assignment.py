import pytest

from toolcourse.course.assignment import Assignment
from toolcourse.errors import CourseError


def test_chapters_and_ids_and_the_instructors_own(homework, make):
    make.folder(homework, {"assignment.toml": '\ufeffexercises = [1, "first_tool"]\r\n'})
    assignment = Assignment.load(homework / "assignment.toml")
    assert {each.chapter for each in assignment.exercises} == {1, 20}
    narrowed = Assignment.load(homework, ["greet, read_schema", "first_tool"])
    assert [each.id for each in narrowed.exercises] == ["first_tool", "read_schema", "greet"]


def test_only_cannot_widen_an_assignment(homework):
    with pytest.raises(CourseError, match="not part of this assignment"):
        Assignment.load(homework, ["read_schema"])


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("assignment.toml", "", "is empty"),
        ("assignment.toml", "chapters = [1]", "'chapters' is not a setting"),
        ("assignment.toml", 'exercises = "1"', "must be a list"),
        ("assignment.toml", "exercises = [1.2]", "must be a list"),
        ("assignment.toml", 'show_private = "false"', "true or false"),
        ("assignment.toml", 'exercises = ["frist_tool"]', "Did you mean 'first_tool'"),
        ("assignment.toml", "exercises = [", "could not be read"),
        ("private/test_frist_tool.py", "", "belongs to no exercise"),
        ("tests/exercises/01_tool_concepts/test_first_tool.py", "", "belongs to no exercise"),
        ("tests/exercises/20_ours/02_first_tool.toml", "", "is taken"),
        (
            "tests/exercises/20_ours/01_greet.toml",
            'steps = "greets"',
            "01_greet.toml: 'steps' must be a list",
        ),
        ("solutions/20_ours/01_greet.py", "def greet(name): ...", "must mark its answer"),
    ],
)
def test_a_mistake_is_named(homework, make, name, text, cause):
    with pytest.raises(CourseError, match=cause):
        Assignment.load(make.folder(homework, {name: text}))


def test_a_handout_can_be_worked_in_and_holds_nothing_secret(homework, course, make, tmp_path):
    given = tmp_path / "handout"
    assert course("init", given, "--assignment", homework).returncode == 0
    everything = b"".join(path.read_bytes() for path in given.rglob("*") if path.is_file())
    assert b"THE-OWN-SOLUTION" not in everything and b"PRIVATE-NAME" not in everything
    assert {path.name for path in given.glob("exercises/*/*")} == {"01_first_tool.py", "01_greet.py"}
    make.folder(given, {"exercises/20_ours/01_greet.py": "def greet(name):\n    return f'Hello, {name}'"})
    homework.rename(tmp_path / "gone")
    assert "up to date" in course("update", cwd=given).stdout
    assert "Total 1/4" in course("submit", "--student", "li", cwd=given).stdout


def test_a_handout_is_never_made_around_the_solutions(homework, course):
    done = course("init", homework, "--assignment", homework)
    assert done.returncode == 2 and "Name another" in done.stderr
