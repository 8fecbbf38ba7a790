"""Check an exercise, or ask for a hint, from a notebook cell."""

import atexit
from dataclasses import dataclass
from functools import cache

from toolcourse.course.catalog import Exercise
from toolcourse.errors import CourseError
from toolcourse.grading import feedback
from toolcourse.grading.results import ExerciseResult
from toolcourse.grading.runner import Runner
from toolcourse.student import hints
from toolcourse.student.progress import Progress
from toolcourse.student.workspace import Workspace


@dataclass(frozen=True, repr=False)
class Verdict:
    """What `check` returns. It is true only if every step passed."""

    results: list[ExerciseResult]
    cell: int | None = None  # the run of a cell that has shown it already, and must not show it again

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self.results)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"Verdict(passed={self.passed})" if self._is_on_show() else self._text()

    def _ipython_display_(self) -> None:
        if not self._is_on_show():
            self._show()

    def _is_on_show(self) -> bool:
        return self.cell is not None and self.cell == _running_cell()

    def _text(self) -> str:
        return "\n\n".join(map(feedback.as_text, self.results))

    def _repr_html_(self) -> str:
        return "".join(map(feedback.as_html, self.results))

    def _show(self) -> None:
        from IPython.display import display

        forms = {"text/plain": self._text(), "text/html": self._repr_html_()}
        display(forms, raw=True)  # type: ignore[no-untyped-call]


def check(name: str | float) -> Verdict:
    """Grade the saved file of an exercise, or of each exercise in a chapter, and show the result."""
    workspace = Workspace.find()
    results = [Progress(workspace).check(each, _runner()) for each in _meant_by(name, workspace)]
    verdict = Verdict(results, _running_cell())
    if verdict.cell is not None:
        verdict._show()
    return verdict


def hint(name: str | float) -> None:
    """Show the next hint for the first step that the saved file fails."""
    workspace = Workspace.find()
    chosen = _meant_by(name, workspace)
    for exercise in chosen:
        if len(chosen) > 1:
            print(f"\n# {exercise.id}")
        print(feedback.joined(hints.reveal(exercise, Progress(workspace), _runner)))


def _meant_by(name: str | float, workspace: Workspace) -> list[Exercise]:
    if isinstance(name, float) and any(each.number == f"{name}0" for each in workspace.assignment.known):
        raise CourseError(f'Python reads {name} and {name}0 as one number. Write "{name}" or "{name}0".')
    return workspace.select([str(name)])


def _running_cell() -> int | None:
    """The count of the cell that is running, or None outside IPython."""
    from IPython.core.getipython import get_ipython

    shell = get_ipython()
    return shell.execution_count if shell else None


@cache
def _runner() -> Runner:
    """One for the kernel's lifetime, so that only the first check waits for LangChain to load."""
    runner = Runner()
    atexit.register(runner.close)
    return runner
