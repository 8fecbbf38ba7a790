"""A term as the guide tells it, from the handout to the last upload, and the files that it promises."""

import csv
import io
import json
import zipfile

from bs4 import BeautifulSoup
from click.testing import CliRunner

from toolcourse import cli
from toolcourse.classroom import autograder
from toolcourse.classroom.pool import Conditions
from toolcourse.course.assignment import Assignment
from toolcourse.grading.process import confinement

FILE, GREET = "exercises/01_tool_concepts/01_first_tool.py", "exercises/20_ours/01_greet.py"
GREETS, HARD_CODED = (
    "def greet(name):\n    return f'Hello, {name}'\n",
    "def greet(name):\n    return 'Hello, Li'\n",
)
SETTINGS = 'title = "Homework 1"\nexercises = ["first_tool"]\nweights.greet = 2\n'
EXPORT = """Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (55),Midterm (56)
    Points Possible,,,,,10.00,100.00
"Li, Wei",101,s1,li,A,{},80
"Wu, Zoe",102,s2,wu,A,{},71
"Oz, Bo",103,s3,oz,A,{},90
"Ng, Amy",104,s4,ng,A,{},60
"""


def course(*arguments):
    done = CliRunner().invoke(cli.course, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def test_a_term(tmp_path, make, homework, answers, monkeypatch):
    out, export, work = tmp_path / "graded", tmp_path / "export.csv", tmp_path / "work"

    def grade(download, *cells, more=()):
        """Returns what was said, and the column that would be imported."""
        export.write_text(EXPORT.format(*cells))
        options = ["--assignment", homework, "--gradebook", export, "--out", out, "--workers", 1, *more]
        said = course(
            "grade", tmp_path / download, *options, *["--unconfined"] * bool(confinement.obstacle())
        )
        rows = list(csv.reader((out / "gradebook.csv").read_text().splitlines()))
        assert rows[0][4:] == ["Section", "Homework 1 (55)"]
        return said, [row[-1] for row in rows[2:]]

    # The handout, and one student's work in it.
    course("init", work, "--assignment", make.folder(homework, {"assignment.toml": SETTINGS}))
    monkeypatch.chdir(make.folder(work, {FILE: answers[2], GREET: GREETS}))
    assert "Total 4/5" in course("submit", "--student", "li", "--out", tmp_path / "li.zip")

    # The deadline.
    on_time = {
        "liwei_101_501_li.zip": (tmp_path / "li.zip").read_bytes(),
        "wuzoe_102_502_hw.zip": make.zip({FILE: answers[3], GREET: HARD_CODED}),
        "ozbo_103_503_hw.rar": "Rar!",
    }
    make.folder(tmp_path, {"submissions.zip": make.zip(on_time)})
    said, column = grade("submissions.zip", "", "", "", "")
    assert column == ["8", "6", "", ""] and "No total for ozbo_103" in said
    page = BeautifulSoup((out / "report.html").read_bytes(), "html.parser")
    entry = page.select_one("tbody.private").text
    assert "private/test_greet.py:5" in entry and "PRIVATE-NAME" in entry

    # The blank is settled, and a comment is typed into the feedback.
    make.folder(
        out, {"overrides.csv": "student,exercise,score,comment\nozbo_103,total,4.5,Send a zip next time"}
    )
    with (out / "feedback/wuzoe_102.txt").open("a") as told:
        told.write("See me about greet.")
    assert grade("submissions.zip", "", "", "", "")[1] == ["8", "6", "9", ""]

    # A latecomer, whom Canvas has given 0. Meanwhile an appeal was granted in Canvas.
    late = {"ngamy_LATE_104_601_hw.zip": make.zip({FILE: answers[1], GREET: GREETS})}
    make.folder(tmp_path, {"late.zip": make.zip(late)})
    said, column = grade("late.zip", "9.50", "6.00", "9.00", "0.00")
    assert column == ["9.50", "6", "9", "6"] and "liwei_101 has 9.50 in the gradebook" in said
    with zipfile.ZipFile(out / "feedback.zip") as parcel:
        inner = (zipfile.ZipFile(io.BytesIO(parcel.read(name))) for name in parcel.namelist())
        letters = [each.read("feedback.txt").decode() for each in inner]
    assert (
        len(letters) == 3 and "See me about greet." in letters[1] and "PRIVATE-NAME" not in "".join(letters)
    )

    # Another appeal is typed into grades.csv. The private check is withdrawn for one student, then all.
    grades = out / "grades.csv"
    grades.write_bytes(grades.read_bytes().replace(b"ngamy_104,1,", b"ngamy_104,2,"))
    (homework / "private/test_greet.py").unlink()
    assert grade("late.zip", "9.50", "6.00", "9.00", "6.00", more=["--student", "104"])[1][1:] == [
        "6",
        "9",
        "8",
    ]
    assert grade("late.zip", "9.50", "6.00", "9.00", "8.00")[1] == ["9.50", "10", "9", "8"]

    # The next homework goes into the same work folder.
    course("init", work, "--only", "safe_divide")
    listed = course("list")
    assert all(name in listed for name in ("first_tool", "greet", "safe_divide"))


def test_the_formats_that_are_promised(tmp_path, make, homework, grade, runs, golden):
    make.folder(homework, {"assignment.toml": "exercises = []\nweights.greet = 2\ndue = 2027-01-01"})
    files = {
        "HW_li_attempt_2027-01-01-10-00-00_01_greet.py": GREETS,
        "HW_wu_attempt_2027-01-02-10-00-00_01_greet.py": "def greet(name):\n    return 'Hi'\n",
        "HW_oz_attempt_2027-01-01-10-00-00_hw.rar": "Rar!",
        "notes.csv": "",
    }
    out = make.folder(
        tmp_path / "out", {"overrides.csv": "student,exercise,score,comment\nwu,greet,0.5,Close"}
    )
    graded = grade(make.folder(tmp_path / "class", files), out, Assignment.load(homework))
    golden("classroom/grades.csv", (out / "grades.csv").read_text(encoding="utf-8"))
    golden("classroom/results.json", json.dumps(graded.results, indent=1) + "\n")
    golden("classroom/feedback.txt", (out / "feedback/wu.txt").read_text(encoding="utf-8"))

    root = make.folder(tmp_path / "autograder", {"submission/01_greet.py": GREETS, "source/.keep": ""})
    homework.rename(root / "source/assignment")
    golden("classroom/gradescope.json", json.dumps(autograder.results(root, Conditions()), indent=1) + "\n")
