"""From the instructor's export, the file to import: who each student is, and our column alone."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from toolcourse.classroom.grades import Grade
from toolcourse.classroom.lms import SYSTEMS
from toolcourse.classroom.lms.interface import Column, Export, Filled, Line, Lms
from toolcourse.classroom.notes import Note, note, some
from toolcourse.classroom.people import UNKNOWN_LMS, Person
from toolcourse.classroom.tables import Row, Table, as_text, fold, number, read_table, table_bytes
from toolcourse.course.assignment import rounded
from toolcourse.errors import CourseError
from toolcourse.files import fingerprint

GRADEBOOK = "gradebook.csv"


@dataclass
class History:
    """What is known of one column in the LMS, by each row's key."""

    ours: dict[str, list[float]] = field(default_factory=dict)  # what we wrote and it may hold, oldest first
    theirs: dict[str, str] = field(default_factory=dict)  # what someone else put there
    exports: list[str] = field(default_factory=list)  # the fingerprints of those that have been read


class Gradebook:
    """Read and checked before any grading, so that a mistake in it costs no time."""

    def __init__(self, path: Path, column: str | None, title: str) -> None:
        self._table = read_table(path)
        self.lms, self.export = _recognise(self._table)
        _check_lines(path, self.export)
        self._column = _choose_column(path, self.export, column, title)
        self._maximum = _maximum(path, self.export, self._column)
        self._cells = {line.key: line.row[self._column.index] for line in self.export.lines}

    @property
    def heading(self) -> str:
        return self.export.header[self._column.index]

    @property
    def filled(self) -> Filled:
        return Filled(self.export, self._column, self._cells)

    def find(self, person: Person, declared_id: str) -> list[Line]:
        """The rows that could be this student's."""
        if person.lms == self.lms.name:
            found = self.lms.find(person, self.export)
            if len(found) == 1 or self.lms.ids_in_export:
                return found
            return [line for line in self.export.known_as(declared_id) if line in found or not found] or found
        if any(person.lms == system.name for system in SYSTEMS):
            return []
        found = self.export.known_as(person.student)
        if not found and person.lms == UNKNOWN_LMS:
            name, _, lms_id = person.student.rpartition("_")
            found = self.lms.find(replace(person, lms_id=lms_id, lms_name=name), self.export)
        return found or self.export.known_as(declared_id)

    def lateness(self, person: Person, declared_id: str) -> list[Note]:
        found = self.find(person, declared_id)
        return [note("late_by", delay=line.late_by) for line in found if line.late_by and len(found) == 1]

    def fill(
        self, grades: Sequence[Grade], points: float, history: History, shares_before: Mapping[str, float]
    ) -> list[Note]:
        """Enter the totals, and bring `history` up to date. Returns what to know before importing.

        `shares_before` is the part of the points that each student had after the last run.
        """
        notes = [] if self._maximum == points else [note("scaled", maximum=self._maximum, points=points)]
        owners = self._match(grades, notes)
        for key, grade in owners.items():
            if (share := shares_before.get(grade.person.student)) is not None:
                history.ours.setdefault(key, [rounded(share * self._maximum)])
        self._learn(history)
        self._cells |= {key: cell for key, cell in history.theirs.items() if key in self._cells}
        for key, grade in owners.items():
            if grade.total is not None:
                notes += self._enter(key, grade, rounded(grade.total / points * self._maximum), history)
        return notes

    def to_bytes(self) -> bytes:
        export, ours = self.export, self._column.index
        indices = [*export.before, ours, *export.after]
        if ours in export.after:  # every column is kept, and so is their order
            indices = sorted(set(indices))

        def cells(row: Row, grade: str) -> list[str]:
            return [grade if n == ours else as_text(row[n]) if n in export.names else row[n] for n in indices]

        rows = [cells(row, row[ours]) for row in (export.header, *export.preamble)]
        rows += [cells(line.row, self._cells[line.key]) for line in export.lines]
        return table_bytes(rows, self._delimiter)

    @property
    def _delimiter(self) -> str:
        return ";" if self._table.delimiter == ";" and self.export.takes_semicolons else ","

    def _match(self, grades: Sequence[Grade], notes: list[Note]) -> dict[str, Grade]:
        """Each row that is exactly one student's."""
        claims: dict[str, list[Grade]] = defaultdict(list)
        for grade in grades:
            if len(found := self.find(grade.person, grade.declared_id)) == 1:
                claims[found[0].key].append(grade)
            else:
                notes.append(
                    note(
                        "several_rows" if found else "no_row", student=grade.person.student, count=len(found)
                    )
                )
        if self._table.guessed_encoding and sum(map(len, claims.values())) < len(grades):
            notes.append(
                note("guessed_encoding", path=self._table.path, encoding=self._table.guessed_encoding)
            )
        for rivals in claims.values():
            if len(rivals) > 1:
                notes.append(note("shared_row", students=some(each.person.student for each in rivals)))
        if absent := [line.name for line in self.export.lines if line.key not in claims]:
            notes.append(note("no_submission", students=some(absent)))
        return {key: rivals[0] for key, rivals in claims.items() if len(rivals) == 1}

    def _learn(self, history: History) -> None:
        """Note whose each cell is. An export that was read before is out of date, and says nothing."""
        seen = fingerprint(self._table.path.read_bytes())
        if seen in history.exports:
            return
        history.exports.append(seen)
        for key, cell in self._cells.items():
            ours, value = history.ours.get(key, []), number(cell)
            history.theirs.pop(key, None)
            if value is not None and rounded(value) in ours:
                del ours[: ours.index(rounded(value))]
            # A zero where we never wrote is what an LMS gives for work that had not come in.
            elif not (self._is_empty(cell) or (value == 0 and not ours)):
                history.theirs[key] = cell

    def _is_empty(self, cell: str) -> bool:
        return not cell or bool(re.fullmatch(self.export.ungraded, cell))

    def _enter(self, key: str, grade: Grade, new: float, history: History) -> Iterator[Note]:
        old, student = self._cells[key], grade.person.student
        if key in history.theirs and not history.ours.get(key) and number(old) == new:
            del history.theirs[key]  # ours after all, from another folder
        if key in history.theirs:
            if number(old) != new:
                yield note("changed_in_lms", student=student, theirs=old, ours=new)
            return
        if not self._is_empty(old) and number(old) != new:
            yield note("cell_replaced", student=student, old=old, new=new)
        history.ours[key] = [*(each for each in history.ours.get(key, []) if each != new), new]
        maximum = self._column.maximum
        comma = "," in maximum or ("." not in maximum and self._delimiter == ";")
        self._cells[key] = str(new).replace(".", "," if comma else ".")


