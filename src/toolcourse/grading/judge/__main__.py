"""The judge's process: it takes one request at a time from its runner, and returns the results."""

import faulthandler
import gc
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

gc.disable()  # the imports below make much that lives for good, and little garbage

from toolcourse.errors import CourseError  # noqa: E402
from toolcourse.grading.process import limits  # noqa: E402
from toolcourse.grading.process.channel import Channel, take_standard_streams  # noqa: E402
from toolcourse.grading.process.job import Job  # noqa: E402
from toolcourse.grading.process.launchers import Forking, Spawning  # noqa: E402
from toolcourse.grading.results import dump_checks  # noqa: E402
from toolcourse.grading.warmup import warm_up  # noqa: E402

if TYPE_CHECKING:
    from toolcourse.grading.judge.trial import Judge

GIVE_UP_SECONDS = 5 * limits.WALL_SECONDS  # a judge that is stuck ends itself, and its runner tries again


def main(method: str) -> None:
    runner = take_standard_streams()
    if method == "fork":
        warm_up()
    launcher = Forking(runner) if method == "fork" else Spawning()
    # Only now, so that no answer's process holds pytest or the judge's code.
    from toolcourse.grading.judge import fixtures
    from toolcourse.grading.judge.trial import Judge
    from toolcourse.grading.session import with_session

    with_session(lambda session: _serve(runner, Judge(session, launcher)), fixtures)


def _serve(runner: Channel, judge: "Judge") -> None:
    gc.freeze()
    gc.enable()
    while request := runner.receive():
        faulthandler.dump_traceback_later(GIVE_UP_SECONDS, exit=True)
        reply = _reply(judge, json.loads(request))
        faulthandler.cancel_dump_traceback_later()
        runner.send(json.dumps(reply).encode())


def _reply(judge: "Judge", request: dict[str, Any]) -> dict[str, Any]:
    job, allowance = Job(**request["job"]), limits.Allowance(**request["allowance"])
    try:
        return {"checks": dump_checks(judge.decide(job, Path(request["checks"]), allowance))}
    except CourseError as error:
        return {"error": type(error).__name__, "message": str(error)}


if __name__ == "__main__":
    main(sys.argv[1])
