"""Grade many answers at once: a thread and a runner for each worker, started only when there is work."""

import math
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

from toolcourse.classroom.cache import Cache
from toolcourse.course.assignment import Assignment
from toolcourse.course.catalog import Exercise
from toolcourse.errors import CourseError
from toolcourse.grading import proof
from toolcourse.grading.process.faults import GraderFault
from toolcourse.grading.results import CheckResult, ExerciseResult, Failure
from toolcourse.grading.runner import Runner

PRIVATE_CHECK = "private check"
FAILED_IN_PRIVATE = "This step passes the checks that you have, but not your instructor's."
COULD_NOT_RUN = "This step passes the checks that you have. Your instructor's could not be run."


@dataclass(frozen=True)
class Conditions:
    workers: int = 1
    confine: bool | None = None
    user: str | None = None
    seconds: float = math.inf  # after which no further answer is started


class Pool:
    def __init__(self, assignment: Assignment, conditions: Conditions, cache: Path | None = None) -> None:
        self.assignment, self.conditions = assignment, conditions
        self.with_private_checks = True
        self._reused: list[str] = []
        self._deadline = time.monotonic() + conditions.seconds
        self._cache = Cache(cache or ":memory:", assignment, confined=conditions.confine)
        self._threads = ThreadPoolExecutor(conditions.workers, initializer=_pinning(conditions.workers))
        self._local = threading.local()
        self.runners: list[Runner] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._threads.shutdown(cancel_futures=True)  # answers under way finish, and are kept
        finally:
            for runner in self.runners:
                runner.close()
            self._cache.close()

    def submit(self, exercise: Exercise, source: bytes) -> Future[ExerciseResult]:
        """The future raises `CourseError` if the grader, not the answer, was at fault."""
        return self._threads.submit(self._grade, exercise, source)

    def prove(self) -> None:
        """Run each reference answer first. Raises `CourseError` if the assignment is not fit to grade."""
        proving = partial(proof.prove, assignment=self.assignment, run_checks=self._run_checks)
        list(self._threads.map(proving, self.assignment.exercises))
        self._reused.clear()

    @property
    def reused(self) -> int:
        """How many answers had been graded before."""
        return len(self._reused)

    def _grade(self, exercise: Exercise, source: bytes) -> ExerciseResult:
        """Private checks get a process of their own, so what a student is shown never saw their inputs."""
        public = ExerciseResult.of(
            exercise, self._run_checks(exercise, source, exercise.root / exercise.checks)
        )
        earned = [step.number for step in public.steps if not step.failure]
        if not (earned and self.with_private_checks and self.assignment.private_checks(exercise)):
            return public
        private = ExerciseResult.of(exercise, self._run_private_checks(exercise, source))
        checked = {check.step for check in private.checks}
        lost = [
            step
            for step in private.steps
            if step.number in earned and step.number in checked and step.failure
        ]
        lines = {check.step: check.line for check in reversed(private.checks) if check.failure}
        added = [CheckResult(PRIVATE_CHECK, step.number, step.failure, lines[step.number]) for step in lost]
        return replace(public, checks=(*public.checks, *added))

    def _run_private_checks(self, exercise: Exercise, source: bytes) -> list[CheckResult]:
        """The student is told why an answer was not graded, so that may not quote a private file."""
        try:
            files = self.assignment.private_checks(exercise)
            return [check for file in files for check in self._run_checks(exercise, source, file)]
        except GraderFault as fault:
            raise GraderFault(fault.cause) from None
        except CourseError:
            raise CourseError(
                "One of the instructor's own checks could not be judged on this answer."
            ) from None

    def _run_checks(self, exercise: Exercise, source: bytes, check_file: Path) -> list[CheckResult]:
        if (known := self._cache.get(check_file, source)) is not None:
            if check_file == exercise.root / exercise.checks:
                self._reused.append(exercise.id)
            return known
        if time.monotonic() > self._deadline:
            raise GraderFault("The time for this submission ran out first.")
        checks = self._runner().run_checks(exercise, source, check_file)
        if not any(check.unchecked for check in checks):
            self._cache.put(check_file, source, checks)
        return checks

    def _runner(self) -> Runner:
        if not hasattr(self._local, "runner"):
            self._local.runner = Runner(confine=self.conditions.confine, user=self.conditions.user)
            self.runners.append(self._local.runner)
        runner: Runner = self._local.runner
        return runner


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
    return replace(result, checks=tuple(map(_hidden, result.checks)))


def _hidden(check: CheckResult) -> CheckResult:
    if check.name != PRIVATE_CHECK or not check.failure:
        return check
    if check.unchecked:
        return replace(check, line=0, failure=Failure(advice=COULD_NOT_RUN, kind="unchecked"))
    return replace(check, line=0, failure=Failure(advice=FAILED_IN_PRIVATE))
