"""The process in which one answer runs."""

import faulthandler
import gc
import json
import os
import signal
import sys
import tempfile
import threading
from typing import TYPE_CHECKING, NoReturn

import psutil

from toolcourse.grading.process import limits
from toolcourse.grading.process.job import Job
from toolcourse.grading.results import dump_checks
from toolcourse.grading.session import CheckSession

if sys.platform != "win32":
    import pwd
    import resource

if TYPE_CHECKING:
    from toolcourse.grading.process.sandbox import Sandbox

THREAD_STACK_BYTES = 2 * 2**20  # stacks count as memory, and a machine with many cores starts many threads


def run_job(session: CheckSession, job: Job, sandbox: "Sandbox | None") -> NoReturn:
    """Run the checks, report each one, and end the process without waiting for the answer's threads."""
    try:
        events = os.open(job.events, os.O_WRONLY | os.O_APPEND)
        with job.trouble.open("w", encoding="utf-8") as trouble:  # closed before the answer could write to it
            try:
                _move_in(job)
                # In this order: each needs a right that the next gives up.
                if sandbox:
                    sandbox.grant(job.scratch)
                if job.user:
                    _become(job.user, job)
                if sandbox:
                    sandbox.enter()
            except Exception as error:
                trouble.write(f"{type(error).__name__}: {error}")
                raise
        gc.enable()
        for result in session.run(job.checks, job.answer):
            os.write(events, json.dumps(dump_checks([result])).encode() + b"\n")
    finally:
        os._exit(0)


def _move_in(job: Job) -> None:
    os.chdir(job.scratch)
    tempfile.tempdir = str(job.scratch)
    os.environ.update(dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], str(job.scratch)))
    sys.argv = [job.filename]
    sys.dont_write_bytecode = True
    threading.stack_size(THREAD_STACK_BYTES)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):  # the parent's are its line to the runner
        os.dup2(nowhere, descriptor)
    if sys.platform != "win32":
        if os.getpgrp() != os.getpid():
            os.setsid()
        faulthandler.register(signal.SIGUSR1, os.open(job.stack, os.O_WRONLY | os.O_CREAT))
        _set_limits()


def _set_limits() -> None:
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


def _become(name: str, job: Job) -> None:
    user = pwd.getpwnam(name)
    for folder in job.scratch.parents[:2]:
        folder.chmod(0o711)
    for path in (job.scratch, job.answer):
        os.chown(path, user.pw_uid, user.pw_gid)
    os.setgroups([])
    os.setgid(user.pw_gid)
    os.setuid(user.pw_uid)
