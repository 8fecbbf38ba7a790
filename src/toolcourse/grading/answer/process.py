"""The life of the process in which one answer runs."""

import faulthandler
import gc
import json
import os
import signal
import sys
import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import psutil

from toolcourse.grading.answer.host import Host
from toolcourse.grading.process import limits, scratch
from toolcourse.grading.process.channel import Channel
from toolcourse.grading.process.faults import CannotConfine
from toolcourse.grading.process.job import Confinement, Job
from toolcourse.grading.warmup import load_libraries

if sys.platform != "win32":
    import resource

if TYPE_CHECKING:
    from toolcourse.grading.process.sandbox import Sandbox

THREAD_STACK_BYTES = 2 * 2**20  # stacks count as memory, and a machine with many cores starts many threads
YOUNG_OBJECTS = 50_000  # before the collector first runs. Most answers end sooner, and so never pay for it


def live(channel: Channel) -> NoReturn:
    """Wait for a job, serve the judge, and end without waiting for the answer's threads.

    The first two messages are sent before any of the answer has run, so the judge can believe them.
    """
    try:
        _report(channel, pid=os.getpid())
        job = Job.from_json(channel.receive())
        try:
            prepare(job)
            _settle_in(job)
        except CannotConfine as error:
            _report(channel, cannot_confine=str(error))
        except Exception as error:
            _report(channel, trouble=f"{type(error).__name__}: {error}")
        else:
            _report(channel)
            gc.freeze()
            gc.set_threshold(YOUNG_OBJECTS)
            gc.enable()
            Host(str(job.answer)).serve(channel)
    finally:
        os._exit(0)


def prepare(job: Job) -> None:
    """The slow part of setting up, which a process that forks does once for all its children."""
    load_libraries(job.imports)
    if job.confinement != "none":
        _sandbox(job.scratch.parents[1], job.confinement)


def _report(channel: Channel, **news: object) -> None:
    channel.send(json.dumps(news).encode())


def _settle_in(job: Job) -> None:
    scratch.move_in(job)
    sys.argv = [job.filename]
    sys.dont_write_bytecode = True
    threading.stack_size(THREAD_STACK_BYTES)
    if sys.platform != "win32":
        if os.getpgrp() != os.getpid():
            os.setsid()
        faulthandler.register(signal.SIGUSR1, os.open(job.stack, os.O_WRONLY | os.O_CREAT))
        _set_limits()
    if job.confinement == "none":
        scratch.become_user(job)
    else:
        _sandbox(job.scratch.parents[1], job.confinement).confine(job)


@cache
def _sandbox(jobs: Path, confinement: Confinement) -> "Sandbox":
    from toolcourse.grading.process.sandbox import Sandbox

    return Sandbox(jobs, confinement)


def _set_limits() -> None:
    ceilings = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: limits.FILE_BYTES,
        resource.RLIMIT_CPU: limits.WALL_SECONDS,  # in case the judge itself is killed
    }
    if sys.platform == "linux":
        ceilings[resource.RLIMIT_DATA] = psutil.Process().memory_info().data + limits.MEMORY_MB * 2**20
    for name, ceiling in ceilings.items():
        hard = resource.getrlimit(name)[1]
        resource.setrlimit(name, (ceiling if hard == resource.RLIM_INFINITY else min(ceiling, hard),) * 2)
