"""Grade answers, each in a process of its own. This is the grader's public face."""

import ast
import contextlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Self, cast

from toolcourse.catalog import Exercise
from toolcourse.errors import CourseError
from toolcourse.grading import limits
from toolcourse.grading.job import Job
from toolcourse.grading.results import ExerciseResult, Failure, load_checks

# All that the worker inherits. Keys, tracing, proxies and pytest settings stay out by not being named.
INHERITED = (
    "PATH",
    "SYSTEMROOT",
    "WINDIR",
    "COMSPEC",
    "PATHEXT",
    "LD_LIBRARY_PATH",
    "PYTHONPATH",
    "PYTHONHOME",
)
FIXED = {
    "COURSE_OFFLINE": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "OPENBLAS_NUM_THREADS": "1",  # a parent that forks must have no threads
    "USER": "student",
}


def start_method() -> str:
    """Fork on Linux. Windows cannot, and macOS's system libraries are not safe across a fork."""
    method = os.environ.get("COURSE_START_METHOD") or ("fork" if sys.platform == "linux" else "spawn")
    if method not in ("fork", "spawn") or (method == "fork" and not hasattr(os, "fork")):
        raise CourseError(f"COURSE_START_METHOD={method} is not available here. Use spawn, or unset it.")
    return method


class Runner:
    """Keeps one worker warm for as long as it is open. Use one runner in each thread."""

    def __init__(self) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed in `close`)
        self._start()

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
        check_files = [str(path) for path in (exercise.root / exercise.checks, *extra_checks)]
        with tempfile.TemporaryDirectory(prefix="course-", ignore_cleanup_errors=True) as folder:
            job = Job(check_files, _imports(exercise), os.path.realpath(folder), exercise.stub.name)
            job.scratch.mkdir()
            job.answer.write_bytes(source)
            job.events.touch()
            reply = json.loads(self._ask(job))
        if "error" in reply:
            raise CourseError(reply["error"])
        return ExerciseResult.of(exercise, load_checks(reply["checks"]))

    def close(self) -> None:
        self._stop()
        self._errors.close()

    def _start(self) -> None:
        self._worker = subprocess.Popen(
            [sys.executable, "-P", "-m", "toolcourse.grading.worker", start_method()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env={name: os.environ[name] for name in INHERITED if name in os.environ} | FIXED,
            text=True,
            start_new_session=True,  # Ctrl-C is for the caller, which then closes the runner
        )

    def _stop(self) -> None:
        import psutil

        with contextlib.suppress(psutil.Error):
            for child in psutil.Process(self._worker.pid).children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    child.kill()
        self._worker.kill()
        with contextlib.suppress(OSError), self._worker:
            pass  # closes its pipes and waits for it

    def _ask(self, job: Job) -> str:
        if self._worker.poll() is not None:
            self._stop()
            self._start()
        with contextlib.suppress(OSError):
            print(job.to_line(), file=self._worker.stdin, flush=True)
            if line := cast(IO[str], self._worker.stdout).readline():
                return line
        self._stop()
        self._errors.seek(0)
        said = self._errors.read().decode(errors="replace")[-1500:]
        raise CourseError(
            f"The grader stopped while it ran {job.filename}. Try `course doctor`.\n{said}".strip()
        )


def _imports(exercise: Exercise) -> list[str]:
    """What the stub imports, as `module` or `module:name`. Never the answer's list: that is not trusted."""
    found = []
    for node in ast.parse(exercise.stub_source).body:
        if isinstance(node, ast.Import):
            found += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            found += [f"{node.module}:{alias.name}" for alias in node.names]
    return found
