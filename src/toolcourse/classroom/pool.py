"""Grade many answers at once: a thread and a runner for each worker, started only when there is work."""

import contextlib
import math
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from toolcourse.classroom.cache import Cache
from toolcourse.course.assignment import Assignment
from toolcourse.course.catalog import Exercise
from toolcourse.errors import CourseError
from toolcourse.grading import feedback
from toolcourse.grading.results import CheckResult, ExerciseResult, Failure
from toolcourse.grading.runner import Runner

PRIVATE_CHECK = "private check"


@dataclass(frozen=True)
class Conditions:
    workers: int = 1
    confine: bool | None = None
    user: str | None = None
    seconds: float = math.inf  # after which no further answer is started


class Pool:
    def __init__(self, assignment: Assignment, conditions: Conditions, cache: Path | None = None) -> None:
        self.assignment, self.conditions = assignment, conditions
        self.reused = 0
        self._deadline = time.monotonic() + conditions.seconds
        self._cache = Cache(cache or ":memory:", assignment, confined=conditions.confine)
        self._threads = ThreadPoolExecutor(conditions.workers, initializer=_pinning(conditions.workers))
        self._local = threading.local()
        self._runners = contextlib.ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.closing(self._cache), self._runners:
            self._threads.shutdown(cancel_futures=True)  # answers under way finish, and are kept

    def submit(self, exercise: Exercise, source: bytes) -> Future[ExerciseResult]:
        """The future raises `CourseError` if the grader, not the answer, was at fault."""
        if not (known := self._cache.get(exercise, source)):
            return self._threads.submit(self._grade_and_keep, exercise, source)
        self.reused += 1
        future: Future[ExerciseResult] = Future()
        future.set_result(known)
        return future

    def prove(self) -> Iterator[str]:
        """Run each reference answer first: a check that cannot pass here would fail a whole class."""
        for warning in self._threads.map(self._prove, self.assignment.exercises):
            if warning:
                yield warning

    def _prove(self, exercise: Exercise) -> str | None:
        solved = (exercise.root / exercise.solution).is_file()
        source = (exercise.answer_source if solved else exercise.stub_source).encode()
        if not (result := self._cache.get(exercise, source)):
            result = self._grade(exercise, source, always_private=True)
            if solved and not all(check.passed or check.name == PRIVATE_CHECK for check in result.checks):
                raise CourseError(
                    f"The solution to {exercise.id} fails its own checks here, so nothing was graded. "
                    f"Try `course doctor`, or leave it out with --only.\n{feedback.as_text(result)}"
                )
            self._cache.put(exercise, source, result)
        if solved and not result.passed:
            return f"The solution to {exercise.id} fails your private checks. Do they ask more than the task?"
        return None

    def _grade_and_keep(self, exercise: Exercise, source: bytes) -> ExerciseResult:
        if time.monotonic() > self._deadline:
            raise CourseError("the time for this submission ran out first")
        result = self._grade(exercise, source)
        self._cache.put(exercise, source, result)
        return result

    def _grade(self, exercise: Exercise, source: bytes, *, always_private: bool = False) -> ExerciseResult:
        """Private checks run in a second process, so that what a student is shown never saw their inputs."""
        if not hasattr(self._local, "runner"):
            runner = Runner(confine=self.conditions.confine, user=self.conditions.user)
            self._local.runner = self._runners.enter_context(runner)
        public: ExerciseResult = self._local.runner.grade(exercise, source)
        private = self.assignment.private_checks(exercise)
        if not private or not (public.score or always_private):
            return public
        full: ExerciseResult = self._local.runner.grade(exercise, source, private)
        if always_private and len(full.checks) == len(public.checks):
            raise CourseError(
                f"{private[0]} has no checks. Each is a function named test_..., with @step(N)."
            )
        if stray := [check for check in full.checks if not 1 <= check.step <= exercise.points]:
            raise CourseError(
                f"{private[0]}: {stray[0].name} is for a step that {exercise.id} does not have."
            )
        pairs = zip(public.steps, full.steps, strict=True)
        added = [
            CheckResult(PRIVATE_CHECK, b.number, b.failure) for a, b in pairs if b.failure and not a.failure
        ]
        return replace(public, checks=(*public.checks, *added))


def cores() -> list[int]:
    """The cores that this process may use."""
    return sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else list(range(os.cpu_count() or 1))


def _pinning(workers: int) -> Callable[[], None]:
    """With a worker for every core, keep each thread and its processes on one: they fork faster."""
    free = cores()

    def pin() -> None:
        if sys.platform == "linux":
            os.sched_setaffinity(0, {free.pop()})

    return pin if workers == len(free) else lambda: None


def for_student(result: ExerciseResult, assignment: Assignment) -> ExerciseResult:
    """The same score, without what would give a private check away."""
    if assignment.show_private:
        return result
    hidden = Failure(advice="This step passes the checks that you have, but not your instructor's.")
    checks = (replace(each, failure=hidden) if each.name == PRIVATE_CHECK else each for each in result.checks)
    return replace(result, checks=tuple(checks))
