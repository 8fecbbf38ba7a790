"""Count how the class did on each exercise and step, and who made the same mistake."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from toolcourse.classroom.marks import Mark
from toolcourse.course.catalog import Exercise
from toolcourse.grading.results import Failure

MOST_LISTED = 10


@dataclass
class Counts:
    exercise: Exercise
    standings: Counter[str] = field(default_factory=Counter)
    failed_steps: Counter[int] = field(default_factory=Counter)

    @property
    def attempts(self) -> int:
        return self.standings["passed"] + self.standings["tried"]

    @property
    def reteach(self) -> bool:
        """Whether fewer than half of those who were graded passed."""
        return 2 * self.standings["passed"] < self.standings.total() - self.standings["ungraded"]


@dataclass
class Mistake:
    exercise: Exercise
    failure: Failure  # only the parts that are the same for all of these students
    students: list[str] = field(default_factory=list)


class Tally:
    """Only attempted answers count towards steps and mistakes: an untouched stub is not a hard step."""

    def __init__(self, exercises: Sequence[Exercise]) -> None:
        self.exercises = {exercise: Counts(exercise) for exercise in exercises}
        self._mistakes: dict[tuple[str, ...], Mistake] = {}

    def add(self, student: str, marks: Mapping[Exercise, Mark]) -> None:
        for exercise, mark in marks.items():
            counts = self.exercises[exercise]
            if mark.state != "graded":
                counts.standings[mark.state] += 1
                continue
            counts.standings["passed" if mark.result.passed else "tried"] += 1
            for step in mark.result.steps:
                if step.failure:
                    counts.failed_steps[step.number] += 1
                    self._add_mistake(student, exercise, step.failure)

    def hardest_steps(self) -> list[tuple[Counts, int, int]]:
        """Each with its number, and how many failed it."""
        steps = [(each, *step) for each in self.exercises.values() for step in each.failed_steps.items()]
        # The extra attempt keeps one failure out of one from outranking thirty out of forty.
        return sorted(steps, key=lambda step: -step[2] / (step[0].attempts + 1))[:MOST_LISTED]

    def commonest_mistakes(self) -> list[Mistake]:
        return sorted(self._mistakes.values(), key=lambda each: -len(each.students))[:MOST_LISTED]

    def _add_mistake(self, student: str, exercise: Exercise, failure: Failure) -> None:
        failure = replace(failure, got=_without_place(failure))
        mistake = self._mistakes.setdefault((exercise.id, *_identity(failure)), Mistake(exercise, failure))
        if mistake.students[-1:] != [student]:  # one exception that breaks every step is one mistake
            mistake.students.append(student)
            mistake.failure = _in_common(mistake.failure, failure)


def _identity(failure: Failure) -> tuple[str, ...]:
    """What makes two failures the same mistake."""
    if failure.mistake:
        return (failure.mistake,)
    if failure.kind == "mismatch":
        return failure.called, failure.got, failure.expected, failure.advice
    return failure.kind, failure.got or failure.advice


def _without_place(failure: Failure) -> str:
    """The same slip lies on another line, in a file of another name, for each student."""
    return re.sub(rf" at \S+:{failure.line}\b", "", failure.got) if failure.line else failure.got


def _in_common(first: Failure, second: Failure) -> Failure:
    def same(one: str, other: str) -> str:
        return "\n".join(line for line in one.split("\n") if line in other.split("\n"))

    return replace(
        first,
        called=same(first.called, second.called),
        got=same(first.got, second.got),
        expected=same(first.expected, second.expected),
        advice=same(first.advice, second.advice),
        printed="",
    )