def _recognise(table: Table) -> tuple[Lms, Export]:
    for system in reversed(SYSTEMS):
        if export := system.read_export(table):
            return system, export
    raise CourseError(
        f"{table.path} is not a Canvas gradebook, a Moodle grading worksheet, or an export of "
        "Blackboard's or Brightspace's grades. Use the file as it was downloaded."
    )


def _check_lines(path: Path, export: Export) -> None:
    if not export.lines:
        raise CourseError(f"{path} lists no student.")
    for line in export.lines:
        if export.by_key[line.key] is not line:
            raise CourseError(f"{path}:{line.row.line}: there are two rows with the id {line.key}.")
        if "".join(line.row.cells[len(export.header.cells) :]).strip():
            raise CourseError(f"{path}:{line.row.line}: the row has more cells than the header.")


def _choose_column(path: Path, export: Export, asked: str | None, title: str) -> Column:
    """Unasked, a column is filled only if its name says so, or if no grade in it could be lost."""
    wanted, columns = fold(asked or export.usual_column or title), export.columns
    found = [each for each in columns if fold(export.header[each.index]) == wanted]
    found = found or [each for each in columns if fold(each.title) == wanted]
    if not (found or asked) and len(columns) == 1:
        cells = (line.row[columns[0].index] for line in export.lines)
        found = columns if all(re.fullmatch(export.ungraded, cell) for cell in cells if cell) else []
    if len(found) == 1:
        return found[0]
    if not columns:
        raise CourseError(f"{path} has no column for points. Make one in the LMS, then export again.")
    names = "".join(f"\n  {export.header[each.index]}" for each in columns)
    raise CourseError(f"Say which column of {path} to fill, with --column and one of:{names}")


def _maximum(path: Path, export: Export, column: Column) -> float:
    heading = export.header[column.index]
    if not column.maximum:
        raise CourseError(
            f"{path}: the maximum of the column '{heading}' is unknown, so totals cannot be scaled to it. "
            "Export the gradebook again and change nothing in it. Canvas's has a row of Points Possible."
        )
    if not (maximum := number(column.maximum)):
        raise CourseError(
            f"{path}: the maximum of the column '{heading}' must be a plain number above 0, "
            f"not '{column.maximum}'."
        )
    return rounded(maximum)
