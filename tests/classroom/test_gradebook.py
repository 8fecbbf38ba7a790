import csv
import io
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolcourse.classroom.gradebook import Gradebook, History
from toolcourse.classroom.grades import Grade
from toolcourse.classroom.lms.interface import Letter
from toolcourse.classroom.people import Person
from toolcourse.errors import CourseError

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1),Tools (2),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,6.00,(read only)
"Li, Wei",101,0041,li,A,9.00,,90.00
"Wu, Zoë",102,0042,wu,A,7.50,,75.00
"""
MOODLE = """\ufeffIdentifier,Full name,Email address,Status,Grade,Maximum Grade,\
Last modified (grade),Feedback comments
Participant 7,Li Wei,li@example.org,Submitted for grading - 2 days 1 hour late,,100.00,-,Mine
Participant 8,Zoë O'Wu,wu@example.org,Submitted,,100.00,-,
"""
BLACKBOARD = """"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Total [Total Pts: up to 30 Score] |1"\t\
"Tools [Total Pts: 12 Score] |2"\t"Quiz [Total Pts: 18 Score] |3"
"Li"\t"Wei"\t"wli"\t"0041"\t"9"\t"Needs Grading"\t"9"
"Wu"\t"Zoë"\t"zwu"\t"0042"\t"7"\t""\t"7"
"""
BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:10>,\
Tools Points Grade <Numeric MaxPoints:12 Weight:5>,End-of-Line Indicator
#0041,#wli,Li,Wei,9,,#
#0042,#zwu,O'Wu,Zoë,7,,#
"""
LI = {"Canvas": "101", "Moodle": "7", "Blackboard": "wli", "Brightspace": "397063-25"}


def row(student, total, lms="", lms_id="", declared=""):
    name = student if lms in ("Moodle", "Brightspace") else ""
    return Grade(Person(student, lms, lms_id, name), total, declared_id=declared)


@pytest.fixture(scope="module")
def fill(tmp_path_factory):
    path = tmp_path_factory.mktemp("gradebook") / "book.csv"

    def run(text, *rows, column=None, encoding="utf-8", history=None):
        path.write_bytes(text.encode(encoding))
        book = Gradebook(path, column, "Tools")
        notes = book.fill(rows, 6, history or History(), {})
        written = book.to_bytes().decode("utf-8-sig")
        codes = [note.code for note in notes]
        return SimpleNamespace(book=book, text=written, cells=list(book.filled.cells.values()), codes=codes)

    return run


