"""A result as the exercise page shows it: the terminal's words, as a list of steps with their facts."""

from collections.abc import Iterator
from html import escape
from typing import Any

from toolcourse.grading import feedback
from toolcourse.grading.feedback import Row
from toolcourse.grading.results import ExerciseResult


def of(result: ExerciseResult) -> dict[str, Any]:
    """`line` is the student's own, in the one failure that is explained, or 0."""
    to_fix = feedback.steps_to_fix(result)
    failure = result.steps[to_fix[0] - 1].failure if to_fix else None
    line = failure.line if failure else 0
    return {"score": result.score, "toFix": to_fix, "line": line, "html": _as_html(result)}


def _as_html(result: ExerciseResult) -> str:
    title, *rows = feedback.rows(result)
    steps: list[list[Row]] = []
    for row in rows:
        if row.role in feedback.MARKS:
            steps.append([])
        steps[-1].append(row)
    items = "".join(
        f'<li><p class="{step.role}">{escape(step.text)}</p>{"".join(_details(details))}</li>'
        for step, *details in steps
    )
    return f'<p class="score">{escape(title.text)}</p><ol class="steps">{items}</ol>'


def _details(rows: list[Row]) -> Iterator[str]:
    facts: list[tuple[str, list[str]]] = []
    advice = []
    for row in rows:
        if row.label:
            facts.append((row.label, [row.text]))
        elif row.indent > feedback.DETAIL_INDENT:
            facts[-1][1].append(row.text)
        else:
            advice.append(row.text)
    if facts:
        yield "<dl>"
        for label, lines in facts:
            text = "\n".join(lines)
            yield f"<dt>{escape(label)}</dt><dd>{escape(text)}</dd>"
        yield "</dl>"
    yield from (f'<p class="advice">{escape(line)}</p>' for line in advice)
