"""What a graded folder remembers between runs: each student's work and marks, and what was last written."""

import contextlib
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from toolcourse.classroom.grade_table import Written
from toolcourse.classroom.gradebook import History
from toolcourse.classroom.intake.readings import Delivery
from toolcourse.classroom.marks import Marked
from toolcourse.classroom.people import Person
from toolcourse.errors import CourseError

STORE = "class.sqlite"
FORMAT = 1


@dataclass
class LastRun:
    rows: dict[str, Written] = field(default_factory=dict)  # of grades.csv, by student
    maxima: dict[str, float] = field(default_factory=dict)  # of its columns
    unedited: list[str] = field(default_factory=list)  # fingerprints of a grades.csv with no edit to carry
    under_overrides: dict[str, dict[str, float | None]] = field(default_factory=dict)  # by student and column
    restored: list[str] = field(default_factory=list)  # the students who were known only from results.json
    gradebooks: dict[str, History] = field(default_factory=dict)  # by the header of the column


PERSON, MARKED, LAST_RUN = TypeAdapter(Person), TypeAdapter(Marked), TypeAdapter(LastRun)
DELIVERIES = TypeAdapter(list[Delivery])


class Store:
    """A run changes all of it or none, and has it to itself."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._guarded():
            self._database = sqlite3.connect(path, timeout=0, isolation_level=None)

    def __enter__(self) -> Self:
        try:
            self._prepare()
        except CourseError:
            self._database.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def people(self) -> list[Person]:
        people = (PERSON.validate_json(row[0]) for row in self._run("SELECT person FROM students"))
        return sorted(people, key=lambda person: (person.student.casefold(), person.student))

    def without_work(self) -> list[str]:
        """The students whose marks are kept, but not their answers."""
        query = "SELECT student FROM students WHERE deliveries = ?"
        return [row[0] for row in self._run(query, DELIVERIES.dump_json([]))]

    def deliveries(self, student: str) -> list[Delivery]:
        found = self._run("SELECT deliveries FROM students WHERE student = ?", student)
        return DELIVERIES.validate_json(found[0][0]) if found else []

    def marked(self, student: str) -> Marked:
        return MARKED.validate_json(self._run("SELECT marked FROM marks WHERE student = ?", student)[0][0])

    def everyone(self) -> Iterator[Marked]:
        return (self.marked(person.student) for person in self.people())

    def put_work(self, person: Person, deliveries: list[Delivery]) -> None:
        row = person.student, PERSON.dump_json(person), DELIVERIES.dump_json(deliveries)
        self._run("INSERT OR REPLACE INTO students VALUES (?, ?, ?)", *row)

    def put_marks(self, marked: Marked) -> None:
        self._run(
            "INSERT OR REPLACE INTO marks VALUES (?, ?)", marked.person.student, MARKED.dump_json(marked)
        )

    def forget(self, student: str) -> None:
        self._run("DELETE FROM students WHERE student = ?", student)
        self._run("DELETE FROM marks WHERE student = ?", student)

    def last_run(self) -> LastRun | None:
        found = self._run("SELECT run FROM last_run")
        return LAST_RUN.validate_json(found[0][0]) if found else None

    def commit(self, run: LastRun) -> None:
        self._run("DELETE FROM last_run")
        self._run("INSERT INTO last_run VALUES (?)", LAST_RUN.dump_json(run))
        self._run("COMMIT")
        self._run("BEGIN")

    def _prepare(self) -> None:
        self._run("PRAGMA locking_mode = EXCLUSIVE")
        self._run("BEGIN EXCLUSIVE")
        if self._run("PRAGMA user_version")[0][0] > FORMAT:
            raise CourseError(f"{self._path} was written by a newer release of the course. Upgrade it first.")
        self._run(f"PRAGMA user_version = {FORMAT}")
        self._run("CREATE TABLE IF NOT EXISTS students (student TEXT PRIMARY KEY, person, deliveries)")
        self._run("CREATE TABLE IF NOT EXISTS marks (student TEXT PRIMARY KEY, marked)")
        self._run("CREATE TABLE IF NOT EXISTS last_run (run)")

    def _run(self, statement: str, *values: str | bytes) -> list[Any]:
        with self._guarded():
            return self._database.execute(statement, values).fetchall()

    @contextlib.contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise CourseError(f"Another `course grade` is using {self._path}. Wait for it.") from None
            raise CourseError(f"{self._path} could not be read or written: {error}.") from None
