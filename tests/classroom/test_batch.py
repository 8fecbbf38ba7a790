import errno
import json
from concurrent.futures import Future
from pathlib import Path

import pytest
from click.testing import CliRunner

from toolcourse import cli
from toolcourse.bundles import submission
from toolcourse.classroom import batch, cache, gradescope, pool, store
from toolcourse.course import catalog
from toolcourse.course.assignment import Assignment
from toolcourse.errors import CourseError
from toolcourse.grading.process import confinement
from toolcourse.grading.results import ExerciseResult, Failure

FILE = "01_first_tool.py"
GREET = "def greet(name):\n    return 'Hello, ' + name\n"
HARD_CODED = "def greet(name):\n    print(name)\n    return 'Hello, Li'\n"


def test_the_sample_class_with_the_command_in_its_readme(course, sample, tmp_path):
    flags = ["--assignment", sample / "assignment", "--gradebook", sample / "canvas.csv"]
    flags += ["--unconfined"] * bool(confinement.obstacle())
    done = course("grade", sample / "submissions", *flags, "--out", tmp_path / "out", "--workers", 1)
    assert done.returncode == 0, done.stderr
    students = json.loads((tmp_path / "out/results.json").read_bytes())["students"]
    scores = {each["student"]: each["score"] for each in students}
    assert scores == {"ada": 6, "ben": 2, "dana": 0, "eli": None, "王芳": 4}
    assert "ada,Section A,6\n" in (tmp_path / "out/gradebook.csv").read_text(encoding="utf-8")


def test_a_regrade_runs_only_what_changed(tmp_path, make, grade, runs, homework, monkeypatch):
    source = make.folder(tmp_path / "class", {"li/01_greet.py": GREET, "wu/01_greet.py": HARD_CODED})

    def regrade():
        runs.clear()
        return grade(source, tmp_path / "out", Assignment.load(homework)).totals, set(runs)

    assert regrade()[0] == {"li": "1", "wu": "0"}
    assert regrade() == ({"li": "1", "wu": "0"}, set())
    make.folder(source, {"li/01_greet.py": GREET + "# later\n"})
    assert regrade()[1] == {GREET + "# later\n"}
    (homework / "private/test_greet.py").unlink()
    totals, ran = regrade()
    assert totals == {"li": "1", "wu": "1"} and all("greet" in each for each in ran)
    make.folder(tmp_path, {"site-packages/langchain-99.dist-info/METADATA": ""})
    monkeypatch.setattr(cache.sys, "path", [*cache.sys.path, str(tmp_path / "site-packages")])
    assert HARD_CODED in regrade()[1]


def test_an_interrupted_run_resumes(tmp_path, make, grade, runs, answers, monkeypatch):
    source = make.folder(tmp_path / "class", {f"s{score}/{FILE}": text for score, text in answers.items()})

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(store.Store, "put_marks", interrupt)
        grade(source, tmp_path / "out")
    assert runs and [path.name for path in (tmp_path / "out").iterdir()] == [".course"]
    assert grade(source, tmp_path / "out").totals == {f"s{score}": str(score) for score in answers}
    assert len(runs) == len(set(runs))


def test_a_renamed_entry_leaves_no_stale_feedback(tmp_path, make, grade, runs, answers):
    out, source = tmp_path / "out", tmp_path / "class"
    make.folder(source, {f"li/{FILE}": answers[3], f"wu/{FILE}": answers[2]})
    grade(source, out)
    make.folder(out, {"feedback/mine.txt": "my notes"})
    (source / "li").rename(source / "li wei")
    grade(source, out)
    assert {path.name for path in (out / "feedback").iterdir()} == {"li wei.txt", "wu.txt", "mine.txt"}


def test_comments_in_feedback_outlive_a_regrade(tmp_path, make, grade, runs, answers):
    source = make.folder(tmp_path / "class", {f"li/{FILE}": answers[2]})
    told = grade(source, tmp_path / "out").out / "feedback/li.txt"
    told.write_bytes(edited := told.read_bytes() + b"See me.")
    grade(source, tmp_path / "out")
    assert told.read_bytes() == edited
    make.folder(source, {f"li/{FILE}": answers[3]})
    assert "li.1.txt" in grade(source, tmp_path / "out").said and b"3/3" in told.read_bytes()
    assert (tmp_path / "out/.course/backups/li.1.txt").read_bytes() == edited


