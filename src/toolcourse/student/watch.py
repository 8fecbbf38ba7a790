"""Watch mode: a verdict on every save."""

import itertools
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress

from toolcourse.course.catalog import Exercise
from toolcourse.grading.feedback import Row, steps_to_fix
from toolcourse.grading.results import ExerciseResult
from toolcourse.grading.runner import Runner
from toolcourse.student import hints, screen
from toolcourse.student.progress import Progress, Standing
from toolcourse.student.saves import Saves
from toolcourse.student.screen import console
from toolcourse.student.workspace import Workspace

TICK = 0.005
TICKS_PER_SWEEP = 10  # the file in hand is looked at on every tick, and the rest on every tenth
ALL_DONE = "Every exercise passes. `course submit --student ID` packs your work."
ALL_DONE_HERE = "Every step that this machine can check passes. `course submit --student ID` packs your work."


def start(workspace: Workspace) -> None:
    """Watch for saves; or, with no terminal, report on the next unfinished exercise."""
    with Runner() as runner:
        if sys.stdin.isatty() and sys.stdout.isatty():
            console.print("Loading LangChain. The first start takes longest.", style="dim")
            Watch(workspace, runner).run()
            return
        progress = Progress(workspace)
        exercise = progress.next_unfinished(runner)
        screen.print_bar(map(progress.standing, workspace.exercises))
        if exercise:
            screen.print_heading(exercise)
            screen.print_result(progress.check(exercise, runner))
        else:
            console.print(_farewell(map(progress.standing, workspace.exercises)))


def _farewell(standings: Iterable[Standing]) -> str:
    return ALL_DONE if all(standing.status == "passed" for standing in standings) else ALL_DONE_HERE


class Watch:
    current: Exercise
    result: ExerciseResult

    def __init__(self, workspace: Workspace, runner: Runner) -> None:
        self.workspace, self.runner, self.progress = workspace, runner, Progress(workspace)
        self.by_path = {workspace.file(exercise): exercise for exercise in workspace.exercises}
        self.saves = Saves(self.by_path)
        self.current = self.progress.next_unfinished(runner) or workspace.exercises[-1]
        self.refresh_standings()

    def run(self) -> None:
        from prompt_toolkit.input import create_input

        keyboard = create_input()
        self.check(self.current)
        with keyboard.raw_mode():
            for tick in itertools.count():
                for key in keyboard.read_keys():
                    if key.data.lower() in ("q", "\x03", "\x04"):
                        return
                    if key.data.lower() == "t":
                        with keyboard.cooked_mode():
                            self.try_with_a_model()
                    self.press(key.data.lower())
                if keyboard.closed:
                    return
                self.look(sweep=tick % TICKS_PER_SWEEP == 0)
                time.sleep(TICK)

    def look(self, *, sweep: bool) -> None:
        if self.saves.changed(self.workspace.file(self.current)):
            self.check(self.current)
        if sweep and (saved := self.saves.touched()):
            for path in saved:
                self.check(self.by_path[path])

    def press(self, key: str) -> None:
        everything = self.workspace.exercises
        if key == "h":
            self.draw(hints.reveal(self.current, self.progress, lambda: self.runner))
        elif key == "n":
            following = self.progress.next_unfinished(self.runner, after=self.current)
            self.refresh_standings()
            self.check(following or self.current)
        elif key == "p":
            self.check(everything[max(0, everything.index(self.current) - 1)])

    def try_with_a_model(self) -> None:
        """In a process of its own, so that the student's code and the model end with the conversation."""
        console.clear()
        command = [sys.executable, "-m", "toolcourse", "try", self.current.id]
        with suppress(KeyboardInterrupt, EOFError):
            if subprocess.run(command, cwd=self.workspace.root).returncode:
                input("\nPress Enter to go back.")
        self.check(self.current)

    def refresh_standings(self) -> None:
        self.standings = {exercise: self.progress.standing(exercise) for exercise in self.workspace.exercises}

    def check(self, exercise: Exercise) -> None:
        self.current = exercise
        self.saves.mark_seen(self.workspace.file(exercise))
        self.result = self.progress.check(exercise, self.runner)
        self.standings[exercise] = self.progress.standing(exercise)
        self.draw([])

    def draw(self, hint_rows: list[Row]) -> None:
        with console:  # one write, so no flicker
            console.clear()
            screen.print_bar(self.standings.values())
            screen.print_heading(self.current)
            screen.print_result(self.result)
            console.print()
            if hint_rows:
                screen.print_rows(hint_rows)
                console.print()
            if all(standing.finished for standing in self.standings.values()):
                console.print(_farewell(self.standings.values()), style="bold green")
            elif self.result.passed:
                console.print("Passed. Press n for the next exercise.", style="bold green")
            elif not steps_to_fix(self.result):
                console.print(
                    "Nothing more can be checked here. Press n for the next exercise.", style="bold"
                )
            elif self.standings[self.current].status == "not started":
                console.print("Read the lesson (`course lab` opens it), then edit the file and save.")
            keys = "h hint   t try with a model   n next   p previous   q quit"
            console.print(f"{keys}   checked at {time.strftime('%H:%M:%S')}", style="dim")
