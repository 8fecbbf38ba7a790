import csv
import io
import random

import pytest

from toolcourse.classroom.gradebook import Gradebook
from toolcourse.classroom.graded_folder import Row
from toolcourse.classroom.intake.roster import Entry
from toolcourse.errors import CourseError

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1),Tools (2),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,6.00,(read only)
"Li, Wei",101,0041,li,A,9.00,,90.00
"Wu, Zoë",102,0042,wu,A,7.50,,75.00
"""
MOODLE = """\ufeffIdentifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed\r
Participant 7,Li Wei,li@example.org,Submitted,,100.00,Yes\r
Participant 8,Zoë O'Wu,wu@example.org,Submitted,,100.00,Yes\r
"""


def row(student, total, lms=None, lms_id="", declared=""):
    return Row(Entry(student, [], lms, lms_id, student), declared, [], total, [], "")


@pytest.fixture
def fill(tmp_path):
    def run(text, *rows, column=None, encoding="utf-8"):
        (tmp_path / "book.csv").write_bytes(text.encode(encoding))
        book = Gradebook(tmp_path / "book.csv", column, "Tools")
        said = "\n".join(book.fill(rows, 6))
        return book.to_bytes().decode(encoding), said

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_canvas_changes_in_one_cell_alone(fill, encoding):
    text, said = fill(CANVAS, row("someone", 5, "Canvas", "101"), encoding=encoding)
    assert text == CANVAS.replace("9.00,,", "9.00,5,")
    assert "no submission" in said and "Wu" in said


def test_canvas_after_other_programs_have_saved_it(fill):
    saved = "Spring term\n" + CANVAS.replace("101", "101.0").replace("6.00", "6.00E+00") + ",,\n"
    assert fill(saved, row("someone", 5, "Canvas", "101"))[0] == saved.replace("9.00,,", "9.00,5,")


def test_moodle_is_scaled_to_its_maximum(fill):
    text, said = fill(MOODLE, row("Li Wei", 5, "Moodle", "7"), row("Zoë OWu", 0, "Moodle", "8"))
    assert text == MOODLE.replace("Submitted,,", "Submitted,83.33,", 1).replace("Submitted,,", "Submitted,0,")
    assert "scaled" in said


def test_moodle_in_another_language_with_decimal_commas(fill):
    german = "ID;Name;Status;Bewertung;Bestwertung\nTeilnehmer/in7;Li Wei;Abgegeben;;10,00\n"
    with pytest.raises(CourseError, match="--column(.|\n)*Bewertung"):
        fill(german)
    assert fill(german, row("Li Wei", 5, "Moodle", "7"), column="bewertung")[0] == german.replace(
        ";;", ";8,33;"
    )


@pytest.mark.parametrize(
    "who", [row("li", 4), row("0041", 4), row("Li, Wei", 4), row("hw", 4, declared="LI")]
)
def test_a_plain_name_finds_its_row(fill, who):
    assert fill(CANVAS, who)[0] == CANVAS.replace("9.00,,", "9.00,4,")


@pytest.mark.parametrize(
    ("text", "rows", "warning"),
    [
        (CANVAS, [row("41", 6)], "no rows match"),
        (CANVAS, [row("li", 6, "Canvas", "999")], "no rows match"),
        (CANVAS, [row("li", 6, "Moodle", "101")], "no rows match"),
        (CANVAS, [row("li", 6), row("hw", 1, declared="li")], "the same row"),
        (CANVAS, [row("li", None)], ""),
        (CANVAS.replace(",wu,", ",li,"), [row("li", 6)], "2 rows match"),
        (CANVAS.replace("9.00,,", "9.00,EX,"), [row("li", 6)], "'EX'"),
        (MOODLE, [row("Group B", 6, "Moodle", "7")], "no rows match"),
    ],
)
def test_a_doubtful_match_changes_nothing(fill, text, rows, warning):
    filled, said = fill(text, *rows)
    assert filled == text and warning in said


def test_a_changed_grade_is_announced(fill):
    assert "li had 9.00 in the gradebook, and now has 10" in fill(CANVAS, row("li", 6), column="Quiz")[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CANVAS.replace("Tools", "Essay"), "--column"),
        (CANVAS.replace("Quiz", "Tools"), "--column"),
        (CANVAS.replace("102", "101"), "two rows"),
        (CANVAS.replace("6.00", '"1,000"'), "plain number"),
        (CANVAS.replace("9.00", "9,00"), "more cells"),
        (MOODLE.replace("100.00", "Pass"), "plain number"),
        ("name,score\nli,3\n", "neither"),
        ("", "neither"),
        (CANVAS.splitlines()[0], "no student"),
    ],
)
def test_a_file_that_cannot_be_filled_says_why(fill, text, cause):
    with pytest.raises(CourseError, match=cause):
        fill(text)


def test_any_other_cell_survives(fill):
    chance = random.Random(0)
    for _ in range(200):
        table = list(csv.reader(io.StringIO(CANVAS)))
        for cells in table[3:]:
            for index in (0, 4, 5, 7):
                cells[index] = "".join(chance.choices('=,;\t"\n\r 王a1', k=chance.randrange(8)))
        delimiter, text = chance.choice(",;\t"), io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows(table)
        filled, _ = fill(text.getvalue(), row("x", 3, "Canvas", "102"))
        table[4][6] = "3"
        assert list(csv.reader(io.StringIO(filled, ""), delimiter=delimiter)) == table


def test_only_the_grade_column_of_a_worksheet_can_be_filled(tmp_path):
    (tmp_path / "sheet.csv").write_text(MOODLE, encoding="utf-8")
    with pytest.raises(CourseError, match="one of:\n  Grade$"):
        Gradebook(tmp_path / "sheet.csv", "Maximum Grade", "")
