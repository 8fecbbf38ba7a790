"""The notes that explain a student's marks: what was left unread, what did not run, what deserves a look."""

import unicodedata
from collections.abc import Iterator, Mapping

from toolcourse.bundles.submission import file_name
from toolcourse.classroom import review
from toolcourse.classroom.intake.work import Work
from toolcourse.classroom.marks import Mark, is_private
from toolcourse.classroom.notes import Note, note, some
from toolcourse.classroom.people import Person
from toolcourse.course.catalog import Exercise

MOST_OF_A_KIND = 10
# Failures that say nothing of what the student understood.
NOT_RUN = {"unreadable", "uninstalled", "blocked"}
STOPPED = {"limit", "exit", "input"}

Marks = Mapping[Exercise, Mark]


def about(person: Person, work: Work, marks: Marks) -> Iterator[Note]:
    yield from work.unreadable[:MOST_OF_A_KIND]
    yield from work.notes[:MOST_OF_A_KIND]
    for exercise, mark in marks.items():
        yield from _passed_over(exercise, mark, work)
        yield from _did_not_run(mark)
    yield from _not_attempted(marks)
    yield from _left_unread(work, marks)
    yield from _signs(person, work, marks)


def _passed_over(exercise: Exercise, mark: Mark, work: Work) -> Iterator[Note]:
    if mark.file and (others := work.passed_over.get(exercise.id)):
        yield note("chosen_version", exercise=exercise.id, path=mark.file, others=some(others))


def _did_not_run(mark: Mark) -> Iterator[Note]:
    """The note goes to the student, so a private check has no say in it."""
    for check in mark.result.checks:
        failure = check.failure
        if failure and not is_private(check) and failure.kind in NOT_RUN | STOPPED:
            said = failure.got if failure.kind in NOT_RUN and failure.got else failure.advice
            yield note("did_not_run", exercise=mark.result.id, cause=" ".join(said.split())[:200])
            return


def _not_attempted(marks: Marks) -> Iterator[Note]:
    states = {mark.state for mark in marks.values()}
    if "missing" in states:
        yield note(
            "not_submitted", exercises=some(e.id for e, mark in marks.items() if mark.state == "missing")
        )
    if states - {"missing"} == {"untouched"}:
        yield note("all_stubs")


def _left_unread(work: Work, marks: Marks) -> Iterator[Note]:
    """Other files matter only where points were lost."""
    if work.unmatched and any(mark.state in ("missing", "untouched") for mark in marks.values()):
        yield note("unmatched", paths=some(work.unmatched))
    if work.documents and work.has_answers:
        code = "beside_answers" if all(mark.result.passed for mark in marks.values()) else "not_read"
        yield note(code, paths=some(work.documents))


def _signs(person: Person, work: Work, marks: Marks) -> Iterator[Note]:
    for exercise, mark in marks.items():
        if mark.source:
            yield from review.signs(exercise, mark.source)
    if not person.lms and _letters(work.declared_id) not in _letters(person.student):
        yield note("other_id", declared=work.declared_id)


def _letters(name: str) -> str:
    """What is left of an ID in a file's name, once we, a browser and a file system have each had a say."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", file_name(name)).casefold()))
