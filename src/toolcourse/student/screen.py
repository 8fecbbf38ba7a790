"""What the student's commands print."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from rich.console import Console
from rich.text import Text

from toolcourse.course.catalog import Exercise
from toolcourse.grading import feedback
from toolcourse.grading.results import ExerciseResult
from toolcourse.student.progress import Standing

STYLES = {"title": "bold", "passed": "green", "failed": "red", "detail": ""}
MARKS = {"passed": "green", "in progress": "yellow", "not checked": "yellow", "not started": "dim"}
BAR_WIDTH = 30

# Students' text is never read as markup, and a path is never broken across lines.
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def print_result(result: ExerciseResult, *, brief: bool = False) -> None:
    for role, line in feedback.lines(result):
        if brief:
            console.print(
                f"{'✓' if result.passed else '✗'} {line}", style="green" if result.passed else "red"
            )
            return
        _print_wrapped(line, STYLES[role])


def print_heading(exercise: Exercise) -> None:
    console.print(exercise.title, style="bold")
    console.print(Text.assemble(("edit    ", "dim"), str(exercise.stub)))
    if exercise.lesson:
        console.print(Text.assemble(("lesson  ", "dim"), str(exercise.lesson.path)))
    console.print()


def print_bar(standings: Iterable[Standing]) -> None:
    passed = [standing.status == "passed" for standing in standings]
    filled = BAR_WIDTH * sum(passed) // len(passed)
    count = f"  {sum(passed)}/{len(passed)} exercises passed\n"
    console.print(Text.assemble(("█" * filled, "green"), ("░" * (BAR_WIDTH - filled), "dim"), count))


def print_hints(exercise: Exercise, hints: Sequence[str]) -> None:
    for number, hint in enumerate(hints, start=1):
        console.print(f"Hint {number} of {len(exercise.hints)}", style="cyan")
        for line in hint.split("\n"):
            _print_wrapped(f"  {line}")
    if len(hints) == len(exercise.hints) and (exercise.root / exercise.solution).is_file():
        console.print(f"That is every hint. `course solution {exercise.id}` shows an answer.", style="dim")


def print_list(standings: dict[Exercise, Standing]) -> None:
    width = max(len(exercise.id) for exercise in standings)
    for folder, members in groupby(standings, key=lambda exercise: exercise.folder):
        console.print(folder, style="bold")
        for exercise in members:
            standing = standings[exercise]
            state = f"{standing.score}/{exercise.points}  {standing.status:11}"
            row = Text.assemble(
                f"  {exercise.id:{width}}  ", (state, MARKS[standing.status]), f"  {exercise.title}"
            )
            if console.is_terminal:
                row.truncate(console.width, overflow="ellipsis")
            console.print(row)
    console.print()
    print_bar(standings.values())


def _print_wrapped(line: str, style: str = "") -> None:
    """Fold a long line under its own indent, and a `called`, `got` or `expected` row under its value."""
    body = line.lstrip(" ")
    label = body[:10] if body[:10].rstrip() in ("called", "got", "expected", "printed") else ""
    lead = line[: len(line) - len(body)] + label
    text = Text(body[len(label) :], style)
    rows = text.wrap(console, max(20, console.width - len(lead))) if console.is_terminal else [text]
    for number, row in enumerate(rows):
        row.rstrip()
        console.print(Text.assemble((" " * len(lead) if number else lead, "dim"), row))
