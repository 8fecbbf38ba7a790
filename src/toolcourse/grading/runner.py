"""Grade answers, each in a process of its own. This is the grader's public face."""

import ast
import contextlib
import os
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Self

from toolcourse.course.catalog import Exercise
from toolcourse.errors import CourseError
from toolcourse.grading.process import limits
from toolcourse.grading.process.confinement import obstacle
from toolcourse.grading.process.job import Job
from toolcourse.grading.process.supervisor import supervise
from toolcourse.grading.process.worker_line import Worker, start_method
from toolcourse.grading.results import ExerciseResult, Failure


class Runner:
    """Keeps a worker warm for as long as it is open. Use one runner in each thread.

    Answers are confined wherever the system allows, so that the terminal and a batch give the same score.
    `confine=True` insists on it. `user`, for root, names an account for answers to run as.
    """

    def __init__(self, *, confine: bool | None = None, user: str | None = None) -> None:
        if confine and obstacle():
            raise CourseError(f"Answers cannot be confined here: {obstacle()}.")
        self.confined = obstacle() is None if confine is None else confine
        self.method = start_method()
        self._user = user
        self._cleanup = contextlib.ExitStack()
        self._jobs = self._cleanup.enter_context(_temporary_folder())
        self._workers = {"light": Worker(self.method)}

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

    def grade(self, exercise: Exercise, source: bytes, extra_checks: Sequence[Path] = ()) -> ExerciseResult:
        """Run the exercise's checks, and any extra check files, against this source."""
        if len(source) > limits.SOURCE_BYTES:
            return ExerciseResult.not_run(exercise, Failure(advice=limits.TOO_LONG, kind="limit"))
        checks = [str(path) for path in (exercise.root / exercise.checks, *extra_checks)]
        with _temporary_folder(self._jobs) as folder, self._next_worker(exercise) as worker:
            imports = _imports(exercise.stub_source)
            job = Job(checks, imports, folder, exercise.stub.name, self.confined, self._user)
            job.scratch.mkdir()
            job.answer.write_bytes(source)
            job.events.touch()
            started = worker.start(job)
            return ExerciseResult.of(exercise, supervise(started["pid"], job, started["plan"]))

    def close(self) -> None:
        for worker in self._workers.values():
            worker.stop()
        self._cleanup.close()

    @contextlib.contextmanager
    def _next_worker(self, exercise: Exercise) -> Iterator[Worker]:
        # A fork costs in proportion to the parent's size, and the libraries that keep an exercise out of the
        # browser more than double it. Those exercises get a parent of their own.
        kind = "heavy" if exercise.local_only and self.method == "fork" else "light"
        if kind in self._workers and not self._workers[kind].alive:
            self._workers.pop(kind).stop()
        worker, reusable = self._workers.get(kind) or Worker(self.method), False
        # A spawned worker serves one job, so the next warms up meanwhile.
        self._workers[kind] = worker if self.method == "fork" else Worker(self.method)
        try:
            yield worker
            reusable = self.method == "fork"
        finally:
            if not reusable:  # after an interruption too: its reply could be taken for the next job's
                worker.stop()


@contextlib.contextmanager
def _temporary_folder(parent: str | None = None) -> Iterator[str]:
    folder = tempfile.TemporaryDirectory(prefix="course-", dir=parent, ignore_cleanup_errors=True)
    try:
        yield os.path.realpath(folder.name)
    finally:
        with contextlib.suppress(RecursionError):  # an answer can nest folders too deeply to remove
            folder.cleanup()


@cache
def _imports(stub: str) -> list[str]:
    """What a stub imports, as `module` or `module:name`. Never the answer's list: that is not trusted."""
    found = []
    for node in ast.parse(stub).body:
        if isinstance(node, ast.Import):
            found += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            found += [f"{node.module}:{alias.name}" for alias in node.names]
    return found
