import json

import pytest

from toolcourse.bundles import submission
from toolcourse.classroom import batch, cache, graded_folder, gradescope, pool
from toolcourse.course import catalog
from toolcourse.course.assignment import Assignment
from toolcourse.errors import CourseError
from toolcourse.grading.process import confinement

FILE = "01_first_tool.py"
GREET = "def greet(name):\n    return 'Hello, ' + name\n"
HARD_CODED = "def greet(name):\n    print(name)\n    return 'Hello, Li'\n"


@pytest.fixture
def runs(monkeypatch, runner):
    """Each source that is really run, on the one warm runner that the tests share."""
    sources = []

    class Shared:
        def __init__(self, **_):
            pass

        def __enter__(self):
            return self

        def __exit__(self, *_):
            pass

        def grade(self, exercise, source, *more):
            sources.append(source.decode())
            if b"BREAK THE GRADER" in source:
                raise CourseError("The grader could not start.")
            return runner.grade(exercise, source, *more)

    monkeypatch.setattr(pool, "Runner", Shared)
    return sources


def test_the_sample_class_with_the_command_in_its_readme(course, sample, tmp_path):
    flags = ["--assignment", sample / "assignment", "--gradebook", sample / "canvas.csv"]
    flags += ["--unconfined"] * bool(confinement.obstacle())
    done = course("grade", sample / "submissions", *flags, "--out", tmp_path / "out", "--workers", 1)
    assert done.returncode == 0, done.stderr
    students = json.loads((tmp_path / "out/results.json").read_bytes())["students"]
    scores = {each["student"]: each["score"] for each in students}
    assert scores == {"ada": 6, "ben": 2, "dana": 0, "eli": None, "王芳": 4}
    assert "ada,Section A,9.00,6,90.00" in (tmp_path / "out/gradebook.csv").read_text(encoding="utf-8")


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
        patch.setattr(graded_folder.Outputs, "add", interrupt)
        grade(source, tmp_path / "out")
    assert runs and [path.name for path in (tmp_path / "out").iterdir()] == [".course"]
    assert grade(source, tmp_path / "out").totals == {f"s{score}": str(score) for score in answers}
    assert len(runs) == len(set(runs))


def test_a_regrade_keeps_edits_and_leaves_no_stale_feedback(tmp_path, make, grade, runs, answers):
    out, source = tmp_path / "out", make.folder(tmp_path / "class", {f"li/{FILE}": answers[3]})
    grade(source, out)
    make.folder(out, {"grades.csv": "edited by hand", "feedback/mine.txt": "my notes"})
    (source / "li").rename(source / "li wei")
    grade(source, out)
    assert {path.name for path in (out / "feedback").iterdir()} == {"li wei.txt", "mine.txt"}
    assert (out / ".course/backups/grades.1.csv").read_text() == "edited by hand"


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
    book.write_text("Student,ID,SIS User ID,SIS Login ID,Section,Homework (1)\nS,1,s0,s0,A,\n")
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
            tmp_path / "out",
            Assignment.load(only=["unknown_station"]),
            gradebook=book,
            column="Homework",
        )


def test_best_attempt_and_a_fault_of_the_grader(tmp_path, make, grade, runs, answers):
    files = {f"li/a/{FILE}": answers[3], f"li/b/{FILE}": answers[1], f"wu/{FILE}": "# BREAK THE GRADER"}
    graded = grade(make.folder(tmp_path / "class", files), tmp_path / "out", best_attempt=True)
    assert graded.totals == {"li": "3", "wu": ""}
    assert "could not start" in graded.rows["wu"]["notes"]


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
        ("solutions/20_ours/01_greet.py", "+ name", "", "fails its own checks"),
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
