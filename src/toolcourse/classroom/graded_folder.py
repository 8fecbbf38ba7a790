"""The output folder: what earlier runs left in it, and writing it anew without undoing any decision."""

import contextlib
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from toolcourse.classroom import earlier_results, grade_table
from toolcourse.classroom.feedback_files import FeedbackFolder, feedback_text
from toolcourse.classroom.grade_table import GRADES
from toolcourse.classroom.gradebook import GRADEBOOK, Gradebook, History
from toolcourse.classroom.grades import Grade, grade_of, marks_for
from toolcourse.classroom.lms import SYSTEMS
from toolcourse.classroom.lms.interface import Letter
from toolcourse.classroom.notes import Note, note, some
from toolcourse.classroom.overrides import OVERRIDES, TOTAL, Overrides, maxima
from toolcourse.classroom.people import Names, Person
from toolcourse.classroom.report import REPORT, Report
from toolcourse.classroom.results_file import RESULTS, ResultsFile
from toolcourse.classroom.review import shared_ids
from toolcourse.classroom.similarity import Pair
from toolcourse.classroom.store import STORE, LastRun, Store
from toolcourse.course.assignment import Assignment
from toolcourse.errors import CourseError
from toolcourse.files import STATE, fingerprint, naming_full_disk, replace_with_backup, write_atomically

DRAFTS = "draft-run"


@dataclass(frozen=True)
class Published:
    grades: list[Grade]
    notes: list[Note]  # about the class
    parcels: list[Path]


@contextlib.contextmanager
def open_folder(out: Path, assignment: Assignment) -> Iterator["GradedFolder"]:
    (out / STATE).mkdir(parents=True, exist_ok=True)
    with naming_full_disk(out), Store(out / STATE / STORE) as store:
        _clear_drafts(out)  # a killed run's: the store's lock shows that no other is under way
        try:
            yield GradedFolder(out, assignment, store)
        finally:
            _clear_drafts(out)


