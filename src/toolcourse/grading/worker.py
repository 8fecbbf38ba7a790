"""The grader's own process. It reads a job from each line of its input, and writes a line of results.

With `fork` it is the warm parent: it loads LangChain and collects checks once, then forks for each job.
With `spawn` it starts a new interpreter for each job, one job ahead so that it is warm when wanted.
"""

import contextlib
import gc
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING, Any, cast

import psutil

from toolcourse.grading.job import Job
from toolcourse.grading.results import dump_checks
from toolcourse.grading.supervisor import supervise

if TYPE_CHECKING:
    from toolcourse.grading.session import CheckSession


def jobs() -> Iterator[Job]:
    for line in iter(sys.stdin.readline, ""):
        yield Job.from_line(line)


def reply(message: dict[str, Any]) -> None:
    print(json.dumps(message), flush=True)


def serve_by_forking(session: "CheckSession") -> None:
    from toolcourse.grading.child import run_job
    from toolcourse.grading.warmup import prepare, warm_up

    warm_up()
    for job in jobs():
        prepared = prepare(session, job)
        if "error" in prepared:
            reply(prepared)
            continue
        gc.freeze()  # or the child's collector would touch, and so copy, every page of the parent
        if (pid := os.fork()) == 0:
            gc.enable()
            run_job(session, job)
        reply({"checks": dump_checks(supervise(psutil.Process(pid), job, prepared["plan"]))})
        os.waitpid(pid, 0)


def serve_by_spawning() -> None:
    def start() -> subprocess.Popen[str]:
        command = [sys.executable, "-P", "-m", "toolcourse.grading.child"]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    spare = start()
    try:
        for job in jobs():
            with spare as child:
                spare = start()
                reply(_run_in(child, job))
    finally:
        spare.kill()
        spare.wait()


def _run_in(child: subprocess.Popen[str], job: Job) -> dict[str, Any]:
    print(job.to_line(), file=child.stdin, flush=True)
    prepared: dict[str, Any] = json.loads(cast(IO[str], child.stdout).readline())
    if "error" in prepared:
        return prepared
    process = psutil.Process(prepared["pid"])  # on Windows `child` is only the environment's launcher
    print("go", file=child.stdin, flush=True)
    return {"checks": dump_checks(supervise(process, job, prepared["plan"]))}


def main(method: str) -> None:
    with contextlib.suppress(BrokenPipeError):  # the runner has gone
        if method == "spawn":
            serve_by_spawning()
        else:
            gc.disable()  # imports make much that lives for good, and little garbage
            from toolcourse.grading.session import with_session

            with_session(serve_by_forking)
    os._exit(0)  # tearing LangChain down takes longer than grading an exercise


if __name__ == "__main__":
    main(sys.argv[1])
