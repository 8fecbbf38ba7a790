"""What an instructor sets: some of the course's exercises, their own, and checks that students never see.

assignment.toml          `title`, `exercises` (chapter numbers and ids), `weights`, `due` and `show_private`
private/test_name.py     further checks for the exercise `name`
solutions/, tests/exercises/, chapters/     the instructor's own exercises, laid out as in the course
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from pathlib import Path
from typing import Any, Self

from toolcourse.course import catalog, markers
from toolcourse.course.catalog import Exercise, without_solutions
from toolcourse.errors import CourseError
from toolcourse.files import files_in

SETTINGS = "assignment.toml"
PRIVATE = "private"
HEAVIEST = 1000
KINDS: dict[str, tuple[tuple[type, ...], str]] = {
    "title": ((str,), "text in quotes"),
    "exercises": ((list,), 'a list, such as [1, 2.3, "unknown_station"]'),
    "weights": ((dict,), "a table, such as { seat_map = 3 }"),
    "due": ((datetime, date), "a date and time without quotes, such as 2027-03-01 23:59:00"),
    "show_private": ((bool,), "true or false"),
}


@dataclass(frozen=True)
class Assignment:
    exercises: list[Exercise]
    known: list[Exercise]  # assigned or not
    folder: Path | None = None
    title: str = "LangChain tools"
    show_private: bool = False  # whether a student is told how a private check failed
    weights: dict[str, float] = field(default_factory=dict)  # the points for each step, by exercise id
    due: datetime | None = None  # by the clock that the LMS's download uses

    @classmethod
    def load(cls, path: Path | None = None, only: Iterable[str] = ()) -> Self:
        """The assignment in a folder, or else the whole course, narrowed by comma-separated names."""
        course = catalog.exercises()
        assignment = cls._read(path, course) if path else cls(course, course)
        if names := [name for text in only for name in text.replace(",", " ").split()]:
            assignment = replace(assignment, exercises=assignment.select(names))
        if not assignment.points:
            raise CourseError(f"{path}: every assigned exercise has the weight 0, so nothing can be earned.")
        return assignment

    def select(self, names: Iterable[str]) -> list[Exercise]:
        """The assigned exercises that these ids, paths and chapter numbers mean."""
        names = list(names)
        for name in names:
            if not set(catalog.select([name], self.known)) & set(self.exercises):
                raise CourseError(f"'{name}' is in the course, but is not part of this assignment.")
        return catalog.select(names, self.exercises)

    @property
    def points(self) -> float:
        return rounded(sum(map(self.maximum, self.exercises)))

    def maximum(self, exercise: Exercise) -> float:
        return self.worth(exercise, exercise.points)

    def worth(self, exercise: Exercise, steps: int) -> float:
        """The points for passing this many of an exercise's steps."""
        return rounded(steps * self.weights.get(exercise.id, 1))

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
        weighted = [each.id for each in self.exercises if each.id in self.weights]
        text += "".join(f'weights."{name}" = {self.weights[name]}\n' for name in weighted)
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
        assigned = [each for each in course if each in named] + own
        weights = _weights(file, settings.pop("weights", {}), assigned)
        due = _deadline(settings.pop("due", None))
        return cls(assigned, course + own, folder, weights=weights, due=due, **settings)


def rounded(points: float) -> float:
    """To two decimals. A whole number becomes an int, so that it prints as one."""
    points = round(points, 2)
    return int(points) if points == int(points) else points


def _weights(file: Path, given: dict[str, Any], assigned: list[Exercise]) -> dict[str, float]:
    """A key may name a chapter. An exercise's own weight then beats its chapter's."""
    named = []
    for name, weight in _undotted(given):
        if type(weight) not in (int, float) or not 0 <= weight <= HEAVIEST:
            raise CourseError(
                f"{file}: the weight of '{name}' must be a number from 0 to {HEAVIEST}. "
                "Other settings go above [weights]."
            )
        try:
            named.append((catalog.select([name], assigned), weight))
        except CourseError:
            raise CourseError(f"{file}: '{name}' has a weight, but is not part of this assignment.") from None
    named.sort(key=lambda pair: -len(pair[0]))
    return {exercise.id: weight for exercises, weight in named for exercise in exercises}


def _undotted(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """The table's entries. TOML reads the key 1.2 as the key 2 in a table 1."""
    for key, value in table.items():
        if key.isdecimal() and isinstance(value, dict):
            yield from ((f"{key}.{place}", inner) for place, inner in value.items())
        else:
            yield key, value


def _deadline(due: date | None) -> datetime | None:
    """A day alone means its end. Downloads give no time zone, so none is kept."""
    if isinstance(due, datetime):
        return due.replace(tzinfo=None)
    return datetime.combine(due, time.max) if due else None


def _settings(file: Path) -> dict[str, Any]:
    settings = catalog.read_toml(file)
    if "exercises" in settings:  # again, as it was written: as a float, exercise 1.10 would be 1.1
        settings["exercises"] = catalog.read_toml(file, parse_float=str)["exercises"]
    if not settings:
        raise CourseError(f"{file} is empty. It needs a title, a list of exercises, or both.")
    for key, value in settings.items():
        if key not in KINDS:
            raise CourseError(f"{file}: '{key}' is not a setting. They are {', '.join(KINDS)}.")
        kinds, description = KINDS[key]
        if type(value) not in kinds or (isinstance(value, list) and set(map(type, value)) - {int, str}):
            raise CourseError(f"{file}: '{key}' must be {description}.")
    return settings


def _check_layout(folder: Path, own: list[Exercise], course: list[Exercise]) -> None:
    """A check file that nothing would run means wrong grades, and an unmarked solution would leak."""
    ids = [exercise.id for exercise in course + own]
    for exercise in own:
        if ids.count(exercise.id) > 1 or exercise.id in ("student", "total", "notes"):
            raise CourseError(f"{folder / exercise.about}: the id '{exercise.id}' is taken. Choose another.")
        _ = exercise.settings  # a bad file is refused now, before anything is handed out or graded
        if (folder / exercise.solution).is_file():
            _check_solution(folder / exercise.solution, exercise)
    used = {folder / exercise.checks for exercise in own} | {folder / PRIVATE / f"test_{n}.py" for n in ids}
    patterns = ["test_*.py", "tests/**/test_*.py", f"{PRIVATE}*/**/*.py"]
    if stray := sorted({path for pattern in patterns for path in folder.glob(pattern)} - used):
        raise CourseError(
            f"{stray[0]} belongs to no exercise. A private check is {PRIVATE}/test_ID.py, "
            "and an exercise of your own needs NN_ID.toml beside its checks."
        )


def _check_solution(path: Path, exercise: Exercise) -> None:
    markers.check(exercise.marked_source, str(path))
    if exercise.stub_source == exercise.answer_source:
        raise CourseError(f"{path}:1: the stub is the same as the answer, so it would hand out the solution.")
