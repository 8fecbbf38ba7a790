"""The process in which one answer runs: forked from the warm parent, or started afresh as a program."""

import faulthandler
import json
import os
import signal
import sys
import tempfile
from typing import NoReturn

import psutil

from toolcourse.grading import limits
from toolcourse.grading.job import Job
from toolcourse.grading.results import dump_checks
from toolcourse.grading.session import CheckSession, with_session
from toolcourse.grading.warmup import prepare, warm_up


def run_job(session: CheckSession, job: Job) -> NoReturn:
    """Run the checks, report each one, and end the process without waiting for the answer's threads."""
    try:
        events = os.open(job.events, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        _move_in(job)
        for result in session.run(job.checks, job.answer):
            os.write(events, json.dumps(dump_checks([result])).encode() + b"\n")
    finally:
        os._exit(0)


def _move_in(job: Job) -> None:
    os.chdir(job.scratch)
    tempfile.tempdir = str(job.scratch)
    os.environ.update(dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], str(job.scratch)))
    sys.argv = [job.filename]
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):  # the parent's are its line to the runner
        os.dup2(nowhere, descriptor)
    if sys.platform != "win32":
        import resource

        os.setsid()
        faulthandler.register(signal.SIGUSR1, os.open(job.stack, os.O_WRONLY | os.O_CREAT), chain=True)
        ceilings = {
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_FSIZE: limits.FILE_BYTES,
            resource.RLIMIT_CPU: limits.WALL_SECONDS,  # in case the supervisor itself is killed
        }
        if sys.platform == "linux":
            ceilings[resource.RLIMIT_DATA] = psutil.Process().memory_info().data + limits.MEMORY_MB * 2**20
        for name, ceiling in ceilings.items():
            hard = resource.getrlimit(name)[1]
            resource.setrlimit(name, (ceiling if hard == resource.RLIM_INFINITY else min(ceiling, hard),) * 2)


def _serve_one(session: CheckSession) -> None:
    """Warm up while waiting for a job. The limits start to count from the line that is printed."""
    warm_up()
    if line := sys.stdin.readline():
        job = Job.from_line(line)
        print(json.dumps({**prepare(session, job), "pid": os.getpid()}), flush=True)
        if sys.stdin.readline():  # the supervisor is watching
            run_job(session, job)


if __name__ == "__main__":
    with_session(_serve_one)
