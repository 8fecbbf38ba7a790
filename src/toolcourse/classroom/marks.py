"""What the checks made of a student's work, before any weight or override. A graded folder keeps it."""

from dataclasses import dataclass, field
from typing import Literal, Self

from toolcourse.classroom.notes import Note
from toolcourse.classroom.people import Person, Receipt
from toolcourse.classroom.pool import PRIVATE_CHECK
from toolcourse.course.catalog import Exercise
from toolcourse.grading.results import CheckResult, ExerciseResult, Failure

State = Literal["graded", "untouched", "missing", "ungraded"]


@dataclass(frozen=True)
class Mark:
    state: State
    result: ExerciseResult
    file: str = ""
    source: str = ""
    cause: Note | None = None  # why it is ungraded
    notes: list[Note] = field(default_factory=list)

    @classmethod
    def blank(cls, exercise: Exercise, cause: Note, *notes: Note) -> Self:
        advice = "Your instructor has to look at this first." if cause.wording.private else cause.text
        result = ExerciseResult.not_run(exercise, Failure(advice=advice, kind="missing"))
        return cls("ungraded", result, cause=cause, notes=list(notes))


@dataclass(frozen=True)
class Marked:
    person: Person
    marks: list[Mark]
    notes: list[Note] = field(default_factory=list)
    declared_id: str = ""  # given to `course submit`
    receipts: list[Receipt] = field(default_factory=list)
    handed_in: list[str] = field(default_factory=list)  # the ids of exercises, assigned or not


def is_private(check: CheckResult) -> bool:
    return check.name == PRIVATE_CHECK
