"""A student's grade: their marks, weighted, with whatever the instructor decided on top."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from toolcourse.classroom.marks import Mark, Marked
from toolcourse.classroom.notes import Note, note
from toolcourse.classroom.overrides import TOTAL, Override
from toolcourse.classroom.people import Person, Receipt
from toolcourse.course.assignment import Assignment, rounded
from toolcourse.course.catalog import Exercise

TIME = "%Y-%m-%d %H:%M"


@dataclass(frozen=True)
class Grade:
    """Small enough to keep in memory for a whole class."""

    person: Person
    total: float | None  # None while any exercise awaits a person
    scores: dict[str, float | None] = field(default_factory=dict)  # by exercise id
    blanks: list[Note] = field(default_factory=list)  # why there is no total
    remarks: list[Note] = field(default_factory=list)
    declared_id: str = ""
    receipts: list[Receipt] = field(default_factory=list)
    overridden: dict[str, float | None] = field(default_factory=dict)  # the score that each column would have

    @property
    def notes(self) -> list[Note]:
        return [*self.blanks, *(each for each in self.remarks if each not in self.blanks)]

    @property
    def late(self) -> bool:
        return any(each.code in ("late", "late_by", "late_at") for each in self.remarks)


def marks_for(marked: Marked, assignment: Assignment) -> dict[Exercise, Mark]:
    """Marks that were kept from an earlier run may be for other exercises than today's."""
    by_id = {mark.result.id: mark for mark in marked.marks}
    return {
        each: by_id.get(each.id) or Mark.blank(each, note("assigned_since", exercise=each.id))
        for each in assignment.exercises
    }


def grade_of(
    marked: Marked, assignment: Assignment, overrides: Mapping[str, Override], more: Sequence[Note] = ()
) -> Grade:
    """`overrides` are this student's, by column. `more` are notes that only the whole class could show."""
    marks = marks_for(marked, assignment)
    earned = {
        exercise.id: None if mark.state == "ungraded" else assignment.worth(exercise, mark.result.score)
        for exercise, mark in marks.items()
    }
    decided = {column: each.score for column, each in overrides.items() if each.score is not None}
    scores = {column: decided.get(column, score) for column, score in earned.items()}
    summed = total_of(list(scores.values()))
    total = decided.get(TOTAL, summed)
    causes = [
        mark.cause for e, mark in marks.items() if mark.cause and scores[e.id] is None and total is None
    ]
    before = earned | {TOTAL: summed}
    remarks = [
        *_decisions(overrides, before),
        *(each for mark in marks.values() for each in mark.notes),
        *marked.notes,
        *_lateness(marked, assignment),
        *more,
    ]
    blanks = [cause for n, cause in enumerate(causes) if cause not in causes[:n]]
    overridden = {column: before[column] for column in decided}
    return Grade(
        marked.person, total, scores, blanks, remarks, marked.declared_id, marked.receipts, overridden
    )


def total_of(scores: list[float | None]) -> float | None:
    return None if None in scores else rounded(sum(filter(None, scores)))


def _decisions(overrides: Mapping[str, Override], before: Mapping[str, float | None]) -> Iterator[Note]:
    for column, override in overrides.items():
        if override.score is not None:
            code = "settled" if before[column] is None else "overridden"
            yield note(code, exercise=column, score=override.score, before=before[column])
        if override.comment:
            yield note("comment", exercise=column, comment=override.comment)
        if override.note:
            yield note("own_note", note=override.note)


def _lateness(marked: Marked, assignment: Assignment) -> Iterator[Note]:
    last = max((receipt.time for receipt in marked.receipts if receipt.time), default=None)
    if any(receipt.late for receipt in marked.receipts):
        yield note("late", lms=marked.person.lms)
    elif last and assignment.due and last > assignment.due:
        yield note("late_at", time=f"{last:{TIME}}", due=f"{assignment.due:{TIME}}")
