"""The grader's own process. For each job on its input it starts the answer, and writes back its pid.

With `fork` it is the warm parent: it loads LangChain and collects checks once, then forks for each job.
With `spawn` it serves one job, by becoming the answer's process itself.
"""

import contextlib
import gc
import json
import os
import signal
import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

gc.disable()  # the imports below make much that lives for good, and little garbage

from toolcourse.grading.process.child import run_job  # noqa: E402
from toolcourse.grading.process.job import Job  # noqa: E402
from toolcourse.grading.process.warmup import prepare, warm_up  # noqa: E402
from toolcourse.grading.session import CheckSession, with_session  # noqa: E402

if TYPE_CHECKING:
    from toolcourse.grading.process.sandbox import Sandbox


def serve(session: CheckSession, *, fork: bool) -> None:
    warm_up()
    children: list[int] = []
    try:
        for line in iter(sys.stdin.readline, ""):
            job = Job.from_line(line)
            prepared = prepare(session, job)
            if "error" in prepared:
                _reply(prepared)
                continue
            sandbox = _sandbox(Path(job.folder).parent) if job.confine else None
            gc.freeze()  # or the child's collector would touch, and so copy, every page of the parent
            if not fork:
                _reply({**prepared, "pid": os.getpid()})
                run_job(session, job, sandbox)
            if (pid := os.fork()) == 0:
                run_job(session, job, sandbox)
            _reply({**prepared, "pid": pid})
            # Earlier children only: the runner is watching this one, so its pid must not be reused yet.
            children = [*(each for each in children if os.waitpid(each, os.WNOHANG)[0] == 0), pid]
    finally:  # the runner has gone, perhaps killed
        for pid in children:
            with contextlib.suppress(OSError):
                os.killpg(pid, signal.SIGKILL)


@cache
def _sandbox(jobs: Path) -> "Sandbox":
    from toolcourse.grading.process.sandbox import Sandbox

    return Sandbox(jobs)


def _reply(message: dict[str, Any]) -> None:
    print(json.dumps(message), flush=True)


if __name__ == "__main__":
    with_session(lambda session: serve(session, fork=sys.argv[1] == "fork"))
