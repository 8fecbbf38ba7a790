"""Turn each student's work into marks. What cannot be decided gets no score, and a note that says why."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass

from toolcourse.classroom import remarks
from toolcourse.classroom.intake.readings import Version
from toolcourse.classroom.intake.work import Work
from toolcourse.classroom.marks import Mark, Marked
from toolcourse.classroom.notes import Note, note, some
from toolcourse.classroom.people import Person
from toolcourse.classroom.pool import Pool
from toolcourse.course.catalog import Exercise
from toolcourse.errors import CourseError
from toolcourse.grading.results import ExerciseResult, Failure

MOST_VERSIONS = 5
QUEUED = 100  # answers for each worker: enough to keep all busy past a slow one, whatever the class's size


@dataclass(frozen=True)
class Run:
    version: Version
    future: Future[ExerciseResult]


Runs = dict[Exercise, list[Run]]


def mark_all(students: Iterable[tuple[Person, Work]], pool: Pool) -> Iterator[Marked]:
    """Each student in turn. Only the few whose answers are queued are ever in memory."""
    waiting: deque[tuple[Person, Work, Runs]] = deque()
    ahead = max(2, QUEUED * pool.conditions.workers // len(pool.assignment.exercises))
    for person, work in students:
        runs = {exercise: _start(exercise, work, pool) for exercise in pool.assignment.exercises}
        waiting.append((person, work, runs))
        if len(waiting) > ahead:
            yield _finish(*waiting.popleft())
    while waiting:
        yield _finish(*waiting.popleft())


def _start(exercise: Exercise, work: Work, pool: Pool) -> list[Run]:
    if _obstacle(exercise, work):
        return []
    versions = work.versions.get(exercise.id, [])
    return [Run(each, pool.submit(exercise, each.source.encode())) for each in versions]


def _finish(person: Person, work: Work, runs: Runs) -> Marked:
    marks = [_mark(exercise, work, started) for exercise, started in runs.items()]
    notes = list(remarks.about(person, work, dict(zip(runs, marks, strict=True))))
    handed_in = sorted({*work.versions, *(each.id for each in runs if each.id in work.doubts)})
    return Marked(person, marks, notes, work.declared_id, work.receipts, handed_in)


def _mark(exercise: Exercise, work: Work, runs: list[Run]) -> Mark:
    if cause := _obstacle(exercise, work):
        return Mark.blank(exercise, cause)
    if not runs:
        failure = Failure(advice=f"No answer was found. It belongs in {exercise.stub}.", kind="missing")
        return Mark("missing", ExerciseResult.not_run(exercise, failure))
    try:
        tried = [(run.future.result(), run.version) for run in runs]
    except (CourseError, OSError) as error:
        return _grader_failed(exercise, error)
    return _unchecked(exercise, tried) or _settle(exercise, tried, work.best_attempt)


def _obstacle(exercise: Exercise, work: Work) -> Note | None:
    """Why a person has to look before this exercise can have a score, if one has to."""
    versions = work.versions.get(exercise.id, [])
    if work.nothing:
        return work.nothing
    if len(versions) > MOST_VERSIONS:
        paths = some(each.path for each in versions)
        return note("too_many_versions", exercise=exercise.id, count=len(versions), paths=paths)
    if any(each.edited for each in versions):
        return None
    if exercise.id in work.doubts:
        return work.doubts[exercise.id]
    if work.unreadable:
        return work.unreadable[0]
    if work.documents and not work.has_answers:
        return note("in_document", exercise=exercise.id, paths=some(work.documents))
    return None


def _grader_failed(exercise: Exercise, error: Exception) -> Mark:
    """The cause may quote a private check, so it is in a note of its own, for the instructor."""
    cause = note("grader_cause", exercise=exercise.id, cause=" ".join(str(error).split())[:300])
    return Mark.blank(exercise, note("grader_failed", exercise=exercise.id), cause)


def _unchecked(exercise: Exercise, tried: list[tuple[ExerciseResult, Version]]) -> Mark | None:
    for result, _ in tried:
        for step in result.steps:
            if step.failure and step.failure.kind == "unchecked":
                cause = note("grader_cause", exercise=exercise.id, cause=step.failure.advice)
                return Mark.blank(exercise, note("unchecked", exercise=exercise.id, step=step.number), cause)
    return None


def _settle(exercise: Exercise, tried: list[tuple[ExerciseResult, Version]], best_attempt: bool) -> Mark:
    """Several versions need a person only if the choice would change the score."""
    result, version = max(tried, key=lambda pair: pair[0].score)
    scores = ", ".join(f"{each.path}: {outcome.score}/{outcome.max_score}" for outcome, each in tried)
    if not best_attempt and len({outcome.score for outcome, _ in tried}) > 1:
        return Mark.blank(exercise, note("versions_differ", exercise=exercise.id, scores=scores))
    notes = []
    if len(tried) > 1:
        notes.append(note("counted_version", exercise=exercise.id, path=version.path, scores=scores))
    elif not version.sure:
        notes.append(note("by_names", exercise=exercise.id, path=version.path))
    if version.guessed_encoding:
        code = "reencoded" if result.passed else "encoding_doubt"
        notes.append(note(code, exercise=exercise.id, path=version.path, encoding=version.guessed_encoding))
    return Mark(
        "graded" if version.edited else "untouched", result, version.path, version.source, notes=notes
    )
