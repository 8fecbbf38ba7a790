"""The `course` command: arguments in, one call, output. Imports wait until a command needs them."""

import io
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from toolcourse.course import catalog
from toolcourse.errors import CourseError

PATH = click.Path(path_type=Path)
one_name = click.argument("name", metavar="ID")
any_names = click.argument("names", metavar="[ID]...", nargs=-1)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
only_option = click.option(
    "--only", metavar="ID,...", multiple=True, help="Only these exercises and chapters."
)
assignment_option = click.option(
    "--assignment", type=PATH, metavar="DIR", help="Your folder with assignment.toml in it."
)


@click.group(invoke_without_command=True, context_settings={"max_content_width": 110})
@click.pass_context
def course(context: click.Context) -> None:
    """A course on LangChain tools. With no command, it grades your current exercise on every save.

    An ID is an exercise's id, its path, its number such as 1.2, or a chapter number.
    """
    if context.invoked_subcommand is None:
        from toolcourse.student import watch, workspace

        watch.start(workspace.Workspace.find())


@course.command(context_settings={"ignore_unknown_options": True})
@click.argument("jupyter_options", nargs=-1)
def lab(jupyter_options: tuple[str, ...]) -> None:
    """Open the lessons in JupyterLab."""
    from toolcourse.student import commands

    sys.exit(commands.lab(jupyter_options))


@course.command()
@any_names
@click.option("--all", "everything", is_flag=True, help="Grade every exercise.")
@json_option
def check(names: tuple[str, ...], everything: bool, as_json: bool) -> None:
    """Grade exercises, or else the next unfinished one."""
    from toolcourse.student import commands

    _exit_unless(commands.check(names, everything=everything, as_json=as_json))


@course.command("list")
@json_option
def list_exercises(as_json: bool) -> None:
    """Show the exercises and your progress."""
    from toolcourse.student import commands

    commands.list_exercises(as_json=as_json)


@course.command()
@one_name
def hint(name: str) -> None:
    """Show the next hint for the first step that fails."""
    from toolcourse.student import commands

    commands.hint(name)


@course.command()
@one_name
def solution(name: str) -> None:
    """Show the reference answer."""
    from toolcourse.student import commands

    commands.solution(name)


@course.command()
@one_name
def reset(name: str) -> None:
    """Restore a stub, keeping a copy of your version."""
    from toolcourse.student import commands

    commands.reset(name)


@course.command()
@click.argument("file", type=PATH, required=False)
@click.option("--embeddings", is_flag=True, help="Get the embedding model of chapter 13 instead.")
def model(file: Path | None, embeddings: bool) -> None:
    """Get a small real model ready on this machine.

    FILE is a GGUF file of your own, to use in place of the course's model.
    """
    from toolcourse.local_model import prepare

    if embeddings and file:
        raise click.UsageError("FILE is a chat model, so it cannot be given with --embeddings.")
    _say(prepare.prepare_embeddings() if embeddings else prepare.prepare(file))


@course.command("try")
@click.argument("target", metavar="ID|FILE")
@click.option("--ask", metavar="TEXT", help="Ask this one question, and stop.")
@click.option("--limit", type=click.IntRange(1), metavar="N", default=8, help="Model calls for a question.")
def try_tools(target: str, ask: str | None, limit: int) -> None:
    """Let a real model use the tools in a file."""
    from toolcourse.student.trying import command

    if ask is not None and not ask.strip():
        raise CourseError("--ask needs a question.")
    _exit_unless(command.try_tools(target, ask, limit))


@course.command()
def doctor() -> None:
    """Check the installation, and any live model."""
    from toolcourse.student import doctor

    _exit_unless(doctor.examine())


@course.command()
@click.argument("folder", type=PATH, metavar="DIR")
@only_option
@assignment_option
def init(folder: Path, only: tuple[str, ...], assignment: Path | None) -> None:
    """Make a work folder, which holds no solutions."""
    from toolcourse.student import handout

    _say(handout.init(folder, assignment, only))


@course.command()
@click.argument("folder", type=PATH, metavar="DIR")
def example(folder: Path) -> None:
    """Copy chapter 14's application, to start your own."""
    from toolcourse.bundles.example import copy_example

    _say(copy_example(folder))


@course.command()
def update() -> None:
    """Bring in newer material, never over your edits."""
    from toolcourse.student import handout

    _say(handout.update())


@course.command()
@click.option("--student", metavar="ID", required=True, help="The ID that your instructor knows you by.")
@click.option("--out", type=PATH, metavar="FILE", help="ID.zip unless given.")
def submit(student: str, out: Path | None) -> None:
    """Show your score, and pack your answers to hand in."""
    from toolcourse.student import submit

    _say(submit.submit(student, out))


@course.command("import")
@click.argument("file", type=PATH, metavar="ZIP")
def import_work(file: Path) -> None:
    """Bring in answers from the site or another copy, keeping what they replace."""
    from toolcourse.student import importing

    _say(importing.import_work(file))


