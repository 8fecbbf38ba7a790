"""results.json, written a student at a time so that a large class is never in memory."""

import json
from collections.abc import Mapping, Sequence
from typing import IO, Any

from toolcourse.classroom.grades import Grade
from toolcourse.classroom.marks import Mark
from toolcourse.classroom.notes import Note
from toolcourse.course.assignment import Assignment
from toolcourse.course.catalog import Exercise

RESULTS = "results.json"
FORMAT = 1


class ResultsFile:
    def __init__(self, file: IO[str], assignment: Assignment) -> None:
        self._file, self._assignment = file, assignment
        self._separator = "\n"
        head = {"format": FORMAT, "title": assignment.title, "max_score": assignment.points}
        file.write(json.dumps(head).removesuffix("}") + ', "students": [')

    def add(self, grade: Grade, marks: Mapping[Exercise, Mark], feedback: str) -> None:
        times = [receipt.time.isoformat() for receipt in grade.receipts if receipt.time]
        record = {
            "student": grade.person.student,
            "declared_id": grade.declared_id,
            "score": grade.total,
            "max_score": self._assignment.points,
            "notes": [each.text for each in grade.notes if not each.wording.review],
            "review": [each.text for each in grade.notes if each.wording.review],
            "note_details": [each.to_json() for each in grade.notes],
            "late": grade.late,
            "submitted": max(times, default=None),
            "feedback": feedback,
            "exercises": [self._exercise(exercise, mark, grade) for exercise, mark in marks.items()],
        }
        self._file.write(self._separator + json.dumps(record))
        self._separator = ",\n"

    def finish(self, warnings: Sequence[Note]) -> None:
        tail = {
            "warnings": [each.text for each in warnings],
            "warning_details": [e.to_json() for e in warnings],
        }
        self._file.write(f"\n], {json.dumps(tail).removeprefix('{')}\n")

    def _exercise(self, exercise: Exercise, mark: Mark, grade: Grade) -> dict[str, Any]:
        return mark.result.to_json() | {
            "score": grade.scores[exercise.id],
            "max_score": self._assignment.maximum(exercise),
            "overridden": exercise.id in grade.overridden,
            "state": mark.state,
            "file": mark.file,
        }
