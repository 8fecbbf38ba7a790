"""What an instructor sets: some of the course's exercises, their own, and checks that students never see.

assignment.toml          `title`, `exercises` (chapter numbers and ids) and `show_private`
private/test_name.py     further checks for the exercise `name`
solutions/, tests/exercises/, chapters/     the instructor's own exercises, laid out as in the course
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from toolcourse.course import catalog
from toolcourse.course.catalog import Exercise, without_solutions
from toolcourse.errors import CourseError
from toolcourse.files import files_in

SETTINGS = "assignment.toml"
PRIVATE = "private"
KINDS: dict[str, tuple[type, str]] = {
    "title": (str, "text in quotes"),
    "exercises": (list, 'a list, such as [1, 2, "unknown_station"]'),
    "show_private": (bool, "true or false"),
}


@dataclass(frozen=True)
class Assignment:
    exercises: list[Exercise]
    known: list[Exercise]  # assigned or not
    folder: Path | None = None
    title: str = "LangChain tools"
    show_private: bool = False  # whether a student is told how a private check failed

    @classmethod
    def load(cls, path: Path | None = None, only: Iterable[str] = ()) -> Self:
        """The assignment in a folder, or else the whole course, narrowed by comma-separated names."""
        course = catalog.exercises()
        assignment = cls._read(path, course) if path else cls(course, course)
        if names := [name for text in only for name in text.replace(",", " ").split()]:
            assignment = replace(assignment, exercises=assignment.select(names))
        return assignment

    def select(self, names: Iterable[str]) -> list[Exercise]:
        """The assigned exercises that these ids, paths and chapter numbers mean."""
        names = list(names)
        for name in names:
            if not set(catalog.select([name], self.known)) & set(self.exercises):
                raise CourseError(f"'{name}' is in the course, but is not part of this assignment.")
        return catalog.select(names, self.exercises)

    @property
    def points(self) -> int:
        return sum(exercise.points for exercise in self.exercises)

    def private_checks(self, exercise: Exercise) -> list[Path]:
        return list(self.folder.glob(f"{PRIVATE}/{exercise.checks.name}")) if self.folder else []

    def private_files(self) -> dict[str, bytes]:
        """The private checks and any data beside them."""
        return dict(files_in(self.folder / PRIVATE, self.folder)) if self.folder else {}

    def lessons(self) -> dict[str, bytes]:
        """The instructor's own."""
        return dict(files_in(self.folder / "chapters", self.folder)) if self.folder else {}

    def public_files(self) -> dict[str, bytes]:
        """A copy of the assignment's folder that `load` can read, with no solution and nothing private."""
        own = [exercise for exercise in self.exercises if exercise.root == self.folder]
        ids = [exercise.id for exercise in self.exercises if exercise not in own]
        settings = {"title": self.title, "exercises": ids, "show_private": self.show_private}
        text = "".join(
            f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items()
        )
        return {SETTINGS: text.encode(), **self.lessons(), **without_solutions(own)}

    @classmethod
    def _read(cls, path: Path, course: list[Exercise]) -> Self:
        file = path.absolute() if path.is_file() else path.absolute() / SETTINGS
        settings, folder = _settings(file), file.parent.resolve()
        own = catalog.exercises(folder)
        _check_layout(folder, own, course)
        try:
            named = catalog.select(map(str, settings.pop("exercises", ["exercises"])), course + own)
        except CourseError as error:
            raise CourseError(f"{file}: {error}") from None
        if not named + own:
            raise CourseError(f"{file} assigns no exercise.")
        return cls([each for each in course if each in named] + own, course + own, folder, **settings)


def _settings(file: Path) -> dict[str, Any]:
    settings = catalog.read_toml(file)
    if not settings:
        raise CourseError(f"{file} is empty. It needs a title, a list of exercises, or both.")
    for key, value in settings.items():
        if key not in KINDS:
            raise CourseError(f"{file}: '{key}' is not a setting. They are {', '.join(KINDS)}.")
        kind, description = KINDS[key]
        if type(value) is not kind or (isinstance(value, list) and set(map(type, value)) - {int, str}):
            raise CourseError(f"{file}: '{key}' must be {description}.")
    return settings


def _check_layout(folder: Path, own: list[Exercise], course: list[Exercise]) -> None:
    """A check file that nothing would run means wrong grades, and an unmarked solution would leak."""
    ids = [exercise.id for exercise in course + own]
    for exercise in own:
        if ids.count(exercise.id) > 1 or exercise.id in ("student", "total", "notes"):
            raise CourseError(f"{folder / exercise.about}: the id '{exercise.id}' is taken. Choose another.")
        _ = exercise.settings  # a bad file is refused now, before anything is handed out or graded
        if (folder / exercise.solution).is_file() and exercise.stub_source == exercise.answer_source:
            raise CourseError(f"{folder / exercise.solution} must mark its answer with '# --- answer'.")
    used = {folder / exercise.checks for exercise in own} | {folder / PRIVATE / f"test_{n}.py" for n in ids}
    patterns = ["test_*.py", "tests/**/test_*.py", f"{PRIVATE}*/**/*.py"]
    if stray := sorted({path for pattern in patterns for path in folder.glob(pattern)} - used):
        raise CourseError(
            f"{stray[0]} belongs to no exercise. A private check is {PRIVATE}/test_ID.py, "
            "and an exercise of your own needs NN_ID.toml beside its checks."
        )
