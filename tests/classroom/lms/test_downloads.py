"""Each system's names for files, and the form in which it takes feedback back."""

import io
import zipfile
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolcourse.classroom.intake.archives import File
from toolcourse.classroom.lms import Blackboard, Brightspace, Canvas, Moodle
from toolcourse.classroom.lms.github import GitHubClassroom
from toolcourse.classroom.lms.interface import Letter
from toolcourse.errors import CourseError


def claims(system, *names, known=(), text=b""):
    return system.claims([File(name, lambda: io.BytesIO(text)) for name in names], known)


@pytest.mark.parametrize(
    ("name", "user", "file"),
    [
        ("2023001_1001_9001_01_first_tool.py", "1001", "01_first_tool.py"),
        ("2023003_LATE_1003_9003_10_x.py", "1003", "10_x.py"),
        ("team_1_1001_9001_hw.zip", "1001", "hw.zip"),
        ("group_12_LATE_1001_9001_hw.zip", "1001", "hw.zip"),
        ("student_2023001_1001_9001_hw.zip", "1001", "hw.zip"),
        ("li_1001_9001_2023001_hw.zip", "1001", "2023001_hw.zip"),
        ("li_1001_9001_hw_1_2_x.py", "1001", "hw_1_2_x.py"),
        ("li2_7_90_hw.zip", "7", "hw.zip"),
        ("_1001_9001_hw.zip", "1001", "hw.zip"),
        ("1001_9001_hw.zip", "1001", "hw.zip"),
        ("team_3_1001_text.html", "1001", "team_3_1001_text.html"),
        ("li_wei1001_question_77_9001_hw.zip", "1001", "hw.zip"),
    ],
)
def test_whose_a_canvas_file_is(name, user, file):
    (claim,) = claims(Canvas(), name)
    assert (claim.person.lms_id, claim.file, claim.receipt.late) == (user, file, "LATE" in name)


@given(
    st.from_regex(r"[a-z王]{1,6}[0-9]{0,3}(_[1-9][0-9]{0,6})?|[1-9][0-9]{0,8}", fullmatch=True),
    st.booleans(),
    st.from_regex(r"([0-9]{1,3}_){0,2}[a-z (1)]{1,8}\.zip", fullmatch=True),
)
def test_with_the_gradebook_any_canvas_name_is_read(name, late, file):
    (claim,) = claims(Canvas(), f"{name}_{'LATE_' * late}48213_770011_{file}", known={"48213"})
    assert (claim.person.student, claim.receipt.number, claim.file) == (f"{name}_48213", 770011, file)


def test_blackboard_usernames_and_titles_with_underscores():
    names = [f"HW_1_{user}_attempt_2027-01-02-10-15-30_a_b.py" for user in ("wei_li", "amy_li", "bo")]
    assert [each.person.student for each in claims(Blackboard(), *names)] == ["wei_li", "amy_li", "bo"]
    assert claims(Blackboard(), names[0], known={"wei_li"})[0].person.student == "wei_li"
    receipt = "HW_1_wei_li_attempt_2027-01-02-10-15-30.txt"
    found = claims(Blackboard(), names[0], receipt, text=b"Name: Wei Li (wei_li)\r\nAssignment: HW_1")
    assert {each.person.student for each in found} == {"wei_li"}


@pytest.mark.parametrize(
    ("ending", "time"),
    [
        ("Sep 24, 2026 926 PM", datetime(2026, 9, 24, 21, 26)),
        ("Oct 1, 2026 1205 AM - my - work.zip", datetime(2026, 10, 1, 0, 5)),
        ("Oct 1, 2026 12_05 PM", datetime(2026, 10, 1, 12, 5)),
        ("24 September 2026 2126", datetime(2026, 9, 24, 21, 26)),
        ("24 mei 2026 2126", None),
    ],
)
def test_when_a_brightspace_attempt_was_made(ending, time):
    (claim,) = claims(Brightspace(), f"397063-2557369 - Anne-Marie Li - {ending}")
    assert (claim.person.student, claim.receipt.time) == ("Anne-Marie Li_397063", time)


def test_repositories_are_named_by_the_roster(tmp_path):
    roster = tmp_path / "classroom_roster.csv"
    rows = ["s1,Li-Wei,1,,", "s2,wei,2,,", "s3,,,,", "s4,a,4,,The Owls", "s5,b,5,,The Owls"]
    roster.write_text("\n".join(["identifier,github_username,github_id,name,group_name", *rows]))
    found = claims(GitHubClassroom(roster), "hw-li-wei", "hw-wei-main.zip", "hw-the-owls", "hw-stranger")
    assert [(each.person.student, each.file) for each in found] == [
        ("s1", "hw-li-wei"),
        ("s2", "hw-wei-main.zip"),
        ("s4", "hw-the-owls"),
        ("s5", "hw-the-owls"),
    ]
    roster.write_text("name\nli")
    with pytest.raises(CourseError, match="not a roster"):
        GitHubClassroom(roster)


@pytest.mark.parametrize(
    ("system", "name", "returned"),
    [
        (Canvas(), "team_1_1001_9001_hw.py", "feedback_1001_9001_hw.py"),
        (Moodle(), "Li_Wei_77_assignsubmission_file", "Li Wei_77_assignsubmission_file_/feedback.txt"),
        (Brightspace(), "3-25 - Li - Sep 24, 2026 926 PM", "3-25 - Li - Sep 24, 2026 926 PM/feedback.txt"),
    ],
)
def test_feedback_goes_back_under_a_name_that_the_system_knows(system, name, returned):
    (claim,) = claims(system, name)
    parcel = system.parcel([Letter(claim.person, [claim.receipt], "Well done")], None)
    with zipfile.ZipFile(io.BytesIO(parcel.data)) as archive:
        assert {each: archive.read(each) for each in archive.namelist()} == {returned: b"Well done"}


@pytest.mark.parametrize(
    ("files", "export", "imported"),
    [
        (
            ["HW_wli_attempt_2027-01-01-10-15-30_01_first_tool.py", "HW_wli_attempt_2027-01-01-10-15-30.txt"],
            "Last Name,First Name,Username,HW [Total Pts: 6 Score] |2\nLi,Wei,wli,Needs Grading",
            "Li,Wei,wli,6",
        ),
        (
            ["3-25 - Wei Li - Sep 24, 2026 926 PM - 01_first_tool.py", "index.html"],
            "Username,Last Name,First Name,HW Points Grade <Numeric MaxPoints:6>,End-of-Line Indicator\n"
            "#wli,Li,Wei,,#",
            "#wli,6,#",
        ),
        (
            ["hw-submissions/hw-octocat/exercises/01_first_tool.py", "classroom_roster.csv"],
            "Student,ID,SIS Login ID,Section,HW (1)\nPoints Possible,,,,6\nWei Li,7,wli,A,",
            "Wei Li,7,wli,A,6",
        ),
    ],
    ids=["Blackboard", "Brightspace", "GitHub Classroom"],
)
def test_from_a_download_to_an_import(tmp_path, make, grade, runs, answers, files, export, imported):
    other = "identifier,github_username\nwli,octocat"
    source = make.folder(tmp_path / "class", {files[0]: answers[3], files[1]: other})
    graded = grade(source, tmp_path / "out", gradebook=make.folder(tmp_path, {"e.csv": export}) / "e.csv")
    assert list(graded.totals.values()) == ["3"] and set(graded.warnings) <= {"scaled", "class_inside"}
    assert (graded.out / "gradebook.csv").read_text().splitlines()[-1] == imported
