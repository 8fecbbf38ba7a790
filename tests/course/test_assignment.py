import re
import shutil
from datetime import datetime

import pytest

from toolcourse.course.assignment import Assignment
from toolcourse.errors import CourseError
from toolcourse.student import handout
from toolcourse.student.workspace import Workspace


def test_chapters_and_ids_and_the_instructors_own(homework, make):
    make.folder(homework, {"assignment.toml": '\ufeffexercises = [1, "first_tool"]\r\n'})
    assignment = Assignment.load(homework / "assignment.toml")
    assert {each.chapter for each in assignment.exercises} == {1, 20}
    narrowed = Assignment.load(homework, ["greet, read_schema", "first_tool"])
    assert [each.id for each in narrowed.exercises] == ["first_tool", "read_schema", "greet"]


@pytest.mark.parametrize("written", ["1.2", '"1.2"'])
def test_a_number_with_a_point_is_one_exercise(homework, make, written):
    make.folder(homework, {"assignment.toml": f"exercises = [{written}]\n[weights]\n{written} = 1.5"})
    assert Assignment.load(homework).weights == {"read_schema": 1.5}
    assert [each.id for each in Assignment.load(homework).exercises] == ["read_schema", "greet"]
    assert [each.id for each in Assignment.load(only=["1.2,1.1"]).exercises] == ["first_tool", "read_schema"]


def test_only_cannot_widen_an_assignment(homework):
    with pytest.raises(CourseError, match="not part of this assignment"):
        Assignment.load(homework, ["read_schema"])


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("assignment.toml", "", "is empty"),
        ("assignment.toml", "chapters = [1]", "'chapters' is not a setting"),
        ("assignment.toml", 'exercises = "1"', "must be a list"),
        ("assignment.toml", "exercises = [1.10]", "There is no exercise 1.10"),
        ("assignment.toml", "exercises = [[1]]", "must be a list"),
        ("assignment.toml", 'show_private = "false"', "true or false"),
        ("assignment.toml", 'exercises = ["frist_tool"]', "Did you mean 'first_tool'"),
        ("assignment.toml", "exercises = [", "could not be read"),
        ("assignment.toml", "weights = 2", "must be a table"),
        ("assignment.toml", "weights.greet = -1", "weight of 'greet' must be a number"),
        ("assignment.toml", "weights.greet = nan", "weight of 'greet' must be a number"),
        ("assignment.toml", "[weights]\nshow_private = true", "Other settings go above"),
        ("assignment.toml", "exercises = [1]\nweights.safe_divide = 2", "not part of this assignment"),
        ("assignment.toml", "exercises = []\nweights.greet = 0", "nothing can be earned"),
        ("assignment.toml", 'due = "Friday"', "a date and time"),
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


def test_weights_and_the_deadline(homework, make):
    settings = 'exercises = ["first_tool", "read_schema"]\ndue = 2027-03-01\n'
    settings += "[weights]\nread_schema = 1\n1 = 0.5\ngreet = 4"
    assignment = Assignment.load(make.folder(homework, {"assignment.toml": settings}))
    assert [assignment.maximum(each) for each in assignment.exercises] == [1.5, 3, 4]
    assert assignment.points == 8.5
    assert datetime(2027, 3, 1, 23, 59) < assignment.due < datetime(2027, 3, 2)


def test_a_student_sees_the_weighted_total(homework, course, make, tmp_path):
    make.folder(homework, {"assignment.toml": 'exercises = ["first_tool"]\nweights.greet = 2.5'})
    list(handout.init(given := tmp_path / "handout", homework))
    make.folder(given, {"exercises/20_ours/01_greet.py": "def greet(name):\n    return f'Hello, {name}'"})
    assert "Total 2.5/5.5" in course("submit", "--student", "li", cwd=given).stdout


@pytest.mark.parametrize("how", ["init", "init over the first release", "unpacked", "copied"])
def test_a_second_homework_keeps_the_first(homework, tmp_path, monkeypatch, how):
    work, second = tmp_path / "work", tmp_path / "second"
    list(handout.init(work, homework))
    list(handout.init(second, only=["safe_divide"]))
    monkeypatch.chdir(work)
    if how == "init over the first release":
        shutil.rmtree(work / ".course/homeworks")
    if how == "unpacked":
        shutil.copytree(second, work, dirs_exist_ok=True)
    elif how == "copied":
        shutil.rmtree(work / ".course/assignment")
        shutil.copytree(second / ".course/assignment", work / ".course/assignment")
    else:
        list(handout.init(work, only=["safe_divide"]))
    for _ in range(2):
        list(handout.update())
        workspace = Workspace(work)
        assert [each.id for each in workspace.exercises] == ["first_tool", "safe_divide", "greet"]
        assert all(workspace.file(each).is_file() for each in workspace.select(["greet", "1", "3"]))


def test_a_corrected_handout_withdraws_an_exercise_and_has_no_dead_links(tmp_path):
    list(handout.init(tmp_path, only=["1,2,3"]))
    list(handout.init(tmp_path, only=["1,2"]))
    assert {each.chapter for each in Workspace(tmp_path).exercises} == {1, 2}
    pages = [path for path in tmp_path.rglob("*") if path.suffix in (".ipynb", ".md")]
    links = [
        page.parent / link
        for page in pages
        for link in re.findall(r"\]\(([./]*exercises/[^)]*)\)", page.read_text(encoding="utf-8"))
    ]
    assert len(links) >= 13 and all(link.is_file() for link in links)
