"""Rounds of answers written without sight of the checks, and how each fared the first time it was graded.

tests/rounds/N/ID.toml holds round N's answers to one exercise, and first_run.json what came of them.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from toolcourse.course import catalog
from toolcourse.course.catalog import Exercise, read_toml
from toolcourse.errors import CourseError
from toolcourse.files import write_atomically
from toolcourse.grading import feedback
from toolcourse.grading.runner import Runner

FIRST_RUN = "first_run.json"


@dataclass(frozen=True)
class BlindAnswer:
    exercise: Exercise
    number: int
    right: bool  # as its writer labelled it, which is what the first run is scored by
    why: str
    source: str
    relabelled: str = ""  # why the writer's label is mistaken, if it is

    @property
    def deserves_full_marks(self) -> bool:
        return self.right != bool(self.relabelled)


def rounds() -> list[Path]:
    return sorted(
        (catalog.course_root() / "tests" / "rounds").glob("[0-9]*"), key=lambda path: int(path.name)
    )


def answers(folder: Path) -> list[BlindAnswer]:
    return [
        BlindAnswer(exercise, number, **entry)
        for exercise in catalog.select((path.stem for path in folder.glob("*.toml")), catalog.exercises())
        for number, entry in enumerate(read_toml(folder / f"{exercise.id}.toml")["answer"], start=1)
    ]


def first_run(folder: Path) -> dict[str, tuple[int, int]]:
    """For the right and the wrong answers: how many were judged as labelled, and how many there are."""
    misjudged, written = _recorded(folder), answers(folder)
    agreed = [each for each in written if each.number not in misjudged[each.exercise.id]]
    return {
        label: (sum(each.right == right for each in agreed), sum(each.right == right for each in written))
        for label, right in [("right", True), ("wrong", False)]
    }


def grade_round(number: int) -> Iterator[str]:
    """Grade the exercises that this round has not yet tried, and record what was misjudged."""
    folder = next((each for each in rounds() if int(each.name) == number), None)
    if not folder:
        raise CourseError(f"There is no round {number} in tests/rounds.")
    misjudged = _recorded(folder)
    with Runner() as runner:
        for answer in [each for each in answers(folder) if each.exercise.id not in misjudged]:
            numbers = misjudged.setdefault(answer.exercise.id, [])
            result = runner.grade(answer.exercise, answer.source.encode())
            if result.passed != answer.right:
                numbers.append(answer.number)
                yield f"--- answer {answer.number}: {answer.why}\n{feedback.as_text(result)}"
    write_atomically(folder / FIRST_RUN, json.dumps(misjudged, indent=1).encode() + b"\n")
    for label, (agreed, total) in first_run(folder).items():
        yield f"On the first run, {agreed} of {total} {label} answers were judged so."


def _recorded(folder: Path) -> dict[str, list[int]]:
    """For each exercise that has had its first run, the numbers of the answers that were misjudged."""
    return json.loads((folder / FIRST_RUN).read_bytes()) if (folder / FIRST_RUN).exists() else {}
