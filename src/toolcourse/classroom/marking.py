"""Turn each student's work into marks. What cannot be decided gets no score, and a note that says why."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Literal

from toolcourse.classroom import review
from toolcourse.classroom.intake.recognise import Recogniser
from toolcourse.classroom.intake.roster import Entry
from toolcourse.classroom.intake.work import Version, Work, some, take_in
from toolcourse.classroom.pool import PRIVATE_CHECK, Pool
from toolcourse.course.catalog import Exercise
from toolcourse.course.untouched import is_stub
from toolcourse.errors import CourseError
from toolcourse.grading.results import ExerciseResult, Failure

MOST_VERSIONS = 5
QUEUED = 100  # answers for each worker: enough to keep all busy past a slow one, whatever the class's size
# Failures that say nothing of what the student understood, so the instructor is told.
NOT_RUN = {"unreadable", "uninstalled", "blocked"}
STOPPED = {"limit", "exit", "input"}

State = Literal["graded", "untouched", "missing", "ungraded"]
Runs = dict[Exercise, list[Future[ExerciseResult]]]


@dataclass(frozen=True)
class Mark:
    state: State
    result: ExerciseResult
    file: str = ""

    @property
    def score(self) -> int | None:
        return None if self.state == "ungraded" else self.result.score


@dataclass(frozen=True)
class Marked:
    entry: Entry
    declared_id: str
    marks: list[Mark]
    notes: list[str]  # for the student too
    review: list[str]  # for the instructor alone
    handed_in: set[Exercise]  # assigned or not
    attention: bool  # the score may say less than the student knew

    @property
    def total(self) -> int | None:
        """None while any exercise awaits a person."""
        scores = [mark.score for mark in self.marks if mark.score is not None]
        return sum(scores) if len(scores) == len(self.marks) else None


def mark_all(
    entries: Iterable[Entry], recogniser: Recogniser, pool: Pool, *, best_attempt: bool = False
) -> Iterator[Marked]:
    """Each student in turn. Only the few whose answers are queued are ever in memory."""
    waiting: deque[tuple[Entry, Work, Runs]] = deque()
    ahead = max(2, QUEUED * pool.conditions.workers // len(pool.assignment.exercises))
    for entry in entries:
        work = take_in(entry, recogniser)
        runs = {exercise: _start(exercise, work, pool) for exercise in pool.assignment.exercises}
        waiting.append((entry, work, runs))
        if len(waiting) > ahead:
            yield _mark(*waiting.popleft(), best_attempt)
    while waiting:
        yield _mark(*waiting.popleft(), best_attempt)


def _start(exercise: Exercise, work: Work, pool: Pool) -> list[Future[ExerciseResult]]:
    versions = work.versions.get(exercise, [])
    return [pool.submit(exercise, each.source) for each in versions if len(versions) <= MOST_VERSIONS]


def _mark(entry: Entry, work: Work, runs: Runs, best_attempt: bool) -> Marked:
    notes = [*work.unreadable[:10], *work.notes[:20]]
    marks, signs = [], []
    for exercise, futures in runs.items():
        versions = work.versions.get(exercise, [])
        unread = work.unreadable or work.documents or exercise in work.doubts
        if unread and all(is_stub(exercise, each.source) for each in versions):
            versions = []  # the real answer may be in what could not be read
        mark, remark = (
            _settle(exercise, versions, futures, best_attempt) if versions else _absent(exercise, work)
        )
        marks.append(mark)
        notes += [f"{exercise.id}: {text}" for text in (remark, _why_not_run(mark)) if text]
        signs += [sign for each in versions[:MOST_VERSIONS] for sign in review.signs(exercise, each.source)]
    if missing := [mark.result.id for mark in marks if mark.state == "missing"]:
        notes.append(f"not submitted: {some(missing)}")
    if all(mark.state == "untouched" for mark in marks):
        notes.append("every answer is still the stub")
    stray = bool(work.unmatched) and any(mark.state in ("missing", "untouched") for mark in marks)
    if stray:
        notes.append(f"matched no exercise: {some(work.unmatched)}")
    unseen = bool(work.documents) and any(m.state == "graded" and not m.result.passed for m in marks)
    if unseen:
        notes.append(f"not read: {some(work.documents)}")
    if entry.late:
        notes.append("Canvas marks this as late; no points were taken off")
    if not entry.lms and work.declared_id.casefold() not in entry.student.casefold():
        signs.append(f"submitted under the ID {work.declared_id}")
    attention = stray or unseen or bool(work.unreadable) or any(map(_why_not_run, marks))
    handed_in = {*work.versions, *(each for each in work.doubts if each in runs)}
    return Marked(entry, work.declared_id, marks, notes, list(dict.fromkeys(signs)), handed_in, attention)


def _settle(
    exercise: Exercise, versions: list[Version], futures: list[Future[ExerciseResult]], best_attempt: bool
) -> tuple[Mark, str]:
    if not futures:
        return _ungraded(exercise, f"there are {len(versions)} versions ({some(v.path for v in versions)})")
    try:
        tried = [(future.result(), version) for future, version in zip(futures, versions, strict=True)]
    except (CourseError, OSError) as error:
        return _ungraded(exercise, " ".join(str(error).split())[:300])
    result, version = max(tried, key=lambda pair: pair[0].score)
    mark = Mark("untouched" if is_stub(exercise, version.source) else "graded", result, version.path)
    if len(tried) == 1:
        return mark, "" if version.sure else f"graded {version.path}, which defines its names"
    scores = ", ".join(f"{each.path} scores {outcome.score}" for outcome, each in tried)
    if best_attempt or len({outcome.score for outcome, _ in tried}) == 1:
        return mark, f"of several versions, counted {version.path} ({scores})"
    return _ungraded(exercise, f"there are several versions ({scores})")


def _absent(exercise: Exercise, work: Work) -> tuple[Mark, str]:
    if exercise in work.doubts:
        return _ungraded(exercise, work.doubts[exercise][0].cause)
    if work.documents:
        return _ungraded(exercise, f"the answer may be in {some(work.documents)}, which cannot be run")
    if work.unreadable:
        return _ungraded(exercise, "no answer was found in what could be read")[0], ""
    failure = Failure(advice=f"No answer was found. It belongs in {exercise.stub}.", kind="missing")
    return Mark("missing", ExerciseResult.not_run(exercise, failure)), ""


def _ungraded(exercise: Exercise, cause: str) -> tuple[Mark, str]:
    failure = Failure(advice=f"Not graded: {cause}.", kind="missing")
    return Mark("ungraded", ExerciseResult.not_run(exercise, failure)), f"not graded: {cause}"


def _why_not_run(mark: Mark) -> str:
    for check in mark.result.checks:
        failure = check.failure
        if failure and check.name != PRIVATE_CHECK and failure.kind in NOT_RUN | STOPPED:
            said = failure.got if failure.kind in NOT_RUN and failure.got else failure.advice
            return " ".join(said.split())[:200]
    return ""
