"""Nothing that the instructor decided is undone: overrides, edits of grades.csv, and earlier downloads."""

import pytest

from toolcourse.classroom import grade_table
from toolcourse.course.assignment import Assignment
from toolcourse.errors import CourseError

FILE = "01_first_tool.py"
HEADER = "student,exercise,score,comment\n"


@pytest.fixture
def regrade(tmp_path, make, grade, runs, answers):
    """A class that has been graded once. Calling this grades it again."""
    files = {f"0041/{FILE}": answers[2], f"王芳/{FILE}": answers[3], "oz.rar": "Rar!"}
    source, out = make.folder(tmp_path / "class", files), tmp_path / "out"
    grade(source, out)

    def run(**options):
        return grade(source, out, **options)

    run.out, run.source = out, source
    return run


def edit(path, old, new, encoding="utf-8"):
    text = path.read_text(encoding="utf-8-sig")
    assert old in text
    path.write_bytes(text.replace(old, new).encode(encoding))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (HEADER + "0041,first_tool,2.5,Fair, on appeal\noz,total,1,\n王芳,1.1,,Neat", "utf-8"),
        (
            "Student;Exercise;Score;Comment\n41;First Tool;2,5;Fair, on appeal\nOZ;Total;1\n王芳;1.1;;Neat",
            "gbk",
        ),
    ],
)
def test_overrides_last_and_settle_a_blank(regrade, text, encoding):
    (regrade.out / "overrides.csv").write_bytes(text.encode(encoding))
    for _ in range(2):
        graded = regrade()
        assert graded.totals == {"0041": "2.5", "oz": "1", "王芳": "3"}
    assert "applied for 0041, oz" in graded.said and "No total" not in graded.said
    told = (regrade.out / "feedback/0041.txt").read_text(encoding="utf-8")
    assert "2.5/3" in told and "Fair, on appeal" in told
    assert (regrade.out / "overrides.csv").read_bytes() == text.encode(encoding)


def test_a_mistake_in_the_overrides_stops_the_run_and_changes_nothing(regrade):
    before = (regrade.out / "grades.csv").read_bytes()
    for line, cause in {
        "nobody,first_tool,1": ":2: 'nobody' matches nobody",
        "oz,frist_tool,1": "'frist_tool' is neither",
        "oz,,1": "'' is neither",
        "oz,first_tool,4": "from 0 to 3",
        "oz,first_tool,-1": "from 0 to 3",
        "oz,first_tool,2,5": "may be one score",
        "oz,first_tool,1\noz,first_tool,2": ":3: line 2 already",
    }.items():
        (regrade.out / "overrides.csv").write_text(HEADER + line)
        with pytest.raises(CourseError, match=cause):
            regrade()
    assert (regrade.out / "grades.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("new", "carried"),
    [
        ("0041,2.5,2,", "0041,first_tool,2.5,"),
        ("41,2.5,2.5,", "0041,first_tool,2.5,"),
        ("0041,2,2.5,", "0041,total,2.5,"),
    ],
)
def test_an_edit_of_grades_csv_is_carried_to_the_overrides(regrade, new, carried):
    edit(regrade.out / "grades.csv", "0041,2,2,", new, "gbk")
    assert regrade().warnings == ["carried"]
    assert (regrade.out / "overrides.csv").read_text() == HEADER + carried + "\n"
    assert regrade().totals["0041"] == "2.5"
    (regrade.out / "overrides.csv").write_text(HEADER)
    assert regrade().totals["0041"] == "2"


def test_a_second_edit_replaces_the_first_and_a_note_stays_private(regrade):
    (regrade.out / "overrides.csv").write_text(HEADER + "0041,first_tool,1,Why")
    regrade()
    edit(regrade.out / "grades.csv", '0041,1,1,"Your', '0041,0,0,"Suspect. Your')
    for _ in range(2):
        graded = regrade()
        assert graded.totals["0041"] == "0" and graded.rows["0041"]["notes"].count("Suspect.") == 1
    told = (regrade.out / "feedback/0041.txt").read_text(encoding="utf-8")
    assert "Why" in told and "Suspect" not in told