class GradedFolder:
    """Everything is drafted aside and moved in at the end, so an interruption leaves the last run whole."""

    def __init__(self, out: Path, assignment: Assignment, store: Store) -> None:
        self.store = store
        self._out, self._assignment = out, assignment
        last = store.last_run()
        if last is None and (out / RESULTS).exists():
            last = earlier_results.restore(out / RESULTS, store, assignment)
        self._last = last or LastRun()
        self._refuse_another_homework()

    def decisions(self, people: Sequence[Person]) -> tuple[Overrides, list[Note]]:
        """overrides.csv, with any edits of grades.csv carried into it."""
        overrides = Overrides(self._out / OVERRIDES, self._assignment, Names(people))
        path, present = self._out / GRADES, {person.student for person in people}
        notes = list(self._reweighted(overrides))
        if self._last.rows and path.exists() and fingerprint(path.read_bytes()) not in self._last.unedited:
            notes += grade_table.carry_edits(path, self._last.rows, present, overrides, self._assignment)
        return overrides, notes

    def publish(self, pairs: Sequence[Pair], book: Gradebook | None, notes: Sequence[Note]) -> Published:
        """The decisions are read again here, since the instructor may have gone on editing during the run."""
        overrides, carried = self.decisions(self.store.people())
        drafts = self._out / STATE / DRAFTS
        drafts.mkdir()
        feedback, report = FeedbackFolder(self._out, drafts), Report(self._assignment, pairs)
        with (drafts / RESULTS).open("w", encoding="utf-8") as file:
            results = ResultsFile(file, self._assignment)
            grades = list(
                self._draft_students(overrides, _pair_notes(pairs), book, feedback, results, report)
            )
            notes = [
                *notes,
                *carried,
                *self._outgrown(grades),
                *shared_ids(grades),
                *self._fill(book, grades),
            ]
            if overrides.changed:
                replace_with_backup(self._out, overrides.path, overrides.to_bytes())
            notes += feedback.place(self._standing(grades))
            parcels = self._pack_feedback(grades, feedback, book, notes)
            results.finish(notes)
        write_atomically(self._out / REPORT, report.render(notes))
        self._commit(grades, book)
        (drafts / RESULTS).replace(self._out / RESULTS)
        return Published(grades, notes, parcels)

    def _refuse_another_homework(self) -> None:
        ids = {exercise.id for exercise in self._assignment.exercises}
        if any(row.scores[TOTAL] for row in self._last.rows.values()) and not ids & self._last.maxima.keys():
            raise CourseError(
                f"{self._out} holds the grades of another homework. Give --out a folder for each."
            )

    def _reweighted(self, overrides: Overrides) -> Iterator[Note]:
        now = maxima(self._assignment)
        for each in overrides.all():
            before = self._last.maxima.get(each.column, now[each.column])
            if each.score and before != now[each.column]:
                fields = {"student": each.student, "exercise": each.column, "score": each.score}
                yield note("reweighted", before=before, now=now[each.column], **fields)

    def _outgrown(self, grades: Sequence[Grade]) -> Iterator[Note]:
        """An override stays when new work or new checks change the score under it, but deserves a look."""
        for grade in grades:
            before = self._last.under_overrides.get(grade.person.student, {})
            for column, score in grade.overridden.items():
                if score is not None and score != before.get(column, score):
                    yield note("outgrown", student=grade.person.student, exercise=column, score=score)

    def _draft_students(
        self,
        overrides: Overrides,
        pair_notes: Mapping[str, list[Note]],
        book: Gradebook | None,
        feedback: FeedbackFolder,
        results: ResultsFile,
        report: Report,
    ) -> Iterator[Grade]:
        for marked in self.store.everyone():
            student, marks = marked.person.student, marks_for(marked, self._assignment)
            late = book.lateness(marked.person, marked.declared_id) if book else []
            more = [*late, *pair_notes.get(student, [])]
            grade = grade_of(marked, self._assignment, overrides.of(student), more)
            path = feedback.add(student, feedback_text(grade, marks, self._assignment))
            results.add(grade, marks, path)
            report.add(grade, marks, path)
            yield grade

    def _fill(self, book: Gradebook | None, grades: Sequence[Grade]) -> list[Note]:
        if not book:
            return [note("stale_gradebook")] if (self._out / GRADEBOOK).exists() else []
        totals = {student: row.scores[TOTAL] for student, row in self._last.rows.items()}
        shares = {
            name: total / self._last.maxima[TOTAL] for name, total in totals.items() if total is not None
        }
        history = self._last.gradebooks.setdefault(book.heading, History())
        return book.fill(grades, self._assignment.points, history, shares)

    def _standing(self, grades: Sequence[Grade]) -> list[str]:
        """The first release worded feedback otherwise, so there only the scores show that results stand."""
        before = {student: self._last.rows[student] for student in self._last.restored}
        return [
            student
            for grade in grades
            if (student := grade.person.student) in before
            and before[student].scores == grade_table.written(grade).scores
        ]

    def _pack_feedback(
        self, grades: Sequence[Grade], feedback: FeedbackFolder, book: Gradebook | None, notes: list[Note]
    ) -> list[Path]:
        paths = []
        for system in SYSTEMS:
            theirs = [grade for grade in grades if grade.person.lms == system.name]
            letters = [Letter(e.person, e.receipts, feedback.text_of(e.person.student)) for e in theirs]
            parcel = system.parcel(letters, book.filled if book and book.lms is system else None)
            reached = set(parcel.students) if parcel else set()
            if parcel and reached:
                paths.append(self._out / parcel.name)
                write_atomically(paths[-1], parcel.data)
            if missed := [each.person.student for each in theirs if each.person.student not in reached]:
                notes.append(note("not_returned", lms=system.name, students=some(missed)))
        return paths

    def _commit(self, grades: Sequence[Grade], book: Gradebook | None) -> None:
        """Should the run die half way, the old grades.csv must not seem to be an edit of the new."""
        path = self._out / GRADES
        rows = {grade.person.student: grade_table.written(grade) for grade in grades}
        old, new = path.read_bytes() if path.exists() else b"", grade_table.to_bytes(rows, self._assignment)
        run = LastRun(
            rows=rows,
            maxima=maxima(self._assignment),
            unedited=[fingerprint(new)],
            under_overrides={each.person.student: each.overridden for each in grades if each.overridden},
            restored=self.store.without_work(),
            gradebooks=self._last.gradebooks,
        )
        self.store.commit(replace(run, unedited=[fingerprint(new), fingerprint(old)]))
        replace_with_backup(self._out, path, new)
        self.store.commit(run)
        if book:
            replace_with_backup(self._out, self._out / GRADEBOOK, book.to_bytes())


def _pair_notes(pairs: Sequence[Pair]) -> dict[str, list[Note]]:
    notes: dict[str, list[Note]] = {}
    for pair in pairs:
        for student, other in (pair.students, pair.students[::-1]):
            notes.setdefault(student, []).append(note("alike", exercises=some(pair.exercises), other=other))
    return notes


def _clear_drafts(out: Path) -> None:
    for folder in (out / STATE).glob("draft-*"):
        shutil.rmtree(folder, ignore_errors=True)
    for file in (*out.glob(".*.[0-9]*.tmp"), *(out / STATE).rglob(".*.[0-9]*.tmp")):
        file.unlink()
