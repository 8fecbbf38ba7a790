"""What a student has passed and which hints they have seen. `course check --all` can rebuild the scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from toolcourse.course.catalog import Exercise
from toolcourse.course.settings import ANY_STEP
from toolcourse.course.untouched import is_stub
from toolcourse.files import STATE, fingerprint
from toolcourse.grading.feedback import steps_to_fix
from toolcourse.grading.results import ExerciseResult
from toolcourse.grading.runner import Runner
from toolcourse.student.record import Record
from toolcourse.student.workspace import Workspace

Status = Literal["not started", "not checked", "in progress", "passed"]


@dataclass(frozen=True)
class Standing:
    status: Status
    score: int = 0
    finished: bool = False  # nothing is left to fix, though a step may be one that this machine cannot check


@dataclass(frozen=True)
class Progress:
    workspace: Workspace

    def check(self, exercise: Exercise, runner: Runner) -> ExerciseResult:
        """Grade the student's file and remember the score."""
        version = self._version(exercise)  # first: if a save lands meanwhile, the score will not be trusted
        result = runner.grade_file(exercise, self.workspace.file(exercise))
        record = replace(
            self._record(exercise), version=version, score=result.score, to_fix=steps_to_fix(result)
        )
        record.write(self._path(exercise))
        return result

    def standing(self, exercise: Exercise) -> Standing:
        """A score holds only for the file and the checks that gave it."""
        record = self._record(exercise)
        is_current = record.version == self._version(exercise)
        nothing_to_fix = is_current and record.to_fix == []
        if is_stub(exercise, self._source(exercise)):
            return Standing("not started", finished=nothing_to_fix)
        if not is_current:
            return Standing("not checked")
        if record.score == exercise.points:
            return Standing("passed", record.score, finished=True)
        return Standing("in progress", record.score, finished=nothing_to_fix)

    def next_unfinished(self, runner: Runner, after: Exercise | None = None) -> Exercise | None:
        """The first exercise with something to fix, going round from `after`. Grades any unchecked work."""
        everything = self.workspace.exercises
        start = everything.index(after) + 1 if after else 0
        for exercise in everything[start:] + everything[:start]:
            if self.standing(exercise).status == "not checked":
                self.check(exercise, runner)
            if not self.standing(exercise).finished:
                return exercise
        return None

    def first_to_fix(self, exercise: Exercise, get_runner: Callable[[], Runner]) -> int | None:
        """The first step that the saved file fails. It is graded only if that is not known."""
        record = self._record(exercise)
        if record.version == self._version(exercise) and record.to_fix is not None:
            return min(record.to_fix, default=None)
        if is_stub(exercise, self._source(exercise)):
            return 1  # a stub earns nothing
        return min(steps_to_fix(self.check(exercise, get_runner())), default=None)

    def reveal_hint(self, exercise: Exercise, step: int) -> tuple[str, ...]:
        """The step's hints that have been seen so far, and one more if there is one."""
        record = self._record(exercise)
        # Hints seen for the exercise as a whole covered each of its steps, so they count for each.
        seen = max(record.hints, record.step_hints.get(str(step), 0))
        shown = exercise.settings.hints[step][: seen + 1]
        if step == ANY_STEP:
            record = replace(record, hints=len(shown))
        else:
            record = replace(record, step_hints={**record.step_hints, str(step): len(shown)})
        record.write(self._path(exercise))
        return shown

    def _source(self, exercise: Exercise) -> bytes:
        try:
            return self.workspace.file(exercise).read_bytes()
        except OSError:
            return b""  # grading it says what is wrong

    def _version(self, exercise: Exercise) -> str:
        return fingerprint(self._source(exercise) + (exercise.root / exercise.checks).read_bytes())

    def _path(self, exercise: Exercise) -> Path:
        """A file for each exercise, so that watch mode and a notebook cannot overwrite each other's news."""
        return self.workspace.root / STATE / "progress" / f"{exercise.id}.json"

    def _record(self, exercise: Exercise) -> Record:
        return Record.read(self._path(exercise))
