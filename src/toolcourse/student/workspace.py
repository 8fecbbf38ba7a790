"""The folder that a student works in: a clone, or one made by `course init`."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from toolcourse.course.assignment import Assignment
from toolcourse.course.catalog import Exercise
from toolcourse.errors import CourseError
from toolcourse.files import STATE, replace_with_backup

ASSIGNMENT = f"{STATE}/assignment"  # the public part of one, in a folder that an instructor handed out


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def find(cls, start: Path | None = None) -> Self:
        """The nearest folder upward that holds `exercises/`."""
        start = (start or Path.cwd()).resolve()
        for folder in (start, *start.parents):
            holds_checks = folder.name == "tests" and (folder.parent / "exercises").is_dir()
            if (folder / "exercises").is_dir() and not holds_checks:
                return cls(folder)
        raise CourseError(
            f"{start} is not in a work folder: neither it nor a folder above it holds exercises/. "
            "Change to your work folder, or make one with `course init DIR`."
        )

    @cached_property
    def assignment(self) -> Assignment:
        folder = self.root / ASSIGNMENT
        return Assignment.load(folder if folder.is_dir() else None)

    @property
    def exercises(self) -> list[Exercise]:
        return self.assignment.exercises

    def select(self, names: Iterable[str]) -> list[Exercise]:
        return self.assignment.select(names)

    def file(self, exercise: Exercise) -> Path:
        """The student's answer."""
        return self.root / exercise.stub

    def reset(self, exercise: Exercise) -> Path | None:
        """Restore the stub. Returns where the student's version is kept, if it differed."""
        return replace_with_backup(self.root, self.file(exercise), exercise.stub_source.encode())