@pytest.mark.parametrize(
    ("lms", "text", "name"),
    [
        ("Canvas", CANVAS, "someone"),
        ("Moodle", MOODLE, "Li Wei"),
        ("Blackboard", BLACKBOARD, "wli"),
        ("Brightspace", BRIGHTSPACE, "Wei Li"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_only_who_a_student_is_and_our_column_are_written(fill, golden, lms, text, name, encoding):
    filled = fill(text.removeprefix("\ufeff"), row(name, 5, lms, LI[lms]), encoding=encoding)
    golden(f"classroom/gradebook_{lms.lower()}.csv", filled.text)
    assert "no_submission" in filled.codes


def test_blackboard_takes_feedback_beside_the_grades(fill, golden):
    book = fill(BLACKBOARD, li := row("wli", 5, "Blackboard", "wli")).book
    parcel = book.lms.parcel([Letter(li.person, [], "got <b>\nexpected 2")], book.filled)
    golden("classroom/feedback_blackboard.csv", parcel.data.decode())


def test_canvas_after_other_programs_have_saved_it(fill):
    saved = "Spring term\n" + CANVAS.replace("101", "101.0") + ",,\n"
    assert fill(saved, row("x", 5, "Canvas", "101")).text == fill(CANVAS, row("x", 5, "Canvas", "101")).text


def test_a_quiz_runs_a_name_that_ends_in_digits_into_the_id(fill):
    quiz = Grade(Person("wu_2102", "Canvas", "2102", "wu"), 6)
    assert fill(CANVAS.replace("Zoë", "Zoë 2"), quiz).cells == ["", "6"]
    assert "no_row" in fill(CANVAS, quiz).codes


def test_moodle_is_scaled_to_its_maximum_and_says_who_was_late(fill):
    filled = fill(MOODLE, li := row("Li Wei", 5, "Moodle", "7"), row("Zoë OWu", 0, "Moodle", "8"))
    assert filled.cells == ["83.33", "0"] and filled.codes == ["scaled"]
    assert filled.book.lateness(li.person, "")[0].fields == {"delay": "2 days 1 hour"}


def test_moodle_in_gbk_and_in_an_encoding_that_cannot_be_told(fill):
    sheet = MOODLE.removeprefix("\ufeff").replace("Zoë", "Zoe")
    assert (
        fill(sheet.replace("Li Wei", "李伟"), row("李伟", 6, "Moodle", "7"), encoding="gbk").cells[0] == "100"
    )
    filled = fill(sheet.replace("Li Wei", "Иван Ли"), row("Иван Ли", 6, "Moodle", "7"), encoding="koi8-r")
    assert filled.cells[0] == "" and "guessed_encoding" in filled.codes


def test_moodle_in_another_language_with_decimal_commas(fill):
    german = "ID;Name;Status;Bewertung;Bestwertung\r\nTeilnehmer/in7;Li Wei;Abgegeben;;10,00\r\n"
    with pytest.raises(CourseError, match="--column(.|\n)*Bewertung"):
        fill(german)
    filled = fill(german, row("Li Wei", 5, "Moodle", "7"), column="bewertung")
    assert filled.text == german.replace(";;", ";8,33;")


def test_brightspace_namesakes_are_told_apart_by_the_id_that_they_gave(fill):
    twins = BRIGHTSPACE.replace("O'Wu,Zoë", "Li,Wei")
    assert "several_rows" in fill(twins, row("Wei Li", 3, "Brightspace", "1-2")).codes
    assert fill(twins, row("Wei Li", 3, "Brightspace", "1-2", declared="0042")).cells == ["", "6"]


@pytest.mark.parametrize(
    "who", [row("li", 4), row("0041", 4), row("Li, Wei", 4), row("hw", 4, declared="LI")]
)
def test_a_plain_name_finds_its_row(fill, who):
    assert fill(CANVAS, who).cells == ["4", ""]


@pytest.mark.parametrize(
    ("text", "rows", "code"),
    [
        (CANVAS, [row("41", 6)], "no_row"),
        (CANVAS, [row("li", 6, "Canvas", "999")], "no_row"),
        (CANVAS, [row("li", 6, "Moodle", "101")], "no_row"),
        (CANVAS, [row("li", 6), row("hw", 1, declared="li")], "shared_row"),
        (CANVAS, [row("li", None)], "no_submission"),
        (CANVAS.replace(",wu,", ",li,"), [row("li", 6)], "several_rows"),
        (CANVAS.replace("9.00,,", "9.00,EX,"), [row("li", 6)], "changed_in_lms"),
        (CANVAS.replace("9.00,,", "9.00,5.5,"), [row("li", 6)], "changed_in_lms"),
        (MOODLE, [row("Group B", 6, "Moodle", "7")], "no_row"),
    ],
)
def test_a_doubtful_match_changes_nothing(fill, text, rows, code):
    filled = fill(text, *rows)
    assert filled.cells == fill(text).cells and code in filled.codes


@pytest.mark.parametrize(
    "runs",
    [
        # The cell in each export, our total then, and what is to be imported.
        [("", 4, "4"), ("4.00", 5, "5")],
        [("", 4, "4"), ("4.00", 5, "5"), ("4.00", 6, "6")],
        [("", 4, "4"), ("5.50", 4, "5.50"), ("5.5", 6, "5.5")],
        [("", 4, "4"), ("5.50", 4, "5.50"), ("", 4, "5.50")],
        [("", 4, "4"), ("5.50", 4, "5.50"), (" ", 4, "4")],
        [("", 4, "4"), ("0.00", 4, "0.00")],
        [("", 4, "4"), ("4.00", 5, "5"), ("5.00", 5, "5"), ("4.0", 5, "4.0")],
        [("0.00", 4, "4")],
        [("4.00", 4, "4"), ("4.0", 5, "5")],
    ],
    ids=[
        "our own grade follows a regrade",
        "even if the last was never imported",
        "an appeal is kept",
        "even from the first export again",
        "until its cell is emptied",
        "a zero that someone gave is kept",
        "and so is a return to an earlier grade",
        "the zero for missing work gives way",
        "a grade from another folder is ours",
    ],
)
def test_whose_a_cell_is(fill, runs):
    history = History()
    for cell, total, expected in runs:
        export = CANVAS.replace("9.00,,", f"9.00,{cell},")
        assert fill(export, row("li", total), history=history).cells[0] == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CANVAS.replace("Tools", "Essay"), "--column"),
        (CANVAS.replace("Quiz", "Tools"), "--column"),
        (CANVAS.replace("102", "101"), "two rows"),
        (CANVAS.replace("6.00", '"1,000"'), "plain number"),
        (CANVAS.replace("6.00", "0"), "above 0"),
        (CANVAS.replace("Points Possible", ""), "maximum .* is unknown"),
        (CANVAS.replace("9.00", "9,00"), "more cells"),
        (MOODLE.replace("100.00", "Pass"), "plain number"),
        (BRIGHTSPACE.replace(" <Numeric MaxPoints:12 Weight:5>", ""), "is unknown"),
        (BLACKBOARD.replace(" [Total Pts: 12 Score]", ""), "is unknown"),
        ("name,score\nli,3\n", "is not a Canvas"),
        ("", "is not a Canvas"),
        ("PK\x03\x04", "is a workbook"),
        (CANVAS.splitlines()[0], "no student"),
    ],
)
def test_a_file_that_cannot_be_filled_says_why(fill, text, cause):
    with pytest.raises(CourseError, match=cause):
        fill(text)


@given(st.lists(st.text('=,;\t"\n\r 王a1', max_size=8), min_size=8, max_size=8), st.sampled_from(",;\t"))
def test_a_grade_finds_its_row_whatever_the_other_cells_hold(fill, noise, delimiter):
    table, text = list(csv.reader(io.StringIO(CANVAS))), io.StringIO()
    for cells, values in zip(table[3:], (noise[:4], noise[4:]), strict=True):
        cells[0], cells[4], cells[5], cells[7] = values
    csv.writer(text, delimiter=delimiter).writerows(table)
    filled = fill(text.getvalue(), row("x", 3, "Canvas", "102")).text
    rows = list(csv.reader(io.StringIO(filled, ""), delimiter=";" if delimiter == ";" else ","))
    assert [(cells[1], cells[-1]) for cells in rows[2:]] == [("101", ""), ("102", "3")]
    assert not any(cells[0].startswith("=") for cells in rows)


def test_only_the_grade_column_of_a_worksheet_can_be_filled(fill):
    with pytest.raises(CourseError, match="one of:\n  Grade$"):
        fill(MOODLE, column="Maximum Grade")
