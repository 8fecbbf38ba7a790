"""What the page's worker calls to grade an answer. Both sides exchange JSON."""

import contextlib
import json
import os
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any

from toolcourse.course import catalog, environment
from toolcourse.course.catalog import Exercise
from toolcourse.grading import feedback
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
    sys.dont_write_bytecode = False  # the course's own modules are loaded anew for each check
    from toolcourse.grading import session, warmup

    session.with_session(lambda _: warmup.warm_up())


def check(name: str, source: str, standby: Callable[[str], None]) -> str:
    """The verdict on an answer. Meanwhile `standby` is told which verdicts hold if this never returns."""
    from toolcourse.grading.session import with_session

    (exercise,) = [each for each in catalog.exercises() if each.id == name]
    data = source.encode(errors="replace")
    if len(data) > limits.SOURCE_BYTES:
        result = ExerciseResult.not_run(exercise, Failure(advice=limits.TOO_LONG, kind="limit"))
    else:
        with _fresh_start(exercise.root) as scratch:
            (answer := scratch / exercise.stub.name).write_bytes(data)
            checks = with_session(partial(_run, exercise=exercise, answer=answer, standby=standby))
        result = ExerciseResult.of(exercise, checks)
    return json.dumps(_verdict(result))


def _run(
    session: "CheckSession", exercise: Exercise, answer: Path, standby: Callable[[str], None]
) -> list[CheckResult]:
    from toolcourse.grading.session import step_of

    check_file = exercise.root / exercise.checks
    plan = [(item.name, step_of(item)) for item in session.collect(check_file)]
    reported: list[CheckResult] = []

    def stand_by(_: int = 0, frame: FrameType | None = None) -> None:
        stack = traceback.walk_stack(frame) if frame else []
        line = next((n for each, n in stack if each.f_code.co_filename == str(answer)), None)
        place = f"stopped at {answer.name}:{line}" if line else ""
        endings = {
            "tooSlow": Failure(got=place, advice=TOO_SLOW, kind="limit"),
            "tooBig": Failure(got=place, advice=limits.TOO_BIG, kind="limit"),
            "crashed": ENDED,
        }
        verdicts = {
            ending: _verdict(ExerciseResult.of(exercise, completed(plan, reported, failure)))
            for ending, failure in endings.items()
        }
        allowed = {"seconds": SECONDS, "bytes": limits.MEMORY_MB * 2**20}
        standby(json.dumps({**verdicts, **allowed, "reported": len(reported)}))

    signal.signal(signal.SIGUSR1, stand_by)  # the worker raises it every second
    try:
        stand_by()
        for result in session.run(check_file, answer):
            reported.append(result)
            stand_by()
    finally:
        signal.signal(signal.SIGUSR1, signal.SIG_IGN)
    return reported


def _verdict(result: ExerciseResult) -> dict[str, Any]:
    return {"score": result.score, "toFix": feedback.steps_to_fix(result), "html": feedback.as_html(result)}


@contextlib.contextmanager
def _fresh_start(root: Path) -> Iterator[Path]:
    """In place of a new process: a folder of the answer's own, and nothing of the course's kept afterwards.

    An answer may have changed the kit's sample data, and a check file may count its calls in a global.
    """
    environment = dict(os.environ)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, contextlib.chdir(folder):
        os.environ["HOME"] = folder
        try:
            yield Path(folder)
        finally:
            os.environ.clear()
            os.environ.update(environment)
            for name, module in list(sys.modules.items()):
                if str(getattr(module, "__dict__", {}).get("__file__")).startswith((f"{root}/", folder)):
                    del sys.modules[name]
