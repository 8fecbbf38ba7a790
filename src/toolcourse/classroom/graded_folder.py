"""Write grades.csv, results.json and each student's feedback, a student at a time."""

import csv
import io
import itertools
import json
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

from toolcourse.bundles.submission import file_name
from toolcourse.classroom.intake.roster import Entry
from toolcourse.classroom.marking import Mark, Marked
from toolcourse.classroom.pool import for_student
from toolcourse.course.assignment import Assignment
from toolcourse.files import STATE, fingerprint, replace_with_backup, write_atomically
from toolcourse.grading import feedback

FORMAT = 1
HEADING = "Feedback for "


@dataclass(frozen=True)
class Row:
    """The little that is kept of a student once their results are on disk."""

    entry: Entry
    declared_id: str
    scores: list[int | None]
    total: int | None
    notes: list[str]
    feedback: str
    attention: bool = False


class Outputs:
    """Everything is drafted aside and moved in by `finish`, so an interruption leaves the last run whole."""

    def __init__(self, out: Path, assignment: Assignment) -> None:
        self.rows: list[Row] = []
        self._out, self._assignment = out, assignment
        self._names: set[str] = set()
        self._drafts = Path(tempfile.mkdtemp(prefix="draft-", dir=out / STATE))
        self._results: IO[str] = (self._drafts / "results.json").open("w", encoding="utf-8")
        head = {"format": FORMAT, "title": assignment.title, "max_score": assignment.points}
        self._results.write(json.dumps(head).removesuffix("}") + ', "students": [')

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._results.close()
        shutil.rmtree(self._drafts, ignore_errors=True)

    def add(self, marked: Marked) -> None:
        name = self._unused_name(marked.entry.student)
        (self._drafts / name).write_text(feedback_text(marked, self._assignment), encoding="utf-8")
        record = {
            "student": marked.entry.student,
            "declared_id": marked.declared_id,
            "score": marked.total,
            "max_score": self._assignment.points,
            "notes": marked.notes,
            "review": marked.review,
            "feedback": f"feedback/{name}",
            "exercises": [
                mark.result.to_json() | {"score": mark.score, "state": mark.state, "file": mark.file}
                for mark in marked.marks
            ],
        }
        self._results.write((",\n" if self.rows else "\n") + json.dumps(record))
        notes = [*marked.notes, *(f"review: {sign}" for sign in marked.review)]
        scores = [mark.score for mark in marked.marks]
        self.rows.append(
            Row(marked.entry, marked.declared_id, scores, marked.total, notes, name, marked.attention)
        )

    def place_feedback(self) -> list[str]:
        """Returns a warning for each file that the instructor had edited and that is now out of date."""
        folder, record = self._out / "feedback", self._out / STATE / "feedback.txt"
        folder.mkdir(exist_ok=True)
        written = set(record.read_text(encoding="ascii").split()) if record.exists() else set()
        new = {row.feedback: fingerprint((self._drafts / row.feedback).read_bytes()) for row in self.rows}
        warnings, hashes = [], set(new.values())
        for old in folder.glob("*.txt"):
            data = old.read_bytes()
            if old.name not in new and not data.startswith(HEADING.encode()):
                continue
            if fingerprint(data) not in written | hashes:
                if new.get(old.name) in written:  # the results stand, so the comments do
                    del new[old.name]
                    continue
                kept = replace_with_backup(self._out, old, b"")
                warnings.append(f"feedback/{old.name} is out of date. Your edited copy is now {kept}.")
            old.unlink()  # or it could be sent to a student as this run's
        for name in new:
            (self._drafts / name).replace(folder / name)
        write_atomically(record, "\n".join(sorted(hashes)).encode())
        return warnings

    def finish(self, warnings: list[str]) -> None:
        self._results.write(f'\n], "warnings": {json.dumps(warnings)}}}\n')
        self._results.close()
        (self._drafts / "results.json").replace(self._out / "results.json")
        replace_with_backup(self._out, self._out / "grades.csv", self._grades())

    def _grades(self) -> bytes:
        table = io.StringIO()
        writer = csv.writer(table)
        writer.writerow(["student", *(each.id for each in self._assignment.exercises), "total", "notes"])
        for row in self.rows:
            writer.writerow([_cell(row.entry.student), *row.scores, row.total, _cell(". ".join(row.notes))])
        # Excel garbles anything beyond ASCII unless the file starts with a byte order mark.
        return table.getvalue().encode("utf-8" if table.getvalue().isascii() else "utf-8-sig")

    def _unused_name(self, student: str) -> str:
        """Unused even where the file system ignores case."""
        stem = file_name(student)
        names = itertools.chain([f"{stem}.txt"], (f"{stem} ({n}).txt" for n in itertools.count(2)))
        name = next(name for name in names if name.casefold() not in self._names)
        self._names.add(name.casefold())
        return name


def feedback_text(marked: Marked, assignment: Assignment) -> str:
    total = "not final" if marked.total is None else f"{marked.total}/{assignment.points}"
    head = [f"{HEADING}{marked.entry.student}", f"{assignment.title}: {total}"]
    head += [f"Note: {note}" for note in marked.notes]
    return "\n\n".join(["\n".join(head), *(mark_text(mark, assignment) for mark in marked.marks)]) + "\n"


def mark_text(mark: Mark, assignment: Assignment) -> str:
    result = for_student(mark.result, assignment)
    if mark.state == "graded":
        return feedback.as_text(result, every_failure=True)
    if mark.state == "ungraded":
        return f"{result.id}  {next(step.failure.advice for step in result.steps if step.failure)}"
    why = "not submitted" if mark.state == "missing" else "not started"
    return f"{result.id}  {result.score}/{result.max_score}  {why}"


def _cell(text: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
