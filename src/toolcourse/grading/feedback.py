"""Lay a result out for a person to read: as rows, which the terminal, plain text and HTML each draw."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from typing import Literal

from toolcourse.grading.results import LABEL_WIDTH, ExerciseResult, Failure, StepResult

Outcome = Literal["passed", "failed", "unchecked"]
Role = Literal["title", "detail", "hint", "aside"] | Outcome
MARKS: dict[Outcome, str] = {"passed": "✓", "failed": "✗", "unchecked": "?"}
STEP_INDENT, DETAIL_INDENT = 2, 7
HTML_STYLES: dict[Role, str] = {
    "title": "font-weight:bold",
    "passed": "color:#16a34a",
    "failed": "color:#e5484d",
    "unchecked": "color:#d97706",
}


@dataclass(frozen=True)
class Row:
    """One line. Where it is too long for the screen, `text` folds under itself."""

    role: Role
    text: str
    indent: int = 0
    label: str = ""  # what kind of fact `text` is, such as "expected"

    @property
    def lead(self) -> str:
        """All that stands before the text."""
        return " " * self.indent + (self.label.ljust(LABEL_WIDTH) if self.label else "")


def outcome_of(step: StepResult) -> Outcome:
    if step.failure is None:
        return "passed"
    return "unchecked" if step.failure.kind == "unchecked" else "failed"


def steps_to_fix(result: ExerciseResult) -> list[int]:
    """The steps that fail by the answer's fault. No edit can mend one that this machine cannot check."""
    return [step.number for step in result.steps if outcome_of(step) == "failed"]


def overall(result: ExerciseResult) -> Outcome:
    return "passed" if result.passed else "failed" if steps_to_fix(result) else "unchecked"


def headline(result: ExerciseResult) -> Row:
    """The whole result in one row."""
    outcome = overall(result)
    return Row(outcome, f"{MARKS[outcome]} {_score(result)}")


def rows(result: ExerciseResult, *, every_failure: bool = False) -> Iterator[Row]:
    """The feedback. It explains one thing to fix at a time, unless `every_failure` is asked for."""
    yield Row("title", _score(result))
    explained: list[Failure] = []
    for step in result.steps:
        outcome = outcome_of(step)
        yield Row(outcome, f"{MARKS[outcome]} {step.number}  {step.name}", STEP_INDENT)
        if step.failure is None:
            continue
        if outcome == "unchecked":
            yield from _details(step.failure)
            yield Row("detail", "This step could not be checked here, so it is not earned.", DETAIL_INDENT)
        elif not explained or (every_failure and step.failure not in explained):
            yield from _details(step.failure)
            if result.see and not explained:
                yield Row("detail", result.see, DETAIL_INDENT)
            explained.append(step.failure)


def paragraph(role: Role, text: str, indent: int) -> Iterator[Row]:
    """A row for each line of the text."""
    return (Row(role, line, indent) for line in text.split("\n"))


def joined(lines: Iterable[Row]) -> str:
    return "\n".join(row.lead + row.text for row in lines)


def as_text(result: ExerciseResult, *, every_failure: bool = False) -> str:
    return joined(rows(result, every_failure=every_failure))


def as_html(result: ExerciseResult) -> str:
    spans = "\n".join(map(_span, rows(result)))
    return f'<pre class="feedback" style="white-space:pre-wrap;word-break:normal">{spans}</pre>'


def _span(row: Row) -> str:
    style = HTML_STYLES.get(row.role, "")
    return f'<span class="{row.role}" style="{style}">{escape(row.lead + row.text)}</span>'


def _score(result: ExerciseResult) -> str:
    return f"{result.id}  {result.score}/{result.max_score}"


def _details(failure: Failure) -> Iterator[Row]:
    for label, value in failure.facts.items():
        first, *rest = value.rstrip().split("\n")
        yield Row("detail", first, DETAIL_INDENT, label)
        yield from (Row("detail", line, DETAIL_INDENT + LABEL_WIDTH) for line in rest)
    if advice := failure.advice.strip():
        yield from paragraph("detail", advice, DETAIL_INDENT)
