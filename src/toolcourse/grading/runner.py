"""Grade answers, each in a process of its own. This is the grader's public face."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Self

from toolcourse.course.catalog import Exercise
from toolcourse.course.text import script
from toolcourse.grading.imports import is_heavy, libraries_of
from toolcourse.grading.process import confinement, limits
from toolcourse.grading.process.faults import CannotConfine, GraderFault, Overworked
from toolcourse.grading.process.job import Confinement, Job
from toolcourse.grading.process.judge_process import JudgeProcess, start_method
from toolcourse.grading.results import CheckResult, ExerciseResult, Failure

TRIES = 3
SPOILED = Failure(advice="This check can run here, but not after what the code did.", kind="error")


class Runner:
    """Keeps a judge warm for as long as it is open. Use one runner in each thread.

    Answers are confined as far as the system allows, so that the terminal and a batch give the same score.
    `confine=True` insists on all of it. `user`, for root, names an account for answers to run as.
    A fault of the grader's own is tried again, and then raised as `GraderFault`. It is never a score.
    """

    def __init__(self, *, confine: bool | None = None, user: str | None = None) -> None:
        self.why_less_confined = confinement.obstacle()
        if confine and self.why_less_confined:
            raise CannotConfine(f"Answers cannot be confined here: {self.why_less_confined}.")
        self._levels = confinement.levels(confine)
        self.method = start_method()
        self.allowance = limits.Allowance()
        self._user = user
        self._cleanup = contextlib.ExitStack()
        self._jobs = self._cleanup.enter_context(_temporary_folder())
        self._judges = {"light": JudgeProcess(self.method, self._jobs)}

    @property
    def confinement(self) -> Confinement:
        """The strongest that has not been tried here and found wanting."""
        return self._levels[0]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def grade_file(self, exercise: Exercise, path: Path) -> ExerciseResult:
        try:
            with path.open("rb") as file:
                source = file.read(limits.SOURCE_BYTES + 1)
        except OSError as error:
            advice = f"{exercise.stub}: {error.strerror}. `course reset {exercise.id}` brings the stub back."
            return ExerciseResult.not_run(exercise, Failure(advice=advice, kind="missing"))
        return self.grade(exercise, source)

    def grade(self, exercise: Exercise, source: bytes) -> ExerciseResult:
        """Run the exercise's checks against this source."""
        return ExerciseResult.of(exercise, self.run_checks(exercise, source, exercise.root / exercise.checks))

    def run_checks(self, exercise: Exercise, source: bytes, check_file: Path) -> list[CheckResult]:
        """Run any check file against an answer to this exercise, which gets a new process for it."""
        if len(source) > limits.SOURCE_BYTES:
            return _stopped(exercise, limits.TOO_LONG)
        checks = self._with_retries(exercise, source, check_file)
        if not (any(check.unchecked for check in checks) and (exercise.root / exercise.solution).is_file()):
            return checks
        # An answer can spoil what a check needs, such as its folder. The solution shows whether it did.
        on_solution = self._with_retries(exercise, exercise.answer_source.encode(), check_file)
        possible = {check.name for check in on_solution if check.passed}
        return [replace(c, failure=SPOILED) if c.unchecked and c.name in possible else c for c in checks]

    def close(self) -> None:
        for judge in self._judges.values():
            judge.stop()
        self._judges.clear()
        self._cleanup.close()

    def _with_retries(self, exercise: Exercise, source: bytes, check_file: Path) -> list[CheckResult]:
        tries_left = TRIES
        while True:
            try:
                return self._try(exercise, source, check_file)
            except Overworked:
                return _stopped(exercise, limits.TOO_SLOW)
            except CannotConfine as error:
                if len(self._levels) == 1:
                    raise
                self._levels, self.why_less_confined = self._levels[1:], str(error)
            except GraderFault:
                if not (tries_left := tries_left - 1):
                    raise

    def _try(self, exercise: Exercise, source: bytes, check_file: Path) -> list[CheckResult]:
        with _temporary_folder(self._jobs) as folder, self._judge_for(exercise) as judge:
            job = Job(libraries_of(exercise), folder, exercise.stub.name, self.confinement, self._user)
            job.scratch.mkdir()
            job.answer.write_bytes(script(source).text.encode())
            return judge.decide(job, check_file, self.allowance)

    @contextlib.contextmanager
    def _judge_for(self, exercise: Exercise) -> Iterator[JudgeProcess]:
        # A fork costs in proportion to the parent's size, so exercises with heavy libraries get a judge,
        # and so a parent, of their own.
        kind = "heavy" if is_heavy(exercise) and self.method == "fork" else "light"
        if kind not in self._judges:
            self._judges[kind] = JudgeProcess(self.method, self._jobs)
        try:
            yield self._judges[kind]
        except BaseException:  # after an interruption too: its reply could be taken for the next job's
            self._judges.pop(kind).stop()
            raise


def _stopped(exercise: Exercise, advice: str) -> list[CheckResult]:
    return list(ExerciseResult.not_run(exercise, Failure(advice=advice, kind="limit")).checks)


@contextlib.contextmanager
def _temporary_folder(parent: str | None = None) -> Iterator[str]:
    folder = tempfile.TemporaryDirectory(prefix="course-", dir=parent, ignore_cleanup_errors=True)
    try:
        yield os.path.realpath(folder.name)
    finally:
        with contextlib.suppress(RecursionError):  # an answer can nest folders too deeply to remove
            folder.cleanup()
