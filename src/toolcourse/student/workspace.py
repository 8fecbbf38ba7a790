"""The folder that a student works in: a clone, or one made by `course init`."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from toolcourse.course.assignment import SETTINGS, Assignment
from toolcourse.course.catalog import Exercise
from toolcourse.errors import CourseError
from toolcourse.files import STATE, replace_with_backup

ASSIGNMENT = f"{STATE}/assignment"  # the public part of one, in a folder that an instructor handed out
HOMEWORKS = f"{STATE}/homeworks"  # a copy of each that the folder has had, so that the next does not hide it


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
        """The one that was handed out last."""
        folder = self.root / ASSIGNMENT
        return Assignment.load(folder if folder.is_dir() else None)

    @cached_property
    def homeworks(self) -> list[Assignment]:
        """Every assignment that the folder has had, with the current one last."""
        return self.homeworks_with(self.assignment)

    def homeworks_with(self, current: Assignment) -> list[Assignment]:
        """What `homeworks` is once this assignment has been handed out."""
        kept = [Assignment.load(file) for file in sorted(self.root.glob(f"{HOMEWORKS}/*/{SETTINGS}"))]
        return [*(each for each in kept if not _corrects(current, each)), current]

    @cached_property
    def exercises(self) -> list[Exercise]:
        return exercises_of(self.homeworks)

    def select(self, names: Iterable[str]) -> list[Exercise]:
        known = list(dict.fromkeys([*self.exercises, *self.assignment.known]))
        return Assignment(self.exercises, known).select(names)

    def file(self, exercise: Exercise) -> Path:
        """The student's answer."""
        return self.root / exercise.stub

    def reset(self, exercise: Exercise) -> Path | None:
        """Restore the stub. Returns where the student's version is kept, if it differed."""
        return replace_with_backup(self.root, self.file(exercise), exercise.stub_source.encode())


def exercises_of(homeworks: Iterable[Assignment]) -> list[Exercise]:
    """Each once, in course order. Of two with one id, the later homework's counts."""
    by_id = {exercise.id: exercise for homework in homeworks for exercise in homework.exercises}
    return sorted(by_id.values(), key=lambda exercise: exercise.stub)


def _corrects(new: Assignment, old: Assignment) -> bool:
    """Whether this is the same homework again, perhaps renamed, or with exercises added or withdrawn."""
    now, before = ({exercise.id for exercise in each.exercises} for each in (new, old))
    return now >= before or (new.title == old.title and now <= before)
