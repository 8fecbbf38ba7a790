"""Fill an empty store from results.json, which is all that the first release kept of a run."""

import json
from pathlib import Path
from typing import Any

from toolcourse.classroom.grade_table import Written
from toolcourse.classroom.marks import Mark, Marked
from toolcourse.classroom.notes import note
from toolcourse.classroom.overrides import TOTAL
from toolcourse.classroom.people import UNKNOWN_LMS, Person
from toolcourse.classroom.results_file import FORMAT
from toolcourse.classroom.store import LastRun, Store
from toolcourse.course.assignment import Assignment
from toolcourse.errors import CourseError
from toolcourse.grading.results import CheckResult, ExerciseResult, Failure


def restore(path: Path, store: Store, assignment: Assignment) -> LastRun:
    run = LastRun()
    try:
        results = json.loads(path.read_bytes())
        if results["format"] > FORMAT:
            raise CourseError(f"{path} was written by a newer release of the course. Upgrade it first.")
        for record in results["students"]:
            marked = _marked(record, assignment)
            store.put_work(marked.person, [])
            store.put_marks(marked)
            run.rows[record["student"]] = _written(record)
            run.maxima = {each["id"]: each["max_score"] for each in record["exercises"]}
        run.maxima[TOTAL] = results["max_score"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise CourseError(f"{path} is not an earlier run's. Move it, or give --out another folder.") from None
    run.restored = list(run.rows)
    return run


def _marked(record: dict[str, Any], assignment: Assignment) -> Marked:
    notes = [note("earlier_note", note=text) for text in record["notes"]]
    notes += [note("earlier_review", note=text) for text in record["review"]]
    marks = [_mark(each, assignment) for each in record["exercises"]]
    handed_in = [mark.result.id for mark in marks if mark.state != "missing"]
    return Marked(Person(record["student"], UNKNOWN_LMS), marks, notes, record["declared_id"], [], handed_in)


def _mark(record: dict[str, Any], assignment: Assignment) -> Mark:
    checks = [
        CheckResult(each["name"], each["step"], None if each["passed"] else Failure(advice=each["message"]))
        for each in record["checks"]
    ]
    exercise = next((each for each in assignment.known if each.id == record["id"]), None)
    result = ExerciseResult.of(exercise, checks) if exercise else ExerciseResult(record["id"], (), ())
    cause = note("earlier_blank", exercise=record["id"]) if record["state"] == "ungraded" else None
    return Mark(record["state"], result, record["file"], cause=cause)


def _written(record: dict[str, Any]) -> Written:
    scores = {each["id"]: each["score"] for each in record["exercises"]} | {TOTAL: record["score"]}
    return Written(scores, " ".join([*record["notes"], *(f"review: {text}" for text in record["review"])]))