@course.command()
def summary() -> None:
    """Grade everything and print Markdown, for GitHub."""
    from toolcourse.student import submit

    _say(submit.job_summary())


@course.command()
@click.argument("source", type=PATH)
@click.option("--out", type=PATH, metavar="DIR", required=True, help="Where grades and the report go.")
@only_option
@assignment_option
@click.option("--workers", type=click.IntRange(1), metavar="N", help="One a core unless given.")
@click.option("--gradebook", type=PATH, metavar="CSV", help="Your LMS's export of grades, to fill in.")
@click.option("--column", metavar="NAME", help="The gradebook column to fill.")
@click.option("--roster", type=PATH, metavar="CSV", help="GitHub Classroom's roster of accounts.")
@click.option("--student", "students", metavar="NAME", multiple=True, help="Regrade only this student.")
@click.option("--forget", metavar="NAME", multiple=True, help="Drop this student from the graded folder.")
@click.option("--best-attempt", is_flag=True, help="Count the best of several versions of an answer.")
@click.option("--unconfined", is_flag=True, help="Let students' code do whatever your account can.")
def grade(source: Path, out: Path, only: tuple[str, ...], assignment: Path | None, **options: Any) -> None:
    """Grade a class. Run it again to resume, to regrade, or to add latecomers.

    SOURCE is a folder or zip with an entry for each student, or an LMS download.
    """
    from toolcourse.classroom import batch
    from toolcourse.course.assignment import Assignment

    try:
        outcome = batch.grade_class(source, out, Assignment.load(assignment, only), batch.Options(**options))
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from here.", file=sys.stderr)
        sys.exit(130)
    _say(outcome.lines)
    _exit_unless(not outcome.grader_failed)


@course.command()
@click.option("--out", type=PATH, metavar="FILE", default="autograder.zip", show_default=True)
@only_option
@assignment_option
@click.option("--minutes", type=click.IntRange(5), metavar="N", default=10, help="The timeout in Gradescope.")
def gradescope(out: Path, only: tuple[str, ...], assignment: Path | None, minutes: int) -> None:
    """Make the autograder zip for Gradescope."""
    from toolcourse.classroom import gradescope
    from toolcourse.course.assignment import Assignment

    _say(gradescope.build(out, Assignment.load(assignment, only), minutes))


@course.group()
def author() -> None:
    """Write and maintain the course, in a clone."""


@author.command()
@any_names
@click.option("--check", is_flag=True, help="Only compare.")
def stubs(names: tuple[str, ...], check: bool) -> None:
    """Generate exercises/ from solutions/."""
    from toolcourse.authoring import stubs

    if check:
        stubs.require_fresh(catalog.named_or_all(names))
    else:
        _say(stubs.write_stubs(catalog.named_or_all(names)))


@author.command()
@click.argument("paths", type=PATH, nargs=-1)
def outputs(paths: tuple[Path, ...]) -> None:
    """Run lessons, store their outputs, say which changed."""
    from toolcourse.authoring import outputs

    _say(outputs.refresh(paths))


@author.command()
@click.argument("paths", type=PATH, nargs=-1)
def record(paths: tuple[Path, ...]) -> None:
    """Record the local model's replies, and store outputs."""
    from toolcourse.authoring import record

    _say(record.record(paths))


@author.command()
@click.argument("chapter", type=int)
@click.argument("name")
def new(chapter: int, name: str) -> None:
    """Start an exercise."""
    from toolcourse.authoring import stubs

    _say(stubs.new_exercise(chapter, name))


@author.command()
@any_names
@click.option("--feedback", is_flag=True, help="Show what each wrong answer is told.")
def verify(names: tuple[str, ...], feedback: bool) -> None:
    """Prove exercises on their solution, stub and wrong answers."""
    from toolcourse.authoring import verify

    _exit_unless(verify.report(catalog.named_or_all(names), show_feedback=feedback))


@author.command()
@click.option("--check", is_flag=True, help="Only prove that the pins need no compiler on any platform.")
def pins(check: bool) -> None:
    """Move to the newest libraries, and rerun the lessons."""
    from toolcourse.authoring import pins

    _say(pins.check() if check else pins.move())


@author.command("round")
@click.argument("number", type=int)
def blind_round(number: int) -> None:
    """Grade a round of answers that were written blind."""
    from toolcourse.authoring import rounds

    _say(rounds.grade_round(number))


@author.command()
def site() -> None:
    """Build the whole site into _build/. Needs Node."""
    from toolcourse.site import build

    _say(build.build_whole_site())


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        print(line, flush=True)


def _exit_unless(success: bool) -> None:
    sys.exit(0 if success else 1)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # a pipe on Windows has no ✓ otherwise
    try:
        course(prog_name="course")
    except (CourseError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
