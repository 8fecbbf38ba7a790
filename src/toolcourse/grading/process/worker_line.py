"""The runner's end of the line to a worker process."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from typing import IO, Any, cast

from toolcourse.course import environment
from toolcourse.errors import CourseError
from toolcourse.grading.process.job import Job

# All that a worker inherits. Keys, tracing, proxies and pytest settings stay out by not being named.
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


class Worker:
    """Starts warming up as soon as it is made."""

    def __init__(self, method: str) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed in `stop`)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "toolcourse.grading.process.warm_parent", method],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env={name: os.environ[name] for name in INHERITED if name in os.environ} | FIXED,
            text=True,
            start_new_session=True,  # Ctrl-C is for the caller, which then closes the runner
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def start(self, job: Job) -> dict[str, Any]:
        """Set the job going. Returns the `pid` of its process and the `plan` of its checks."""
        line = ""
        with contextlib.suppress(OSError):
            print(job.to_line(), file=self._process.stdin, flush=True)
            line = cast(IO[str], self._process.stdout).readline()
        if not line:
            self._process.wait()
            self._errors.seek(0)
            said = self._errors.read().decode(errors="replace")[-1500:]
            raise CourseError(f"The grader could not start. Try `course doctor`.\n{said}".strip())
        reply: dict[str, Any] = json.loads(line)
        if "error" in reply:
            raise CourseError(reply["error"])
        return reply

    def stop(self) -> None:
        self._errors.close()
        with contextlib.suppress(OSError), self._process:  # closes the pipes, and waits
            self._process.kill()
