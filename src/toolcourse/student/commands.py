"""The student's one-off commands."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cache

from toolcourse.course.catalog import Exercise
from toolcourse.errors import CourseError
from toolcourse.grading.results import summary
from toolcourse.grading.runner import Runner
from toolcourse.student import hints, screen
from toolcourse.student.progress import Progress
from toolcourse.student.screen import console
from toolcourse.student.workspace import Workspace

MOST_IN_FULL = 10  # beyond this many exercises, one that is untouched gets a single line


def check(names: Sequence[str], *, everything: bool, as_json: bool) -> bool:
    """Grade the named exercises, or all, or else the next unfinished one. Returns whether all passed."""
    if names and everything:
        raise CourseError("Give exercises or --all, not both.")
    workspace = Workspace.find()
    progress = Progress(workspace)
    chosen = workspace.exercises if everything else workspace.select(names)
    results = []
    with Runner() as runner:
        if not chosen:
            unfinished = progress.next_unfinished(runner)
            chosen = [unfinished] if unfinished else workspace.exercises
        for exercise in chosen:
            results.append(result := progress.check(exercise, runner))
            if not as_json:
                untouched = len(chosen) > MOST_IN_FULL and progress.standing(exercise).status == "not started"
                screen.print_result(result, brief=untouched or (result.passed and len(chosen) > 1))
    report = summary(results)
    if as_json:
        print(json.dumps(report, indent=2))
    elif len(results) > 1:
        console.print(f"\nTotal {report['score']}/{report['max_score']}", style="bold")
    return all(result.passed for result in results)


def list_exercises(*, as_json: bool) -> None:
    workspace = Workspace.find()
    standings = {exercise: Progress(workspace).standing(exercise) for exercise in workspace.exercises}
    if not as_json:
        screen.print_list(standings)
        return
    rows = [
        {"id": each.id, "chapter": each.chapter, "title": each.title, "points": each.points}
        | {"stub": str(each.stub), "solution": str(each.solution), "checks": str(each.checks)}
        | {"status": standing.status, "score": standing.score}
        for each, standing in standings.items()
    ]
    print(json.dumps(rows, indent=2))


def hint(name: str) -> None:
    workspace = Workspace.find()
    with ExitStack() as cleanup:
        get_runner = cache(lambda: cleanup.enter_context(Runner()))  # most hints need none
        for exercise in _each(workspace, name):
            screen.print_rows(hints.reveal(exercise, Progress(workspace), get_runner))


def solution(name: str) -> None:
    for exercise in _each(Workspace.find(), name):
        if console.is_terminal:
            from rich.syntax import Syntax

            console.print(
                Syntax(exercise.answer_source, "python", theme="ansi_dark", background_color="default")
            )
        else:
            sys.stdout.write(exercise.answer_source)


def reset(name: str) -> None:
    workspace = Workspace.find()
    for exercise in workspace.select([name]):
        if backup := workspace.reset(exercise):
            kept_in = backup.relative_to(workspace.root).as_posix()
            console.print(f"{exercise.stub} is the stub again. Your version is kept in {kept_in}.")
        else:
            console.print(f"{exercise.stub} is the stub again.")


def lab(jupyter_options: Sequence[str]) -> int:
    """Run JupyterLab on the whole work folder, so that a lesson's links reach its exercises."""
    root = Workspace.find().root
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={root}"]
    command += ["--LabApp.default_url=/lab/tree/chapters", *jupyter_options]
    if sys.platform != "win32" and os.geteuid() == 0:
        command.append("--allow-root")  # as in most containers
    # The kernel must be this environment's, even if the user has installed another under the same name.
    environment = {**os.environ, "JUPYTER_PREFER_ENV_PATH": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # or every kernel would compile LangChain anew
    if sys.platform != "win32":
        os.execve(sys.executable, command, environment)  # Ctrl-C and kill then reach Jupyter itself
    return subprocess.call(command, env=environment)


def _each(workspace: Workspace, name: str) -> Iterator[Exercise]:
    """The exercises that a name stands for, each under a heading if there are several."""
    chosen = workspace.select([name])
    for exercise in chosen:
        if len(chosen) > 1:
            console.print(f"\n# {exercise.id}", style="bold")
        yield exercise
