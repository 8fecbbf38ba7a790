"""What `run_autograder` runs on Gradescope: one submission, through the same intake and checks as a batch."""

import json
import sys
from pathlib import Path
from typing import Any

from toolcourse.classroom.feedback_files import mark_text, notes_for_student
from toolcourse.classroom.grades import grade_of
from toolcourse.classroom.intake import archives
from toolcourse.classroom.intake.owners import take_in
from toolcourse.classroom.intake.recognise import Recogniser
from toolcourse.classroom.intake.roster import Entry, Upload
from toolcourse.classroom.intake.work import work_in
from toolcourse.classroom.marking import mark_all
from toolcourse.classroom.people import Person
from toolcourse.classroom.pool import Conditions, Pool
from toolcourse.course.assignment import Assignment, rounded
from toolcourse.files import write_atomically
from toolcourse.grading.process import limits

SPARE_SECONDS = 2 * limits.WALL_SECONDS + 30  # for the last answer's two runs: a timeout would score 0
LESS_CONFINED = {
    "calls only": (
        "Answers ran as an ordinary user, with no network and no other process, but could open any file "
        "that is open to all users. The cause: {why}"
    ),
    "none": "Answers ran as an ordinary user, but unconfined, and could use the network. The cause: {why}",
}


def results(root: Path, conditions: Conditions) -> dict[str, Any]:
    assignment = Assignment.load(root / "source" / "assignment")
    entry = Entry(Person("submission", "Gradescope"), [Upload(archives.on_disk(root / "submission"))])
    work = work_in([take_in(entry, Recogniser(assignment.known))])
    with Pool(assignment, conditions) as pool:
        # Every public check first. Without Landlock, an answer can leave a private check's inputs in /tmp.
        for pool.with_private_checks in (False, True):
            (marked,) = mark_all([(entry.person, work)], pool)
    grade = grade_of(marked, assignment, {})
    review = [note.text for note in grade.notes if note.wording.private] + _on_confinement(pool)
    print(*review, sep="\n")  # Gradescope shows this to instructors alone
    notes = notes_for_student(grade)
    if grade.total is None:
        notes = ["Some of this could not be graded, and counts as 0 until you submit it again.", *notes]
    tests = [
        {
            "name": exercise.id,
            "number": exercise.number,
            "score": grade.scores[exercise.id] or 0,
            "max_score": assignment.maximum(exercise),
            "status": "passed" if mark.result.passed else "failed",
            "output": mark_text(exercise, mark, grade, assignment),
            "output_format": "text",
            "visibility": "visible",
        }
        for exercise, mark in zip(assignment.exercises, marked.marks, strict=True)
    ]
    return {
        "score": rounded(sum(filter(None, grade.scores.values()))),
        "output": "\n".join(notes),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"review": review},
        "tests": tests,
    }


def _on_confinement(pool: Pool) -> list[str]:
    weaker = [runner for runner in pool.runners if runner.confinement != "full"]
    return [LESS_CONFINED[runner.confinement].format(why=runner.why_less_confined) for runner in weaker[:1]]


def main(folder: str, user: str, minutes: str) -> None:
    root = Path(folder).resolve()
    conditions = Conditions(user=user, seconds=60 * int(minutes) - SPARE_SECONDS)
    write_atomically(root / "results" / "results.json", json.dumps(results(root, conditions)).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
