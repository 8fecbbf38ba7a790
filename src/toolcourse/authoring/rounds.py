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
    def name(self) -> str:
        return f"{self.exercise.id}:{self.number}"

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
    misjudged = set(json.loads((folder / FIRST_RUN).read_bytes())["misjudged"])
    kinds = {"right": True, "wrong": False}
    names = {kind: {each.name for each in answers(folder) if each.right == kinds[kind]} for kind in kinds}
    return {kind: (len(names[kind] - misjudged), len(names[kind])) for kind in kinds}


def grade_round(number: int) -> Iterator[str]:
    """Show each answer that is misjudged now. Only the first run is recorded."""
    folder = next((each for each in rounds() if int(each.name) == number), None)
    if not folder:
        raise CourseError(f"There is no round {number} in tests/rounds.")
    misjudged = []
    with Runner() as runner:
        for answer in answers(folder):
            result = runner.grade(answer.exercise, answer.source.encode())
            if result.passed != answer.deserves_full_marks:
                misjudged.append(answer.name)
                yield f"--- {answer.name}: {answer.why}\n{feedback.as_text(result)}"
    if not (folder / FIRST_RUN).exists():
        write_atomically(folder / FIRST_RUN, json.dumps({"misjudged": misjudged}, indent=1).encode() + b"\n")
    for kind, (agreed, total) in first_run(folder).items():
        yield f"On the first run, {agreed} of {total} {kind} answers were judged so."
