"""Try one answer: start its process, run the checks against it, and decide each."""

import contextlib
import json
import marshal
import signal
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle
import psutil

from toolcourse.errors import CourseError
from toolcourse.grading.answer.loading import load_answer
from toolcourse.grading.judge import agents
from toolcourse.grading.judge.fixtures import BothSides
from toolcourse.grading.judge.link import Link
from toolcourse.grading.judge.refusals import first_unjudgeable
from toolcourse.grading.process import limits, scratch
from toolcourse.grading.process.channel import Channel
from toolcourse.grading.process.faults import CannotConfine, GraderFault
from toolcourse.grading.process.job import Job
from toolcourse.grading.process.launchers import Launcher
from toolcourse.grading.process.supervisor import Supervisor
from toolcourse.grading.results import ENDED, CheckResult
from toolcourse.grading.session import CheckSession
from toolcourse.kit.checks.probes import reaching_by

if sys.platform != "win32":
    import resource

KILLED = (-9, -15)  # SIGKILL and SIGTERM. An answer's own crash is another signal, and it cannot send these


class Judge:
    def __init__(self, session: CheckSession, launcher: Launcher) -> None:
        agents.install()
        self._session, self._launcher = session, launcher
        self._code: dict[Path, CodeType] = {}
        self._parameters: dict[Path, bytes | None] = {}

    def decide(self, job: Job, check_file: Path, allowance: limits.Allowance) -> list[CheckResult]:
        scratch.hand_over(job)
        with contextlib.closing(self._launcher.take(job)) as channel:
            channel.send(job.to_json().encode())
            module = self._afresh(check_file)  # while it settles in
            pid = _wait_until_ready(channel)
            with Supervisor(pid, job, allowance) as supervisor, scratch.visiting(job):
                link = BothSides.link = Link(
                    channel, module.__name__, lambda: supervisor.stopped_for or ENDED
                )
                with (
                    contextlib.closing(link),
                    reaching_by(link),
                    agents.built_through(link),
                    _own_limits(allowance),
                ):
                    results = list(self._run(check_file, job.answer, link))
                    status = self._launcher.exit_status(pid) if link.ended is ENDED else 0
            if status in KILLED and not supervisor.stopped_for:
                raise GraderFault("The answer's process was killed from outside, perhaps for lack of memory.")
        return results

    def _run(self, check_file: Path, answer: Path, link: Link) -> Iterator[CheckResult]:
        """Once the process has gone, no check passes, whatever it made of that."""
        for result in self._session.run(check_file, answer, partial(link.ask, load_answer)):
            yield replace(result, failure=link.ended) if link.ended else result

    def _afresh(self, path: Path) -> ModuleType:
        """The check file's module as it is when first loaded, with nothing left in it of the last answer."""
        if path not in self._code:
            self._session.collect(path)  # first, since it explains a file that is not Python
            if form := first_unjudgeable(source := path.read_bytes()):
                raise CourseError(f"{path}:{form[0]}: {form[1]}")
            self._code[path] = compile(source, str(path), "exec", dont_inherit=True)
        elif self._parameters[path] and self._parameters[path] == self._parameters_now(path):
            module = self._session.module(path)  # running it again is much quicker than collecting it again
            for name in [name for name in vars(module) if not name.startswith("__")]:
                delattr(module, name)
            exec(self._code[path], vars(module))
            return module
        else:
            self._session.forget(path)
        module = self._session.module(path)
        cloudpickle.register_pickle_by_value(module)
        self._parameters[path] = self._parameters_now(path)
        return module

    def _parameters_now(self, path: Path) -> bytes | None:
        """What `parametrize` holds, which outlives a run of the file. None unless it is all plain data."""
        checks = self._session.collect(path)
        try:
            return marshal.dumps([check.callspec.params for check in checks if hasattr(check, "callspec")], 2)
        except ValueError:
            return None


def _wait_until_ready(channel: Channel) -> int:
    """The pid of the answer's process, once it is confined and has yet to run any of the answer."""
    news: dict[str, Any] = {}
    for _ in range(2):
        if not (message := channel.receive()):
            raise GraderFault("The process for an answer ended before it was ready.")
        news |= json.loads(message)
    if "cannot_confine" in news:
        raise CannotConfine(news["cannot_confine"])
    if "trouble" in news:
        raise GraderFault(f"The process for an answer could not be set up. {news['trouble']}")
    return int(news["pid"])


@contextlib.contextmanager
def _own_limits(allowance: limits.Allowance) -> Iterator[None]:
    """A small reply can describe a value that is endless to print or to hash. That is the answer's doing.

    Python cannot interrupt all such work, so the timer's signal ends the judge, and its runner knows why.
    """
    with contextlib.ExitStack() as afterwards:
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, allowance.judging_seconds)
            afterwards.callback(signal.setitimer, signal.ITIMER_PROF, 0)
        if sys.platform == "linux":
            usual, hard = resource.getrlimit(resource.RLIMIT_DATA)
            if usual == resource.RLIM_INFINITY:
                ceiling = psutil.Process().memory_info().data + limits.MEMORY_MB * 2**20
                resource.setrlimit(resource.RLIMIT_DATA, (ceiling, hard))
                afterwards.callback(resource.setrlimit, resource.RLIMIT_DATA, (usual, hard))
        yield
