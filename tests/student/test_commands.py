import json
import os
import shutil
import subprocess
import sys

import pytest

from toolcourse.course import catalog
from toolcourse.errors import CourseError
from toolcourse.student.workspace import Workspace


@pytest.fixture
def solve(folder, first_tool):
    return lambda: (folder / first_tool.stub).write_text(first_tool.answer_source, encoding="utf-8")


def test_check_reports_in_json_and_by_exit_code(course, solve):
    failed = course("check", "first_tool", "--json")
    report = json.loads(failed.stdout)
    assert (failed.returncode, report["score"], report["max_score"]) == (1, 0, 3)
    assert "a LangChain tool" in report["exercises"][0]["checks"][0]["message"]
    solve()
    passed = course("check", "first_tool", PYTHONIOENCODING="cp1252")
    assert passed.returncode == 0 and "✓ 3  returns the total" in passed.stdout


def test_with_no_terminal_it_reports_on_the_next_unfinished_exercise(course, solve, folder, first_tool):
    solve()
    result = course()
    assert result.returncode == 0 and "read_schema  0/3" in result.stdout
    row = json.loads(course("list", "--json").stdout)[0]
    assert (row["id"], row["chapter"], row["points"], row["status"]) == ("first_tool", 1, 3, "passed")
    assert (folder / row["stub"]).is_file() and (catalog.course_root() / row["solution"]).is_file()
    (folder / first_tool.stub).write_text("edited since")
    assert json.loads(course("list", "--json").stdout)[0]["status"] == "not checked"


def test_misuse_exits_with_2_and_a_message(course, tmp_path):
    for result, message in [
        (course("check", "frist_tool"), "Did you mean 'first_tool'?"),
        (course("check", "first_tool", "--all"), "not both"),
        (course("hint", "99"), "There is no chapter 99"),
        (course("list", cwd=tmp_path), "course init"),
    ]:
        assert result.returncode == 2 and message in result.stderr and "Traceback" not in result.stderr


def test_the_work_folder_is_found_from_anywhere_inside(folder, tmp_path):
    for inner in ("chapters/01_tool_concepts", "tests/exercises", "tests", "exercises"):
        assert Workspace.find(folder / inner).root == folder.resolve()
    with pytest.raises(CourseError, match="not in a work folder"):
        Workspace.find(tmp_path)


def test_solution_prints_the_answer_and_changes_nothing(course, folder, first_tool):
    assert course("solution", "first_tool").stdout == first_tool.answer_source
    assert "# ---" not in first_tool.answer_source
    assert (folder / first_tool.stub).read_text(encoding="utf-8") == first_tool.stub_source


def test_resetting_by_number_touches_that_exercise_alone(course, folder):
    first, second = catalog.exercises()[:2]
    for exercise in (first, second):
        (folder / exercise.stub).write_text("mine")
    assert course("reset", "1.2").returncode == 0
    assert (folder / first.stub).read_text() == "mine"
    assert (folder / second.stub).read_text(encoding="utf-8") == second.stub_source


def test_every_reset_keeps_its_own_copy(course, folder, first_tool):
    for attempt in (b"first try", b"second \xff try"):
        (folder / first_tool.stub).write_bytes(attempt)
        assert ".course/backups/" in course("reset", "first_tool").stdout
    assert (folder / first_tool.stub).read_text(encoding="utf-8") == first_tool.stub_source
    kept = sorted((folder / ".course/backups").iterdir())
    assert [path.read_bytes() for path in kept] == [b"first try", b"second \xff try"]


@pytest.mark.parametrize("arguments", [["list"], ["hint", "first_tool"], ["--help"]])
def test_quick_commands_import_no_langchain(course, arguments):
    result = course(*arguments, PYTHONPROFILEIMPORTTIME="1")
    assert result.returncode == 0 and "toolcourse.cli" in result.stderr
    assert "langchain" not in result.stderr and "pydantic" not in result.stderr


def test_plain_pytest_grades_the_work_only_when_asked(folder, first_tool, solve):
    def pytest_in_folder(*arguments):
        command = [sys.executable, "-m", "pytest", "-q", *arguments]
        environment = {**os.environ, "PYTHONUTF8": "1"}
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")

    failed = pytest_in_folder(str(first_tool.checks))
    assert failed.returncode == 1 and "A function is not a tool" in failed.stdout
    solve()
    assert pytest_in_folder(str(first_tool.checks)).returncode == 0
    for name in ("pyproject.toml", "conftest.py"):  # as in a clone
        shutil.copy(catalog.course_root() / name, folder)
    assert "no tests collected" in pytest_in_folder("tests", "--collect-only").stdout
