"""What the page's worker calls to grade an answer. Both sides exchange JSON."""

import json
import signal
import sys
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING

from toolcourse.browser import absent, verdict
from toolcourse.browser.fresh_start import fresh_start
from toolcourse.course import catalog, environment
from toolcourse.course.catalog import Exercise
from toolcourse.grading.imports import libraries_of
from toolcourse.grading.process import limits
from toolcourse.grading.results import ENDED, CheckResult, ExerciseResult, Failure, completed

if TYPE_CHECKING:
    from toolcourse.grading.session import CheckSession

# A page cannot measure processor time, so this is time on the clock, for each check.
SECONDS = 2 * limits.CPU_SECONDS
TOO_SLOW = f"Stopped after {SECONDS} seconds. Is there a loop that never ends, or a wait that never does?"


def warm_up() -> None:
    """Load LangChain and pytest, so that the first check is as quick as the rest."""
    environment.go_offline()
    signal.signal(signal.SIGUSR1, signal.SIG_IGN)
    signal.signal(signal.SIGUSR2, _too_deep)
    sys.dont_write_bytecode = False  # the course's own modules are loaded anew for each check
    from toolcourse.grading import session, warmup

    session.with_session(lambda _: warmup.warm_up())


def _too_deep(*_: object) -> None:
    """The worker raises this signal when the browser's stack is nearly full, which Python cannot see."""
    raise RecursionError("maximum recursion depth exceeded")


def exercise_named(name: str) -> Exercise:
    (exercise,) = [each for each in catalog.exercises() if each.id == name]
    return exercise


def given_code(name: str) -> list[str]:
    """An exercise's stub and checks, which say what libraries it needs."""
    exercise = exercise_named(name)
    return [exercise.stub_source, (exercise.root / exercise.checks).read_text(encoding="utf-8")]


def prepare(name: str) -> None:
    """Import an exercise's libraries, which would otherwise count against its first check's time."""
    from toolcourse.grading import warmup

    warmup.load_libraries(libraries_of(exercise_named(name)))


def check(name: str, source: str, standby: Callable[[str], None]) -> str:
    """The verdict on an answer. Meanwhile `standby` is told which verdicts hold if this never returns."""
    from toolcourse.grading.session import with_session

    exercise = exercise_named(name)
    data = source.encode(errors="replace")
    if len(data) > limits.SOURCE_BYTES:
        result = ExerciseResult.not_run(exercise, Failure(advice=limits.TOO_LONG, kind="limit"))
    else:
        with fresh_start() as scratch:
            (answer := scratch / exercise.stub.name).write_bytes(data)
            checks = with_session(partial(_run, exercise=exercise, answer=answer, standby=standby))
        result = ExerciseResult.of(exercise, checks)
    return json.dumps(verdict.of(result))


def _run(
    session: "CheckSession", exercise: Exercise, answer: Path, standby: Callable[[str], None]
) -> list[CheckResult]:
    from toolcourse.grading.session import step_of

    check_file = exercise.root / exercise.checks
    plan = [(item.name, step_of(item)) for item in session.collect(check_file)]
    reported: list[CheckResult] = []

    def stand_by(_: int = 0, frame: FrameType | None = None) -> None:
        stack = traceback.walk_stack(frame) if frame else []
        line = next((n for each, n in stack if each.f_code.co_filename == str(answer)), 0)
        place = f"stopped at {answer.name}:{line}" if line else ""
        endings = {
            "tooSlow": Failure(got=place, advice=TOO_SLOW, kind="limit", line=line),
            "tooBig": Failure(got=place, advice=limits.TOO_BIG, kind="limit", line=line),
            "crashed": ENDED,
        }
        verdicts = {
            ending: verdict.of(ExerciseResult.of(exercise, completed(plan, reported, failure)))
            for ending, failure in endings.items()
        }
        allowed = {"seconds": SECONDS, "bytes": limits.MEMORY_MB * 2**20}
        standby(json.dumps({**verdicts, **allowed, "reported": len(reported)}))

    signal.signal(signal.SIGUSR1, stand_by)  # the worker raises it every second
    try:
        stand_by()
        for result in session.run(check_file, answer, absent.load_or_decline):
            reported.append(result)
            stand_by()
    finally:
        signal.signal(signal.SIGUSR1, signal.SIG_IGN)
    return reported
