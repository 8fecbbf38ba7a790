"""grades.csv: write it, and carry whatever the instructor changed in it over to overrides.csv."""

import difflib
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from toolcourse.classroom.grades import Grade, total_of
from toolcourse.classroom.notes import Note, note
from toolcourse.classroom.overrides import TOTAL, Overrides, read_score
from toolcourse.classroom.people import Names, Person, UnknownName
from toolcourse.classroom.tables import Row, as_text, from_text, number, read_table, table_bytes
from toolcourse.course.assignment import Assignment
from toolcourse.errors import CourseError

GRADES = "grades.csv"
UNDO = "To drop your edits instead, delete the file."


@dataclass(frozen=True)
class Written:
    """One student's row as a run wrote it, against which an edit shows."""

    scores: dict[str, float | None]  # by column, with the total
    notes: str


def written(grade: Grade) -> Written:
    notes = (f"review: {each.text}" if each.wording.review else each.text for each in grade.notes)
    return Written(grade.scores | {TOTAL: grade.total}, " ".join(notes))


def to_bytes(rows: Mapping[str, Written], assignment: Assignment) -> bytes:
    header = ["student", *(each.id for each in assignment.exercises), TOTAL, "notes"]
    body = ([as_text(student), *row.scores.values(), as_text(row.notes)] for student, row in rows.items())
    return table_bytes([header, *body])


def carry_edits(
    path: Path,
    before: Mapping[str, Written],
    present: Collection[str],
    overrides: Overrides,
    assignment: Assignment,
) -> list[Note]:
    """Every edit is carried over, or the run stops. Sorting, and a spreadsheet's own ways, are no edits."""
    table = read_table(path)
    columns = list(next(iter(before.values())).scores)
    if not (header := table.header("student", *columns)):
        raise CourseError(f"{path} no longer has the columns that were written. Put them back. {UNDO}")
    names = Names(map(Person, before))
    rows: dict[str, Row] = {}
    for row in table.below(header):
        _refuse_added_cells(path, header, row, columns)
        try:
            student = names.student(row[header.index("student")])
        except UnknownName as error:
            raise CourseError(f"{path}:{row.line}: {error.explain(table.guessed_encoding)} {UNDO}") from None
        if rows.setdefault(student, row).cells != row.cells:
            raise CourseError(f"{path}:{row.line}: {student} has two rows. Keep one. {UNDO}")
    if gone := [student for student in before if student in present and student not in rows]:
        raise CourseError(f"{path} has no row for {gone[0]}. To drop a student, pass --forget. {UNDO}")
    carried = []
    for student, row in rows.items():
        cells = {column: row[header.index(column)] for column in columns}
        edits = _edited_scores(cells, before[student], assignment, f"{path}:{row.line}")
        # A total that only adds up the edited row stays free to follow a regrade.
        if _adds_up(before[student].scores | edits) and not overrides.sets_total(student):
            edits.pop(TOTAL, None)
        for column, score in edits.items():
            _refuse_if_gone(student, present, path)
            overrides.set_score(student, column, score)
            carried.append(note("carried", student=student, column=column))
        if added := _added_words(before[student].notes, from_text(row[header.index("notes")])):
            _refuse_if_gone(student, present, path)
            overrides.add_note(student, added)
            carried.append(note("carried", student=student, column="notes"))
    return carried


def _refuse_if_gone(student: str, present: Collection[str], path: Path) -> None:
    if student not in present:
        raise CourseError(f"{path} has an edit for {student}, who has been renamed or dropped. {UNDO}")


def _refuse_added_cells(path: Path, header: Row, row: Row, columns: Sequence[str]) -> None:
    ours = header.indices("student", "notes", *columns)
    if added := [row[index] for index in range(len(row.cells)) if index not in ours and row[index]]:
        raise CourseError(
            f"{path}:{row.line}: '{added[0]}' is in a column that you added, and would be lost. "
            f"Keep your own columns in a copy. {UNDO}"
        )


def _edited_scores(
    cells: Mapping[str, str], before: Written, assignment: Assignment, place: str
) -> dict[str, float]:
    edits = {}
    for column, cell in cells.items():
        old = before.scores[column]
        if (not cell) if old is None else number(cell) == old:
            continue
        if not cell:
            raise CourseError(f"{place}: the score for {column} was emptied. Enter a number. {UNDO}")
        edits[column] = read_score(cell, column, assignment, place)
    return edits


def _adds_up(scores: Mapping[str, float | None]) -> bool:
    return scores[TOTAL] == total_of([score for column, score in scores.items() if column != TOTAL])


def _added_words(before: str, now: str) -> str:
    """A spreadsheet may respell what is beyond ASCII, so only a word that differs within ASCII is new."""
    old, new = before.split(), now.split()
    matcher = difflib.SequenceMatcher(None, list(map(_skeleton, old)), list(map(_skeleton, new)), False)
    changes = (new[start:end] for tag, _, _, start, end in matcher.get_opcodes() if tag != "equal")
    return " ".join(word for words in changes for word in words)


def _skeleton(word: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "", word)
