"""Check an exercise from a notebook cell."""

import atexit
from dataclasses import dataclass
from functools import cache

from toolcourse.grading import feedback
from toolcourse.grading.results import ExerciseResult
from toolcourse.grading.runner import Runner
from toolcourse.student.progress import Progress
from toolcourse.student.workspace import Workspace


@dataclass(frozen=True, repr=False)
class Verdict:
    results: list[ExerciseResult]

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self.results)

    def __repr__(self) -> str:
        return "\n\n".join(map(feedback.as_text, self.results))

    def _repr_html_(self) -> str:
        return "".join(map(feedback.as_html, self.results))


def check(name: str | int) -> Verdict:
    """Grade the saved file of an exercise, or of each exercise in a chapter."""
    workspace = Workspace.find()
    return Verdict([Progress(workspace).check(each, _runner()) for each in workspace.select([str(name)])])


@cache
def _runner() -> Runner:
    """One for the kernel's lifetime, so that only the first check waits for LangChain to load."""
    runner = Runner()
    atexit.register(runner.close)
    return runner
