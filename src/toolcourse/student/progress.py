"""What a student has passed and which hints they have seen.

Each exercise has its own small file, so that watch mode and a notebook cannot overwrite each other's news.
Everything here can be rebuilt by `course check --all`.
"""

import contextlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from toolcourse.course.catalog import Exercise
from toolcourse.files import STATE, fingerprint, write_atomically
from toolcourse.grading.results import ExerciseResult
from toolcourse.grading.runner import Runner
from toolcourse.student.workspace import Workspace

FORMAT = 1
Status = Literal["not started", "not checked", "in progress", "passed"]


@dataclass(frozen=True)
class Standing:
    status: Status
    score: int = 0


@dataclass(frozen=True)
class Progress:
    workspace: Workspace

    def check(self, exercise: Exercise, runner: Runner) -> ExerciseResult:
        """Grade the student's file and remember the score."""
        version = self._version(exercise)  # first: if a save lands meanwhile, the score will not be trusted
        result = runner.grade_file(exercise, self.workspace.file(exercise))
        self._update(exercise, version=version, score=result.score)
        return result

    def standing(self, exercise: Exercise) -> Standing:
        """A score holds only for the file and the checks that gave it."""
        if fingerprint(self._source(exercise)) == fingerprint(exercise.stub_source.encode()):
            return Standing("not started")
        record = self._read(exercise)
        if record.get("version") != self._version(exercise):
            return Standing("not checked")
        return Standing("passed" if record["score"] == exercise.points else "in progress", record["score"])

    def next_unfinished(self, runner: Runner, after: Exercise | None = None) -> Exercise | None:
        """The first exercise that does not pass, going round from `after`. Grades any unchecked work."""
        everything = self.workspace.exercises
        start = everything.index(after) + 1 if after else 0
        for exercise in everything[start:] + everything[:start]:
            if self.standing(exercise).status == "not checked":
                self.check(exercise, runner)
            if self.standing(exercise).status != "passed":
                return exercise
        return None

    def reveal_hint(self, exercise: Exercise) -> list[str]:
        """The hints seen so far, and one more if there is one."""
        seen = min(self._read(exercise).get("hints", 0) + 1, len(exercise.hints))
        self._update(exercise, hints=seen)
        return exercise.hints[:seen]

    def _source(self, exercise: Exercise) -> bytes:
        try:
            return self.workspace.file(exercise).read_bytes()
        except OSError:
            return b""  # grading it says what is wrong

    def _version(self, exercise: Exercise) -> str:
        return fingerprint(self._source(exercise) + (exercise.root / exercise.checks).read_bytes())

    def _path(self, exercise: Exercise) -> Path:
        return self.workspace.root / STATE / "progress" / f"{exercise.id}.json"

    def _read(self, exercise: Exercise) -> dict[str, Any]:
        with contextlib.suppress(OSError, ValueError, TypeError):
            return dict(json.loads(self._path(exercise).read_bytes()))
        return {}

    def _update(self, exercise: Exercise, **news: Any) -> None:
        record = {**self._read(exercise), **news, "format": FORMAT}
        with contextlib.suppress(OSError):  # a read-only folder can still be graded
            write_atomically(self._path(exercise), json.dumps(record).encode())
