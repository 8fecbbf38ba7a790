"""What each student is told, and the folder of those texts, in which the instructor's own edits last."""

import itertools
from collections.abc import Collection, Mapping
from pathlib import Path

from toolcourse.bundles.submission import file_name
from toolcourse.classroom.grades import Grade
from toolcourse.classroom.marks import Mark
from toolcourse.classroom.notes import Note, note
from toolcourse.classroom.pool import for_student
from toolcourse.course.assignment import Assignment
from toolcourse.course.catalog import Exercise
from toolcourse.course.text import decode
from toolcourse.files import STATE, fingerprint, replace_with_backup, write_atomically
from toolcourse.grading import feedback

FEEDBACK = "feedback"
HEADING = "Feedback for "


def notes_for_student(grade: Grade) -> list[str]:
    return [each.text for each in grade.notes if not each.wording.private]


def feedback_text(grade: Grade, marks: Mapping[Exercise, Mark], assignment: Assignment) -> str:
    total = "not final" if grade.total is None else f"{grade.total}/{assignment.points}"
    head = [f"{HEADING}{grade.person.student}", f"{assignment.title}: {total}"]
    head += [f"Note: {text}" for text in notes_for_student(grade)]
    parts = [mark_text(exercise, mark, grade, assignment) for exercise, mark in marks.items()]
    return "\n\n".join(["\n".join(head), *parts]) + "\n"


def mark_text(exercise: Exercise, mark: Mark, grade: Grade, assignment: Assignment) -> str:
    """The first line has the points that count, with any weight or override."""
    score = grade.scores[exercise.id]
    title = exercise.id if score is None else f"{exercise.id}  {score}/{assignment.maximum(exercise)}"
    if mark.state == "graded":
        _, *steps = feedback.rows(for_student(mark.result, assignment), every_failure=True)
        return f"{title}\n{feedback.joined(steps)}"
    if exercise.id in grade.overridden:
        return title
    if mark.state == "ungraded":
        return f"{title}  {next(step.failure.advice for step in mark.result.steps if step.failure)}"
    return f"{title}  {'not submitted' if mark.state == 'missing' else 'not started'}"


class FeedbackFolder:
    """Texts are drafted aside, and moved in by `place`."""

    def __init__(self, out: Path, drafts: Path) -> None:
        self.names: dict[str, str] = {}  # of each student's file
        self._out, self._drafts = out, drafts
        self._folder, self._record = out / FEEDBACK, out / STATE / "feedback.txt"
        self._taken: set[str] = set()

    def add(self, student: str, text: str) -> str:
        """Returns the file's path in the graded folder."""
        name = self.names[student] = self._unused_name(student)
        (self._drafts / name).write_text(text, encoding="utf-8")
        return f"{FEEDBACK}/{name}"

    def place(self, standing: Collection[str] = ()) -> list[Note]:
        """An edited file stays while its results stand. `standing` names students whose results do."""
        self._folder.mkdir(exist_ok=True)
        written = set(self._record.read_text(encoding="ascii").split()) if self._record.exists() else set()
        new = {name: fingerprint((self._drafts / name).read_bytes()) for name in self.names.values()}
        unchanged = {name for name in new if new[name] in written} | {self.names[each] for each in standing}
        ours, kept, notes = written | set(new.values()), set(), []
        for old in sorted(self._folder.glob("*.txt")):
            data = old.read_bytes()
            edited = fingerprint(data) not in ours
            if (edited and old.name in unchanged) or (old.name not in new and not _is_feedback(data)):
                kept.add(old.name)
                continue
            if edited:
                backup = replace_with_backup(self._out, old, b"")
                notes.append(note("feedback_replaced", path=f"{FEEDBACK}/{old.name}", backup=backup))
            old.unlink()  # or it could be sent to a student as this run's
        for name in new.keys() - kept:
            (self._drafts / name).replace(self._folder / name)
        write_atomically(self._record, "\n".join(sorted(new.values())).encode())
        return notes

    def text_of(self, student: str) -> str:
        """As it lies in the folder, with any edits."""
        return decode((self._folder / self.names[student]).read_bytes()).text

    def _unused_name(self, student: str) -> str:
        """Unused even where the file system ignores case."""
        stem = file_name(student)
        names = itertools.chain([f"{stem}.txt"], (f"{stem} ({n}).txt" for n in itertools.count(2)))
        name = next(name for name in names if name.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name


def _is_feedback(data: bytes) -> bool:
    return data.startswith(HEADING.encode())
