"""Make a seeded class for the benchmarks, in which the fair score of every answer is known beforehand."""

import csv
import random
import sys
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from toolcourse.authoring.verify import KnownAnswer, known_answers
from toolcourse.bundles.submission import pack
from toolcourse.course.catalog import Exercise

SHARES = {"right": 70, "wrong": 26, "syntax error": 2, "missing": 2}  # of the exercises a student reaches


@dataclass
class Class:
    answers: dict[str, dict[Exercise, str]] = field(default_factory=dict)
    scores: dict[str, int] = field(default_factory=dict)
    kinds: Counter[str] = field(default_factory=Counter)

    def write(self, folder: Path) -> None:
        """As the zips that `course submit` makes."""
        folder.mkdir(parents=True)
        for student, answers in self.answers.items():
            sources = {exercise: source.encode() for exercise, source in answers.items()}
            (folder / f"{student}.zip").write_bytes(pack(student, sources))


def make_class(size: int, exercises: list[Exercise], *, realistic: bool) -> Class:
    """In a realistic class, students stop at points spread evenly over the course, and leave the later stubs
    untouched. Otherwise everyone answers everything, with code that runs.
    """
    chance, made = random.Random(0), Class()
    shares = SHARES if realistic else {kind: SHARES[kind] for kind in ("right", "wrong")}
    for number, place in enumerate(chance.sample(range(size), size)):
        student = f"s{number:04}"
        reached = round(len(exercises) * (place + 0.5) / size) if realistic else len(exercises)
        made.answers[student] = {exercise: exercise.stub_source for exercise in exercises[reached:]}
        made.kinds["untouched"] += len(exercises) - reached
        made.scores[student] = 0
        for exercise in exercises[:reached]:
            (kind,) = chance.choices(list(shares), list(shares.values()))
            made.kinds[kind] += 1
            if kind != "missing":
                answer = chance.choice(_answers(exercise)[kind])
                # A line of code of its own, so that no grader can reuse another student's result.
                made.answers[student][exercise] = f"{answer.source}\nWRITTEN_BY = {student!r}\n"
                made.scores[student] += exercise.points - len(answer.fails)
    return made


def grade_command(source: Path, out: Path, workers: int, exercises: list[Exercise]) -> list[str]:
    only = ",".join(exercise.id for exercise in exercises)
    options = ["--out", str(out), "--workers", str(workers), "--only", only]
    return [sys.executable, "-m", "toolcourse", "grade", str(source), *options]


def read_scores(path: Path, student: str = "student", score: str = "total") -> dict[str, float]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[student]: float(row[score] or "nan") for row in csv.DictReader(file)}


@cache
def _answers(exercise: Exercise) -> dict[str, list[KnownAnswer]]:
    known, every_step = known_answers(exercise), list(range(1, exercise.points + 1))
    return {
        "right": [KnownAnswer("", exercise.answer_source, []), *(each for each in known if not each.fails)],
        "wrong": [each for each in known if each.fails],
        "syntax error": [KnownAnswer("", exercise.answer_source + "\nprint((\n", every_step)],
    }
