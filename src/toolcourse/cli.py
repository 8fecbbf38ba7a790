"""The `course` command: arguments in, one call, output. Imports wait until a command needs them."""

import io
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from toolcourse import catalog
from toolcourse.errors import CourseError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
author = typer.Typer(
    help="Write and maintain the course, in a clone.", no_args_is_help=True, rich_markup_mode=None
)
app.add_typer(author, name="author")

NAME_HELP = "An exercise's id or path, or a chapter number."
Name = Annotated[str, typer.Argument(metavar="ID", help=NAME_HELP)]
Names = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help=NAME_HELP)]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Only = Annotated[
    list[str] | None, typer.Option(metavar="ID,...", help="Only these exercises and chapter numbers.")
]
AssignmentFolder = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Your folder with assignment.toml in it.")
]


@app.callback(invoke_without_command=True)
def watch(context: typer.Context) -> None:
    """A course on LangChain tools. With no command, it grades your current exercise on every save."""
    if context.invoked_subcommand is None:
        from toolcourse.student import watch, workspace

        watch.start(workspace.Workspace.find())


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(context: typer.Context) -> None:
    """Open the lessons in JupyterLab. Further options go to Jupyter."""
    from toolcourse.student import commands

    raise typer.Exit(commands.lab(context.args))


@app.command()
def check(
    names: Names = None,
    everything: Annotated[bool, typer.Option("--all", help="Grade every exercise.")] = False,
    as_json: AsJson = False,
) -> None:
    """Grade exercises; with none named, the next unfinished one."""
    from toolcourse.student import commands

    _exit_unless(commands.check(names or [], everything=everything, as_json=as_json))


@app.command("list")
def list_exercises(as_json: AsJson = False) -> None:
    """Show the exercises and your progress."""
    from toolcourse.student import commands

    commands.list_exercises(as_json=as_json)


@app.command()
def hint(name: Name) -> None:
    """Show the next hint."""
    from toolcourse.student import commands

    commands.hint(name)


@app.command()
def solution(name: Name) -> None:
    """Show the reference answer."""
    from toolcourse.student import commands

    commands.solution(name)


@app.command()
def reset(name: Name) -> None:
    """Restore a stub, keeping a copy of your version."""
    from toolcourse.student import commands

    commands.reset(name)


@app.command()
def doctor() -> None:
    """Check the installation, and the live model if one is set."""
    from toolcourse.student import doctor

    _exit_unless(doctor.examine())


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    only: Only = None,
    assignment: AssignmentFolder = None,
) -> None:
    """Make a work folder, which holds no solutions."""
    from toolcourse.student import handout

    _say(handout.init(folder, assignment, only or []))


@app.command()
def update() -> None:
    """Bring in newer material, never over your edits."""
    from toolcourse.student import handout

    _say(handout.update())


@app.command()
def submit(
    student: Annotated[str, typer.Option(metavar="ID", help="The ID that your instructor knows you by.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="ID.zip unless given.")] = None,
) -> None:
    """Show your score, and pack your answers into a zip to hand in."""
    from toolcourse.student import submit

    _say(submit.submit(student, out))


@app.command()
def summary() -> None:
    """Grade every exercise and print Markdown, as the GitHub workflow does."""
    from toolcourse.student import submit

    _say(submit.job_summary())


@app.command()
def grade(
    source: Annotated[
        Path, typer.Argument(metavar="SOURCE", help="A folder or zip of students, or an LMS download.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where grades, feedback and the report go.")],
    only: Only = None,
    assignment: AssignmentFolder = None,
    workers: Annotated[int | None, typer.Option(metavar="N", min=1, help="One a core unless given.")] = None,
    gradebook: Annotated[
        Path | None, typer.Option(metavar="CSV", help="A Canvas export or Moodle worksheet to fill in.")
    ] = None,
    column: Annotated[str | None, typer.Option(metavar="NAME", help="The gradebook column to fill.")] = None,
    best_attempt: Annotated[
        bool, typer.Option("--best-attempt", help="Count the best of several versions of an answer.")
    ] = False,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="Let students' code do whatever your account can.")
    ] = False,
) -> None:
    """Grade a class. Run it again to resume or to regrade."""
    from toolcourse.assignment import Assignment
    from toolcourse.classroom import batch

    options = batch.Options(workers, gradebook, column, best_attempt, unconfined)
    try:
        _say(batch.grade_class(source, out, Assignment.load(assignment, only or []), options))
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from here.", file=sys.stderr)
        raise


@app.command()
def gradescope(
    out: Annotated[Path, typer.Option(metavar="FILE")] = Path("autograder.zip"),
    only: Only = None,
    assignment: AssignmentFolder = None,
    minutes: Annotated[int, typer.Option(metavar="N", min=5, help="The timeout set in Gradescope.")] = 10,
) -> None:
    """Make the autograder zip for Gradescope."""
    from toolcourse.assignment import Assignment
    from toolcourse.classroom import gradescope

    _say(gradescope.build(out, Assignment.load(assignment, only or []), minutes))


@author.command()
def stubs(
    names: Names = None, check: Annotated[bool, typer.Option("--check", help="Only compare.")] = False
) -> None:
    """Generate exercises/ from solutions/."""
    from toolcourse.publish import stubs

    if check:
        stubs.require_fresh(_authored(names))
    else:
        _say(stubs.write_stubs(_authored(names)))


@author.command()
def outputs(paths: Annotated[list[Path] | None, typer.Argument(help="Lessons or chapters.")] = None) -> None:
    """Run lessons, store their outputs and say which changed."""
    from toolcourse.publish import outputs

    _say(outputs.refresh(paths or []))


@author.command()
def new(chapter: int, name: str) -> None:
    """Start an exercise."""
    from toolcourse.publish import stubs

    _say(stubs.new_exercise(chapter, name))


@author.command()
def verify(
    names: Names = None,
    feedback: Annotated[
        bool, typer.Option("--feedback", help="Show what each wrong answer is told.")
    ] = False,
) -> None:
    """Prove exercises against their solution, stub and wrong answers."""
    from toolcourse.publish import verify

    _exit_unless(verify.report(_authored(names), show_feedback=feedback))


@author.command()
def site() -> None:
    """Build the whole site into _build/, with its in-page grader. Needs Node."""
    from toolcourse.publish.site import build

    _say(build.build_whole_site())


def _authored(names: list[str] | None) -> list[catalog.Exercise]:
    return catalog.select(names, catalog.exercises()) if names else catalog.exercises()


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        print(line, flush=True)


def _exit_unless(success: bool) -> None:
    raise typer.Exit(0 if success else 1)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # a pipe on Windows has no ✓ otherwise
    try:
        app(prog_name="course")
    except (CourseError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