def test_outputs_are_never_students_and_replace_nothing_else(tmp_path, make, grade, runs, answers):
    source = make.folder(tmp_path / "class", {"li.zip": make.zip({FILE: answers[3]})})
    make.folder(source, {f"wu/{FILE}": answers[3]})
    for taken in ("wu", "wu/out"):
        with pytest.raises(CourseError, match="a folder of its own"):
            grade(source, source / taken)
    for _ in range(2):
        assert grade(source, source / "out").totals == {"li": "3", "wu": "3"}
    with pytest.raises(CourseError, match="not an earlier autograder"):
        list(gradescope.build(source / "li.zip", Assignment.load(), 10))
    assert grade(source, tmp_path / "out").totals == {"li": "3", "wu": "3"}


@pytest.mark.parametrize(
    ("size", "packed", "chosen", "refused"),
    [(2, True, False, True), (10, False, False, True), (2, False, False, False), (10, False, True, False)],
)
def test_grading_what_was_not_set(
    tmp_path, make, grade, runs, answers, first_tool, size, packed, chosen, refused
):
    def work(name):
        return (
            submission.pack(name, {first_tool: answers[3].encode()})
            if packed
            else make.zip({FILE: answers[3]})
        )

    source = make.folder(tmp_path / "class", {f"s{n}.zip": work(f"s{n}") for n in range(size)})
    two = catalog.named_or_all(["first_tool", "unknown_station"])
    assignment = Assignment(two, catalog.exercises() if chosen else two)
    unscaled = grade(source, tmp_path / "points", assignment)
    assert (
        set(unscaled.totals.values()) == {"3"}
        and "Nobody handed in a file for unknown_station" in unscaled.said
    )
    book = tmp_path / "export.csv"
    book.write_text("Student,ID,SIS Login ID,Section,Homework (1)\nPoints Possible,,,,10\nS,1,s0,A,\n")
    if refused:
        with pytest.raises(CourseError, match="unknown_station.*--only 1$"):
            grade(source, tmp_path / "out", assignment, gradebook=book, column="Homework")
        assert not (tmp_path / "out/grades.csv").exists()
    else:
        assert (
            grade(source, tmp_path / "out", assignment, gradebook=book, column="Homework").out
            / "gradebook.csv"
        ).exists()
    with pytest.raises(CourseError, match="--only first_tool"):
        grade(
            source,
            tmp_path / "other",
            Assignment.load(only=["unknown_station"]),
            gradebook=book,
            column="Homework",
        )


def test_best_attempt_and_a_fault_of_the_grader(tmp_path, make, grade, runs, answers):
    files = {f"li/a/{FILE}": answers[3], f"li/b/{FILE}": answers[1], f"wu/{FILE}": "# BREAK THE GRADER"}
    graded = grade(make.folder(tmp_path / "class", files), tmp_path / "out", best_attempt=True)
    assert graded.totals == {"li": "3", "wu": ""}
    assert (
        graded.failed and "could not start" in graded.rows["wu"]["notes"] and "could not start" in graded.said
    )
    assert "could not start" not in (graded.out / "feedback/wu.txt").read_text(encoding="utf-8")


def test_a_fault_of_the_grader_exits_with_1(tmp_path, make, runs):
    source = make.folder(tmp_path / "class", {f"wu/{FILE}": "# BREAK THE GRADER"})
    arguments = ["grade", str(source), "--only", "first_tool", "--out", str(tmp_path / "out"), "--unconfined"]
    done = CliRunner().invoke(cli.course, [*arguments, "--workers", "1"])
    assert done.exit_code == 1 and "No total for wu" in done.output


def test_a_check_that_cannot_run_here_is_a_blank(tmp_path, make, grade, answers, first_tool, monkeypatch):
    unchecked = Future()
    unchecked.set_result(ExerciseResult.not_run(first_tool, Failure(advice="No links.", kind="unchecked")))
    monkeypatch.setattr(pool.Pool, "prove", lambda _: None)
    monkeypatch.setattr(pool.Pool, "submit", lambda *_: unchecked)
    graded = grade(make.folder(tmp_path / "class", {f"li/{FILE}": answers[3]}), tmp_path / "out")
    assert graded.totals == {"li": ""} and graded.codes["li"][0] == "unchecked" and not graded.failed


