"""The result of grading, which the terminal, notebooks, the browser and batches all share."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

from toolcourse.course.catalog import Exercise

LABEL_WIDTH = 10

Kind = Literal[
    "mismatch",  # the code ran, and did something other than what was expected
    "error",  # it raised an exception that has no kind of its own below
    "unwritten",  # it is still the stub's NotImplementedError
    "missing",  # there is no file, or it lacks a name that the task gives
    "unreadable",  # the file is not Python
    "uninstalled",  # it imports a module that is not there
    "blocked",  # it reached outside its confinement
    "input",  # it waited for someone to type
    "limit",  # it was stopped
    "exit",  # it quit, or crashed Python
    "unchecked",  # the check cannot run here, so nothing is known about the code
]


@dataclass(frozen=True)
class Failure:
    """Why a check failed, in the parts that feedback shows. Any part may be empty."""

    called: str = ""
    got: str = ""
    expected: str = ""
    advice: str = ""
    printed: str = ""
    kind: Kind = "mismatch"
    error: str = ""  # the name of the exception, if there was one
    line: int = 0  # the student's own, if the exception passed through one
    mistake: str = ""  # the title of the error index's entry, if one fits

    @property
    def facts(self) -> dict[str, str]:
        """The parts that are shown under a label, by that label. Empty ones are left out."""
        parts = {"called": self.called, "got": self.got, "expected": self.expected, "printed": self.printed}
        return {label: text for label, text in parts.items() if text}

    @property
    def message(self) -> str:
        new_line = "\n" + " " * LABEL_WIDTH
        rows = [label.ljust(LABEL_WIDTH) + text.replace("\n", new_line) for label, text in self.facts.items()]
        return "\n".join([*rows, self.advice]).strip()


ENDED = Failure(
    advice="The process ended before the checks had finished. Does the code exit, or crash Python?",
    kind="exit",
)


@dataclass(frozen=True)
class CheckResult:
    name: str
    step: int
    failure: Failure | None
    line: int = 0  # in the check file: where it failed, or else where it begins

    @property
    def passed(self) -> bool:
        return self.failure is None

    @property
    def unchecked(self) -> bool:
        return self.failure is not None and self.failure.kind == "unchecked"


@dataclass(frozen=True)
class StepResult:
    number: int
    name: str
    failure: Failure | None  # that of its first failing check


@dataclass(frozen=True)
class ExerciseResult:
    id: str
    step_names: tuple[str, ...]
    checks: tuple[CheckResult, ...]
    see: str = ""  # where the course teaches this

    @classmethod
    def of(cls, exercise: Exercise, checks: Iterable[CheckResult]) -> Self:
        lesson = exercise.lesson
        see = f'See chapter {exercise.chapter}, "{lesson.title}".' if lesson else ""
        return cls(exercise.id, tuple(exercise.steps), tuple(checks), see)

    @classmethod
    def not_run(cls, exercise: Exercise, failure: Failure) -> Self:
        """The result when there is nothing to check: every step fails for the same reason."""
        steps = enumerate(exercise.steps, start=1)
        return cls.of(exercise, [CheckResult(name, number, failure) for number, name in steps])

    @property
    def steps(self) -> list[StepResult]:
        return [StepResult(n, name, self._failure_of(n)) for n, name in enumerate(self.step_names, start=1)]

    @property
    def score(self) -> int:
        return sum(step.failure is None for step in self.steps)

    @property
    def max_score(self) -> int:
        return len(self.step_names)

    @property
    def passed(self) -> bool:
        return self.score == self.max_score

    def to_json(self) -> dict[str, Any]:
        """The form that `course check --json` prints."""
        checks = [
            {
                "name": c.name,
                "step": c.step,
                "passed": c.passed,
                "message": c.failure and c.failure.message or "",
            }
            for c in self.checks
        ]
        return {"id": self.id, "score": self.score, "max_score": self.max_score, "checks": checks}

    def _failure_of(self, step: int) -> Failure | None:
        checks = [check for check in self.checks if check.step == step]
        if not checks:
            return Failure(advice="This step has no checks, so it cannot be earned.")
        # A check that failed settles the step, even if another could not be run.
        failures = [check.failure for check in checks if check.failure]
        return min(failures, key=lambda failure: failure.kind == "unchecked", default=None)


def summary(results: Sequence[ExerciseResult]) -> dict[str, Any]:
    return {
        "score": sum(result.score for result in results),
        "max_score": sum(result.max_score for result in results),
        "exercises": [result.to_json() for result in results],
    }


def dump_checks(checks: Iterable[CheckResult]) -> list[dict[str, Any]]:
    """Check results as plain data, for another process or a file."""
    return [asdict(check) for check in checks]


def load_checks(data: Iterable[dict[str, Any]]) -> list[CheckResult]:
    """The reverse of `dump_checks`."""
    return [
        CheckResult(
            each["name"],
            each["step"],
            Failure(**each["failure"]) if each["failure"] else None,
            each["line"],
        )
        for each in data
    ]


def printable(text: str, longest: int = 2000) -> str:
    """Short, and free of characters that a terminal would obey or a file could not hold."""
    cut = text if len(text) <= longest else text[:longest] + "..."
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", cut)


def completed(
    plan: Sequence[tuple[str, int]], reported: Sequence[CheckResult], unfinished: Failure
) -> list[CheckResult]:
    """A result for each planned check, by name and step: the one reported in its turn, or `unfinished`."""
    return [
        reported[i]
        if i < len(reported) and (reported[i].name, reported[i].step) == (name, step)
        else CheckResult(name, step, unfinished)
        for i, (name, step) in enumerate(plan)
    ]
