"""Watch an answer's process, stop it at a limit, and read what it reported."""

import contextlib
import json
import os
import re
import signal
import sys
import time
from collections.abc import Sequence

import psutil

from toolcourse.errors import CourseError
from toolcourse.grading.process import limits
from toolcourse.grading.process.job import Job
from toolcourse.grading.results import ENDED, CheckResult, Failure, completed, load_checks

TICK = 0.001
TICKS_PER_LOOK = 50


def supervise(pid: int, job: Job, plan: Sequence[tuple[str, int]]) -> list[CheckResult]:
    """The result of each planned check. One that was not reported as passed has failed."""
    unfinished = ENDED
    with contextlib.suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        try:
            if limit := _wait(process, job, len(plan)):
                unfinished = Failure(got=_where(process, job), advice=limit, kind="limit")
        finally:
            _kill(process)
    if job.trouble.exists() and (trouble := job.trouble.read_text(encoding="utf-8")):
        raise CourseError(f"The grader could not set up a process for {job.filename}. {trouble}")
    return completed(plan, _reported(job), unfinished)


def _wait(process: psutil.Process, job: Job, checks: int) -> str | None:
    """Wait until every check has reported or the process is gone; or else return the limit that it broke."""
    with contextlib.suppress(psutil.NoSuchProcess), job.events.open("rb") as events:
        cpu_before = cpu = sum(process.cpu_times()[:2])
        memory_before = process.memory_info().rss
        waited = stalled = 0.0  # counted in ticks, so that a suspended laptop runs up no time
        while process.status() != psutil.STATUS_ZOMBIE:
            for _ in range(TICKS_PER_LOOK):
                checks -= events.read().count(b"\n")
                if checks <= 0:
                    return None
                time.sleep(TICK)
            last, cpu = cpu, sum(process.cpu_times()[:2])
            if cpu - cpu_before > limits.CPU_SECONDS:
                return limits.TOO_SLOW
            if process.memory_info().rss - memory_before > limits.MEMORY_MB * 2**20:
                return limits.TOO_BIG
            if cpu == last and _waiting_for_a_core(process):
                continue
            waited += TICK * TICKS_PER_LOOK
            stalled = stalled + TICK * TICKS_PER_LOOK if cpu == last else 0
            if stalled > limits.STALL_SECONDS or waited > limits.WALL_SECONDS:
                return limits.STALLED
    return None


def _waiting_for_a_core(process: psutil.Process) -> bool:
    """Whether the machine, not the code, is the reason for no progress. Only Linux tells."""
    with contextlib.suppress(psutil.NoSuchProcess, FileNotFoundError):
        return sys.platform == "linux" and any(
            psutil.Process(thread.id).status() == psutil.STATUS_RUNNING for thread in process.threads()
        )
    return False


def _where(process: psutil.Process, job: Job) -> str:
    """Ask the process for its stack, and find the answer's line in it."""
    if sys.platform == "win32":
        return ""
    with contextlib.suppress(psutil.Error, OSError):
        process.send_signal(signal.SIGUSR1)
        for _ in range(200):
            time.sleep(TICK)
            stack = job.stack.read_text(encoding="utf-8", errors="replace")
            if found := re.search(rf'{re.escape(job.filename)}", line (\d+) ', stack):
                return f"stopped at {job.filename}:{found[1]}"
    return ""


def _kill(process: psutil.Process) -> None:
    """End the process and whatever it started."""
    with contextlib.suppress(psutil.Error, OSError):
        if sys.platform == "win32":
            for child in process.children(recursive=True):
                child.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    with contextlib.suppress(psutil.Error):
        process.kill()


def _reported(job: Job) -> list[CheckResult]:
    results: list[CheckResult] = []
    with contextlib.suppress(
        ValueError, TypeError, LookupError, AttributeError, RecursionError
    ):  # a line cut short ends it
        for line in job.events.read_bytes().splitlines():
            results += load_checks(json.loads(line))
    return results
