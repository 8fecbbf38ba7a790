"""One self-contained page: what needs a decision, what to reteach, and how each student did."""

import base64
import hashlib
import math
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from toolcourse.classroom.grades import Grade
from toolcourse.classroom.marks import Mark, State, is_private
from toolcourse.classroom.notes import Note
from toolcourse.classroom.report import attention, side_by_side
from toolcourse.classroom.report.tally import Tally
from toolcourse.classroom.similarity import Pair
from toolcourse.course.assignment import PRIVATE, Assignment
from toolcourse.course.catalog import Exercise
from toolcourse.grading.results import Failure, StepResult

REPORT = "report.html"
HERE = Path(__file__).parent
MOST_BARS = 12
MOST_PAIRS = 40  # that are shown with their code


@dataclass(frozen=True)
class PrivateFailure:
    file: str
    line: int  # 0 if the run that found it did not say
    step: StepResult
    failure: Failure


@dataclass(frozen=True)
class Student:
    grade: Grade
    states: dict[str, State]  # by exercise id
    private_failures: list[PrivateFailure]
    feedback: str


class Report:
    def __init__(self, assignment: Assignment, pairs: Sequence[Pair]) -> None:
        self._assignment, self._pairs = assignment, pairs
        self._students: list[Student] = []
        self._tally = Tally(assignment.exercises)

    def add(self, grade: Grade, marks: Mapping[Exercise, Mark], feedback: str) -> None:
        self._tally.add(grade.person.student, marks)
        states = {exercise.id: mark.state for exercise, mark in marks.items()}
        self._students.append(Student(grade, states, _private_failures(marks), feedback))

    def render(self, notes: Sequence[Note]) -> bytes:
        grades = [student.grade for student in self._students]
        totals = [grade.total for grade in grades if grade.total is not None]
        script = (HERE / "report.js").read_text(encoding="utf-8")
        pages = Environment(
            loader=FileSystemLoader(HERE), autoescape=True, undefined=StrictUndefined, trim_blocks=True
        )
        page = pages.get_template("report.html").render(
            assignment=self._assignment,
            students=self._students,
            anchors={grade.person.student: f"student-{n}" for n, grade in enumerate(grades)},
            topics=attention.topics(grades, notes),
            totals=totals,
            median=statistics.median(totals or [0]),
            mean=statistics.fmean(totals or [0]),
            bars=_bars(totals, self._assignment.points),
            tally=self._tally,
            pairs=self._pairs,
            comparisons=[side_by_side.of(pair, self._assignment) for pair in self._pairs[:MOST_PAIRS]],
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        return page.encode()


def _private_failures(marks: Mapping[Exercise, Mark]) -> list[PrivateFailure]:
    return [
        PrivateFailure(f"{PRIVATE}/{exercise.checks.name}", check.line, step, check.failure)
        for exercise, mark in marks.items()
        for check in mark.result.checks
        if is_private(check) and check.failure
        for step in mark.result.steps
        if step.number == check.step
    ]


def _bars(totals: Sequence[float], points: float) -> list[tuple[str, int]]:
    """How many totals fall in each range of whole points."""
    top = math.floor(points)
    width = math.ceil((top + 1) / MOST_BARS)
    counts = Counter(int(total) // width for total in totals)
    ranges = [(low, min(low + width - 1, top)) for low in range(0, top + 1, width)]
    return [(f"{low}–{high}" if high > low else str(low), counts[low // width]) for low, high in ranges]