def test_an_edit_that_cannot_be_carried_stops_the_run(regrade):
    path = regrade.out / "grades.csv"
    clean = path.read_bytes()
    for old, new, cause in [
        ("0041,2,2,", "0041,,2,", "was emptied"),
        ("0041,2,2,", "0041,2,B+,", "must be a number"),
        ("0041,2,2,", "0041,2,2,,bonus", "column that you added"),
        ("0041,2,2,\n", "", "no row for 0041"),
        ("王芳", "??", "lost letters"),
        ("total", "sum", "no longer has the columns"),
    ]:
        path.write_bytes(clean)
        edit(path, old, new)
        edited = path.read_bytes()
        with pytest.raises(CourseError, match=cause):
            regrade()
        assert path.read_bytes() == edited


def test_a_run_that_dies_before_grades_csv_is_replaced_invents_no_edit(regrade, make, answers, monkeypatch):
    make.folder(regrade.source, {f"0041/{FILE}": answers[3]})
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(grade_table, "to_bytes", lambda *_: 1 / 0)
        regrade()
    assert regrade().totals["0041"] == "3"


def test_one_student_is_regraded_and_another_forgotten(regrade, make, answers):
    make.folder(regrade.source, {f"0041/{FILE}": answers[3], f"王芳/{FILE}": answers[1]})
    assert regrade(students=["0041"]).totals == {"0041": "3", "oz": "", "王芳": "3"}
    (regrade.source / "oz.rar").unlink()
    assert list(regrade(forget=["oz"]).totals) == ["0041", "王芳"]
    assert not (regrade.out / "feedback/oz.txt").exists()
    with pytest.raises(CourseError, match="--student: 'oz' matches nobody"):
        regrade(students=["oz"])


def test_another_homework_needs_another_folder(regrade):
    with pytest.raises(CourseError, match="another homework"):
        regrade(assignment=Assignment.load(only=["safe_divide"]))


@pytest.mark.parametrize(
    "name",
    [
        "{student}/" + FILE,
        "{student}_10{id}_90{upload}_" + FILE,
        "{student}_{id}_assignsubmission_file/" + FILE,
        "HW_{student}_attempt_2027-01-0{upload}-10-00-00_" + FILE,
        "{id}-5 - {student} - Jan {upload}, 2027 900 AM/" + FILE,
    ],
)
def test_latecomers_are_merged_and_the_old_download_undoes_nothing(
    tmp_path, make, grade, runs, answers, name
):
    def download(file, *uploads):
        files = {name.format(student=s, id=id, upload=n): answers[score] for s, id, n, score in uploads}
        return make.folder(tmp_path, {file: make.zip(files)}) / file

    first = download("first.zip", ("li", 1, 1, 1), ("ng", 2, 2, 2))
    late = download("late.zip", ("li", 1, 3, 3), ("wu", 3, 4, 1))
    grade(first, out := tmp_path / "out")
    for source in (late, first):
        assert list(grade(source, out).totals.values()) == ["3", "2", "1"]
        assert len(list(out.glob("feedback/*.txt"))) == 3


def test_latecomers_saved_under_the_same_name_lose_nobody(tmp_path, make, grade, runs, answers):
    for student, versions in (("li", (3, 1)), ("wu", (3,))):
        files = {
            f"{student}_7_assignsubmission_file/{n}/{FILE}".replace("7", str(len(versions))): answers[n]
            for n in versions
        }
        source = make.folder(tmp_path, {"download.zip": make.zip(files)}) / "download.zip"
        graded = grade(source, tmp_path / "out", best_attempt=student == "li")
    assert graded.totals == {"li_2": "3", "wu_1": "3"} and "kept" in graded.warnings


def test_an_entry_that_was_sorted_out_is_gone(tmp_path, make, grade, runs, answers):
    source = make.folder(tmp_path / "class", {f"amy/{FILE}": answers[1], f"amy (1)/{FILE}": answers[3]})
    assert grade(source, tmp_path / "out").totals == {"amy": "", "amy (1)": ""}
    (source / "amy (1)").rename(tmp_path / "aside")
    assert grade(source, tmp_path / "out").totals == {"amy": "1"}


def test_an_override_that_new_work_has_outgrown_is_pointed_out(regrade, make, answers):
    (regrade.out / "overrides.csv").write_text(HEADER + "oz,total,0,Nothing to run")
    regrade()
    (regrade.source / "oz.rar").unlink()
    make.folder(regrade.source, {f"oz/{FILE}": answers[3]})
    graded = regrade()
    assert graded.totals["oz"] == "0" and graded.warnings == ["outgrown"]
