"""What the student's commands print."""

from collections.abc import Iterable
from itertools import groupby

from rich.console import Console
from rich.text import Text

from toolcourse.course.catalog import Exercise
from toolcourse.grading import feedback
from toolcourse.grading.feedback import Role, Row
from toolcourse.grading.results import ExerciseResult
from toolcourse.student.progress import Standing

STYLES: dict[Role, str] = {
    "title": "bold",
    "passed": "green",
    "failed": "red",
    "unchecked": "yellow",
    "detail": "",
    "hint": "cyan",
    "aside": "dim",
}
MARKS = {"passed": "green", "in progress": "yellow", "not checked": "yellow", "not started": "dim"}
BAR_WIDTH = 30

# Students' text is never read as markup, and a path is never broken across lines.
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def print_result(result: ExerciseResult, *, brief: bool = False) -> None:
    print_rows([feedback.headline(result)] if brief else feedback.rows(result))


def print_rows(rows: Iterable[Row]) -> None:
    """Fold each long row under the start of its own text."""
    for row in rows:
        body = row.text.lstrip(" ")
        lead = row.lead + " " * (len(row.text) - len(body))
        text = Text(body, STYLES[row.role])
        lines = text.wrap(console, max(20, console.width - len(lead))) if console.is_terminal else [text]
        for number, line in enumerate(lines):
            line.rstrip()
            console.print(Text.assemble((" " * len(lead) if number else lead, "dim"), line))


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


def print_list(standings: dict[Exercise, Standing]) -> None:
    width = max(len(exercise.id) for exercise in standings)
    for folder, members in groupby(standings, key=lambda exercise: exercise.folder):
        console.print(folder, style="bold")
        for exercise in members:
            standing = standings[exercise]
            state = f"{standing.score}/{exercise.points}  {standing.status:11}"
            row = Text.assemble(
                f"  {exercise.number:5} {exercise.id:{width}}  ",
                (state, MARKS[standing.status]),
                f"  {exercise.title}",
            )
            if console.is_terminal:
                row.truncate(console.width, overflow="ellipsis")
            console.print(row)
    console.print()
    print_bar(standings.values())
    if any(standing.status == "not checked" for standing in standings.values()):
        console.print("Some answers or checks have changed. `course check --all` updates the scores.")
