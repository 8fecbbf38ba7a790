"""Lay a result out for a person to read."""

from collections.abc import Iterator
from html import escape
from typing import Literal

from toolcourse.grading.results import ExerciseResult, Failure

Role = Literal["title", "passed", "failed", "detail"]
HTML_STYLES = {
    "title": "font-weight:bold",
    "passed": "color:#16a34a",
    "failed": "color:#e5484d",
    "detail": "",
}


def lines(result: ExerciseResult, *, every_failure: bool = False) -> Iterator[tuple[Role, str]]:
    """The feedback, line by line. One thing to fix at a time, unless `every_failure` is asked for."""
    yield "title", f"{result.id}  {result.score}/{result.max_score}"
    explained: list[Failure] = []
    for step in result.steps:
        if step.failure is None:
            yield "passed", f"  ✓ {step.number}  {step.name}"
            continue
        yield "failed", f"  ✗ {step.number}  {step.name}"
        if not explained or (every_failure and step.failure not in explained):
            message = step.failure.message if explained else f"{step.failure.message}\n{result.see}"
            yield from (("detail", f"       {line}") for line in message.strip().split("\n"))
            explained.append(step.failure)


def as_text(result: ExerciseResult, *, every_failure: bool = False) -> str:
    return "\n".join(text for _, text in lines(result, every_failure=every_failure))


def as_html(result: ExerciseResult) -> str:
    rows = (
        f'<span class="{role}" style="{HTML_STYLES[role]}">{escape(t)}</span>' for role, t in lines(result)
    )
    return '<pre class="feedback" style="white-space:pre-wrap">' + "\n".join(rows) + "</pre>"
