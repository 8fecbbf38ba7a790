"""The runner's end of the line to a judge."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import IO, cast

import psutil

from toolcourse.course import environment
from toolcourse.errors import CourseError
from toolcourse.grading.process.channel import Channel
from toolcourse.grading.process.faults import CannotConfine, GraderFault, Overworked
from toolcourse.grading.process.job import Job
from toolcourse.grading.process.limits import Allowance
from toolcourse.grading.results import CheckResult, load_checks

ERRORS = {kind.__name__: kind for kind in (CannotConfine, GraderFault)}
# All that a judge inherits. Keys, tracing, proxies and pytest settings stay out by not being named.
INHERITED = [
    *("PATH", "HOME", "LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE"),
    *("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "APPDATA", "USERPROFILE"),
]
FIXED = {
    **environment.OFFLINE,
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


class JudgeProcess:
    """Warms up as soon as it is made, in an empty `folder`, since FastMCP reads a `.env` where it starts."""

    def __init__(self, method: str, folder: str) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed in `stop`)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "toolcourse.grading.judge", method],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            cwd=folder,
            env={name: os.environ[name] for name in INHERITED if name in os.environ} | FIXED,
            start_new_session=True,  # Ctrl-C is for the caller, which then closes the runner
        )
        self._channel = Channel(cast(IO[bytes], self._process.stdout), cast(IO[bytes], self._process.stdin))

    def decide(self, job: Job, check_file: Path, allowance: Allowance) -> list[CheckResult]:
        request = {"job": asdict(job), "checks": str(check_file), "allowance": asdict(allowance)}
        with contextlib.suppress(OSError):
            self._channel.send(json.dumps(request).encode())
        if not (message := self._channel.receive()):
            raise self._why_gone()
        reply = json.loads(message)
        if "error" in reply:
            raise ERRORS.get(reply["error"], CourseError)(reply["message"])
        return load_checks(reply["checks"])

    def stop(self) -> None:
        """End the judge and every process under it."""
        with contextlib.suppress(psutil.Error):
            judge = psutil.Process(self._process.pid)
            for process in [*judge.children(recursive=True), judge] if self._process.poll() is None else []:
                with contextlib.suppress(psutil.Error):
                    process.kill()
        self._channel.close()
        self._process.wait()
        self._errors.close()

    def _why_gone(self) -> GraderFault | Overworked:
        status = self._process.wait()
        if sys.platform != "win32" and status == -signal.SIGPROF:
            return Overworked()
        if status < 0:
            return GraderFault("The grader's own process was killed, perhaps for lack of memory.")
        self._errors.seek(0)
        last_words = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        return GraderFault("The grader's own process ended. Try `course doctor`.", last_words[:500])