def test_a_killed_runs_drafts_are_cleared(tmp_path, make, grade, runs, answers):
    out = make.folder(
        tmp_path / "out", {".course/draft-x1/li.txt": "", ".grades.csv.77.tmp": "", ".mine": ""}
    )
    grade(make.folder(tmp_path / "class", {f"li/{FILE}": answers[3]}), out)
    assert not list(out.glob(".course/draft*")) and {each.name for each in out.glob(".*")} == {
        ".course",
        ".mine",
    }


def test_two_runs_never_share_a_folder(tmp_path, make, grade, runs, answers):
    source = make.folder(tmp_path / "class", {f"li/{FILE}": answers[3]})
    out = grade(source, tmp_path / "out").out
    with (
        store.Store(out / ".course" / store.STORE),
        pytest.raises(CourseError, match="Another `course grade`"),
    ):
        grade(source, out)


@pytest.mark.parametrize("method", ["write_text", "write_bytes"])
def test_a_full_disk_names_the_path_and_loses_nothing(
    tmp_path, make, grade, runs, answers, monkeypatch, method
):
    source = make.folder(tmp_path / "class", {f"li/{FILE}": answers[2]})
    out = grade(source, tmp_path / "out").out
    make.folder(source, {f"li/{FILE}": answers[3]})
    write = getattr(Path, method)

    def full(path, *arguments, **options):
        if path.is_relative_to(out):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, *arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space left") as raised:
        patch.setattr(Path, method, full)
        grade(source, out)
    assert str(out) in raised.value.filename
    again = grade(source, out)
    assert again.totals == {"li": "3"} and not again.warnings


def test_a_private_check_is_shown_to_the_instructor_alone(tmp_path, make, grade, runs, homework):
    source = make.folder(tmp_path / "class", {"wu/01_greet.py": HARD_CODED})
    graded = grade(source, tmp_path / "out", Assignment.load(homework))
    told = tmp_path / "out/feedback/wu.txt"
    assert "PRIVATE-NAME" in json.dumps(graded.results)
    assert "PRIVATE-NAME" not in told.read_text(encoding="utf-8") + graded.rows["wu"]["notes"]
    make.folder(homework, {"assignment.toml": "exercises = []\nshow_private = true"})
    grade(source, tmp_path / "out", Assignment.load(homework))
    assert "PRIVATE-NAME" in told.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("private/test_greet.py", "step(1)", "step(2)", "step that greet does not have"),
        ("private/test_greet.py", "def test_", "def check_", "has no checks"),
        ("private/test_greet.py", "import run", "import nothing", "could not be loaded"),
        ("private/test_greet.py", "(answer):", "(answer)", r"loaded: SyntaxError: [^\n]*line 4\)$"),
        ("solutions/20_ours/01_greet.py", "+ name", "", r"test_greet.py:5: the solution to greet fails"),
    ],
)
def test_broken_checks_stop_before_any_grade(tmp_path, make, grade, runs, homework, name, old, new, cause):
    make.folder(homework, {name: (homework / name).read_text().replace(old, new)})
    source = make.folder(tmp_path / "class", {"li/01_greet.py": GREET})
    with pytest.raises(CourseError, match=cause):
        grade(source, tmp_path / "out", Assignment.load(homework, ["greet"]))
    assert not (tmp_path / "out/grades.csv").exists()


def test_refuses_where_it_cannot_confine(tmp_path, make, grade, runs, answers, monkeypatch):
    monkeypatch.setattr(batch.confinement, "obstacle", lambda: "no Landlock")
    source = make.folder(tmp_path / "class", {f"li/{FILE}": answers[3]})
    with pytest.raises(CourseError, match="no Landlock.*--unconfined"):
        grade(source, tmp_path / "out", unconfined=False)
    assert not runs
    assert grade(source, tmp_path / "out", unconfined=True).totals == {"li": "3"}


@pytest.mark.skipif(bool(confinement.obstacle()), reason="this system cannot confine")
def test_a_batch_is_confined_by_default(tmp_path, make, grade, answers):
    borrows = f"exec(open({str(tmp_path / 'class/li' / FILE)!r}).read())"
    source = make.folder(tmp_path / "class", {f"li/{FILE}": answers[3], f"wu/{FILE}": borrows})
    graded = grade(source, tmp_path / "out")
    assert graded.totals == {"li": "3", "wu": "0"} and "PermissionError" in graded.rows["wu"]["notes"]
