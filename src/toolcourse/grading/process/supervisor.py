"""Watch an answer's process from a thread of the judge's, and stop it at a limit."""

import contextlib
import os
import re
import signal
import sys
import threading
import time
from typing import Self

import psutil

from toolcourse.grading.process import limits
from toolcourse.grading.process.job import Job
from toolcourse.grading.results import Failure

TICK = 0.05
LEAST_WORK = 0.0005  # seconds in a tick: less is the error of reading two clocks


class Supervisor:
    """While it is open. Afterwards the process is gone, with whatever it started."""

    def __init__(self, pid: int, job: Job, allowance: limits.Allowance) -> None:
        self.stopped_for: Failure | None = None
        self._process, self._job, self._allowance = psutil.Process(pid), job, allowance
        self._cpu_before, self._memory_before = _cpu(self._process), self._process.memory_info().rss
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()
        kill(self._process)

    def _watch(self) -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            if limit := self._limit_broken():
                self.stopped_for = Failure(got=self._where(), advice=limit, kind="limit")
                kill(self._process)

    def _limit_broken(self) -> str | None:
        """Time is counted in ticks, so that a suspended laptop runs none up."""
        work, waited, stalled = self._cpu_before + _judges_cpu(), 0.0, 0.0
        while not self._done.wait(TICK):
            cpu = _cpu(self._process)
            if cpu - self._cpu_before > self._allowance.cpu_seconds:
                return limits.TOO_SLOW
            if self._process.memory_info().rss - self._memory_before > limits.MEMORY_MB * 2**20:
                return limits.TOO_BIG
            last, work = work, cpu + _judges_cpu()
            idle = work - last < LEAST_WORK
            if idle and _waiting_for_a_core(self._process):
                continue
            waited += TICK
            stalled = stalled + TICK if idle else 0
            if stalled > self._allowance.stall_seconds or waited > limits.WALL_SECONDS:
                return limits.STALLED
        return None

    def _where(self) -> str:
        """Ask the process for its stack, and find the answer's line in it."""
        if sys.platform == "win32":
            return ""
        name = self._job.filename
        with contextlib.suppress(psutil.Error, OSError):
            self._process.send_signal(signal.SIGUSR1)
            for _ in range(20):
                self._done.wait(0.01)
                stack = self._job.stack.read_text(encoding="utf-8", errors="replace")
                if found := re.search(rf'{re.escape(name)}", line (\d+) ', stack):
                    return f"stopped at {name}:{found[1]}"
        return ""


def kill(process: psutil.Process) -> None:
    """End a process and whatever it started."""
    with contextlib.suppress(psutil.Error, OSError):
        if sys.platform == "win32":
            for child in process.children(recursive=True):
                child.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    with contextlib.suppress(psutil.Error):
        process.kill()


def _cpu(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def _judges_cpu() -> float:
    """All but this thread's. While the judge works, the answer's process waits for it, which is no stall."""
    return time.process_time() - time.thread_time()


def _waiting_for_a_core(process: psutil.Process) -> bool:
    """Whether the machine, not the code, is the reason for no progress. Only Linux tells."""
    with contextlib.suppress(psutil.NoSuchProcess, FileNotFoundError):
        return sys.platform == "linux" and any(
            psutil.Process(thread.id).status() == psutil.STATUS_RUNNING for thread in process.threads()
        )
    return False
