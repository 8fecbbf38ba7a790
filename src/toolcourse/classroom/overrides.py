"""overrides.csv: the scores and comments that the instructor has decided, which every run applies."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from toolcourse.classroom.people import Names, UnknownName
from toolcourse.classroom.tables import Row, as_text, fold, from_text, number, read_table, table_bytes
from toolcourse.course.assignment import Assignment, rounded
from toolcourse.errors import CourseError

OVERRIDES = "overrides.csv"
COLUMNS = ["student", "exercise", "score", "comment"]
NOTE = "note"  # a further column, which the student never sees
TOTAL = "total"  # in place of an exercise


@dataclass(frozen=True)
class Override:
    student: str
    column: str  # an exercise's id, or TOTAL
    score: float | None = None
    comment: str = ""
    note: str = ""


class Overrides:
    """The file is the instructor's. It is written only to carry an edit in, and keeps all their cells."""

    def __init__(self, path: Path, assignment: Assignment, names: Names) -> None:
        self.path, self.changed = path, not path.exists()
        self._assignment, self._names = assignment, names
        self._header = Row(1, list(COLUMNS))
        self._above: list[Row] = []
        self._rows: dict[tuple[str, str], Row] = {}
        self._by_student: dict[str, dict[str, Override]] = defaultdict(dict)
        self._guessed_encoding = ""
        if path.exists():
            self._read()

    def of(self, student: str) -> dict[str, Override]:
        return self._by_student.get(student, {})

    def all(self) -> list[Override]:
        return [each for overrides in self._by_student.values() for each in overrides.values()]

    def sets_total(self, student: str) -> bool:
        return TOTAL in self.of(student) and self.of(student)[TOTAL].score is not None

    def set_score(self, student: str, column: str, score: float) -> None:
        self._update(student, column, "score", str(score))
        self._by_student[student][column] = replace(self._by_student[student][column], score=score)

    def add_note(self, student: str, text: str) -> None:
        before = self.of(student).get(TOTAL, Override(student, TOTAL))
        text = before.note if text in before.note else f"{before.note} {text}".strip()
        self._update(student, TOTAL, NOTE, as_text(text))
        self._by_student[student][TOTAL] = replace(before, note=text)

    def to_bytes(self) -> bytes:
        return table_bytes(row.cells for row in (*self._above, self._header, *self._rows.values()))

    def _update(self, student: str, column: str, heading: str, cell: str) -> None:
        if column not in self.of(student):
            self._by_student[student][column] = Override(student, column)
            self._rows[student, column] = Row(0, [])
            self._update(student, column, "student", as_text(student))
            self._update(student, column, "exercise", column)
        if self._header.index(heading) < 0:
            self._header.cells.append(heading)
        cells = self._rows[student, column].cells
        cells += [""] * (len(self._header.cells) - len(cells))
        cells[self._header.index(heading)] = cell
        self.changed = True

    def _read(self) -> None:
        table = read_table(self.path)
        if not table.rows:
            return
        if not (header := table.header(*COLUMNS[:3])):
            raise CourseError(f"{self.path} needs a first line with the columns {', '.join(COLUMNS)}.")
        self._header, self._guessed_encoding = header, table.guessed_encoding
        self._above = [row for row in table.rows if row.line < header.line]
        for row in table.below(header):
            self._add(self._with_whole_comment(row, table.delimiter))

    def _with_whole_comment(self, row: Row, delimiter: str) -> Row:
        """Someone who types a comma in a comment seldom puts quotes around it."""
        last = len(self._header.cells) - 1
        if not "".join(row.cells[last + 1 :]).strip():
            return row
        if last != self._header.index("comment"):
            raise CourseError(f"{self.path}:{row.line}: this line has more cells than the first.")
        return Row(row.line, [*row.cells[:last], f"{delimiter} ".join(filter(None, row.cells[last:]))])

    def _add(self, row: Row) -> None:
        student, exercise, score, comment, note = (row[self._header.index(n)] for n in (*COLUMNS, NOTE))
        place = f"{self.path}:{row.line}"
        if score.isdigit() and comment.partition(",")[0].isdigit():
            raise CourseError(
                f"{place}: '{score},{comment}' may be one score. Write it with a decimal point."
            )
        column = self._column(exercise, place)
        points = read_score(score, column, self._assignment, place) if score else None
        override = Override(
            self._student(student, place), column, points, from_text(comment), from_text(note)
        )
        if self._by_student[override.student].setdefault(column, override) != override:
            first = self._rows[override.student, column].line
            raise CourseError(f"{place}: line {first} already overrides {column} for {student}. Keep one.")
        self._rows[override.student, column] = row

    def _student(self, name: str, place: str) -> str:
        try:
            return self._names.student(name)
        except UnknownName as error:
            raise CourseError(f"{place}: {error.explain(self._guessed_encoding)}") from None

    def _column(self, name: str, place: str) -> str:
        if fold(name) == TOTAL:
            return TOTAL
        try:
            (exercise,) = self._assignment.select([fold(name).replace(" ", "_")])
        except (CourseError, ValueError):
            choices = ", ".join(each.id for each in self._assignment.exercises)
            raise CourseError(
                f"{place}: '{name}' is neither '{TOTAL}' nor one of these: {choices}."
            ) from None
        return exercise.id


def read_score(cell: str, column: str, assignment: Assignment, place: str) -> float:
    """A score in the points that grades.csv shows."""
    maximum = maxima(assignment).get(column)
    if maximum is None:
        raise CourseError(f"{place}: {column} has a score, but is not part of this assignment.")
    if (score := number(cell)) is None or score > maximum:
        raise CourseError(
            f"{place}: the score for {column} must be a number from 0 to {maximum}, not '{cell}'."
        )
    return rounded(score)


def maxima(assignment: Assignment) -> dict[str, float]:
    return {each.id: assignment.maximum(each) for each in assignment.exercises} | {TOTAL: assignment.points}
