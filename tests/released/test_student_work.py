"""What students made with the first release opens whole. make_student_fixtures.py made the files."""

import csv
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from toolcourse.course import catalog
from toolcourse.course.untouched import is_stub
from toolcourse.site import notebooks

HERE = Path(__file__).parent
SCORES = {
    "first_tool": 2,
    "read_schema": 3,
    "answer_a_call": 0,
    "agent_loop": 0,
    "return_direct": 0,
    "greet": 1,
}
STUDENTS_OWN = [
    "exercises/01_tool_concepts/01_first_tool.py",
    "exercises/01_tool_concepts/02_read_schema.py",
    "exercises/20_ours/01_greet.py",
    ".course/backups/04_agent_loop.1.py",
]


def files_in(archive):
    with zipfile.ZipFile(HERE / archive) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


@pytest.fixture
def folder(tmp_path, make):
    return make.folder(tmp_path / "work", files_in("work_folder.zip"))


def listed(course, field):
    return {row["id"]: row[field] for row in json.loads(course("list", "--json").stdout)}


def test_a_work_folder_keeps_its_assignment_and_its_scores(course):
    status = listed(course, "status")
    assert status["greet"] == "passed"  # its checks are the same, so the stored score stands
    assert [name for name in status if status[name] == "not started"] == list(SCORES)[2:5]
    assert course("check", "--all").returncode == 1
    assert listed(course, "score") == SCORES


def test_hints_go_on_from_those_already_seen(course):
    assert "Hint 2 of 3\n  Use +." in course("hint", "greet").stdout
    assert "Hint 2 of 2 for step 3" in course("hint", "first_tool").stdout


def test_an_update_and_a_reset_lose_no_edit_backup_or_progress(course, folder):
    before = files_in("work_folder.zip")
    assert course("update").returncode == 0
    for name in [*STUDENTS_OWN, *(name for name in before if name.startswith(".course/progress/"))]:
        assert (folder / name).read_bytes() == before[name], name
    assert list(listed(course, "status")) == list(SCORES)
    [untouched] = catalog.select(["agent_loop"], catalog.exercises())
    assert (folder / untouched.stub).read_text(encoding="utf-8") == untouched.stub_source
    (folder / untouched.stub).write_text("# a second try\n")
    assert "04_agent_loop.2.py" in course("reset", "agent_loop").stdout


def test_its_own_conftest_and_checks_still_run_under_plain_pytest(folder):
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-k",
        "first_tool or read_schema or greet",
        "tests/exercises",
    ]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    failed = [line.split()[1] for line in done.stdout.splitlines() if line.startswith(("FAILED", "ERROR"))]
    assert failed == ["tests/exercises/01_tool_concepts/test_first_tool.py::test_multiplies_the_fare"]


def test_a_submission_gets_the_grade_that_it_had(course, folder, make, tmp_path):
    handed_in = make.folder(tmp_path / "class", {"李雷 01.zip": (HERE / "submission.zip").read_bytes()})
    done = course(
        "grade", handed_in, "--out", tmp_path / "out", "--assignment", folder / ".course/assignment"
    )
    assert done.returncode == 0, done.stderr
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as grades:
        [row] = csv.DictReader(grades)
    assert row["student"] == "李雷 01" and {name: int(row[name]) for name in SCORES} == SCORES


def test_every_released_stub_is_at_its_path_and_counts_as_untouched():
    stubs = files_in("stubs.zip")
    paths = json.loads(stubs["submission.json"])["exercises"]
    assert len(paths) == 62
    for exercise in catalog.select(paths, catalog.exercises()):
        assert is_stub(exercise, stubs[str(exercise.stub)]), exercise.id


def test_every_released_question_has_its_id_and_stores_its_right_option_as_before():
    now = {}
    for lesson in (lesson for chapter in catalog.chapters() for lesson in chapter.lessons):
        now |= {each.id: each.stored_as(each.right) for each in notebooks.convert(lesson, str).questions}
    assert json.loads((HERE / "quiz.json").read_bytes()).items() <= now.items()
