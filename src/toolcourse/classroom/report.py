"""One self-contained page on how the class did: its scores, its hardest steps and its commonest errors."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from toolcourse.classroom.graded_folder import Row
from toolcourse.classroom.marking import Marked
from toolcourse.course.assignment import Assignment
from toolcourse.grading.results import Failure

TEMPLATES = Path(__file__).with_name("templates")
MOST_BARS = 16
MOST_LISTED = 10


class Report:
    """Only attempted answers count towards steps and errors: an untouched stub is not a hard step."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._attempts: Counter[str] = Counter()
        self._failed: Counter[tuple[str, int, str]] = Counter()
        self._errors: Counter[tuple[str, str, str]] = Counter()
        self._examples: dict[tuple[str, str, str], Failure] = {}

    def add(self, marked: Marked) -> None:
        for result in (mark.result for mark in marked.marks if mark.state == "graded"):
            self._attempts[result.id] += 1
            failures: dict[tuple[str, str, str], Failure] = {}
            for step in result.steps:
                if failure := step.failure:
                    self._failed[result.id, step.number, step.name] += 1
                    # One exception that breaks every step is one error, whatever each check expected.
                    gist = failure.advice or failure.expected if failure.kind == "mismatch" else ""
                    failures.setdefault((result.id, failure.error or failure.kind, gist), failure)
            self._errors.update(failures.keys())
            for key, failure in failures.items():
                self._examples.setdefault(key, failure)

    def render(self, rows: Sequence[Row], warnings: Sequence[str]) -> bytes:
        totals = [row.total for row in rows if row.total is not None]
        steps = [(*step, failed, self._attempts[step[0]]) for step, failed in self._failed.items()]
        # The extra attempt keeps one failure out of one from outranking thirty out of forty.
        steps.sort(key=lambda step: -step[3] / (step[4] + 1))
        pages = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True, undefined=StrictUndefined)
        page = pages.get_template("report.html").render(
            assignment=self._assignment,
            rows=rows,
            warnings=warnings,
            totals=totals,
            median=statistics.median(totals or [0]),
            mean=statistics.fmean(totals or [0]),
            bars=_bars(totals, math.ceil(self._assignment.points)),
            steps=steps[:MOST_LISTED],
            errors=[(key[0], n, self._examples[key]) for key, n in self._errors.most_common(MOST_LISTED)],
        )
        return page.encode()


def _bars(totals: Sequence[int], points: int) -> list[tuple[str, int]]:
    """How many totals fall in each range of scores."""
    width = math.ceil((points + 1) / MOST_BARS)
    counts = Counter(total // width for total in totals)
    ranges = [(low, min(low + width - 1, points)) for low in range(0, points + 1, width)]
    return [(f"{low}–{high}" if high > low else str(low), counts[low // width]) for low, high in ranges]
