"""What the course holds, read from its files. Imports no LangChain.

An exercise `NN_name` of chapter `NN_topic` is these files, and appears in no list:

    solutions/NN_topic/NN_name.py                 the task, the scaffolding and the marked answer
    tests/exercises/NN_topic/NN_name.toml         its lesson, the names of its steps, and its hints
    tests/exercises/NN_topic/test_name.py         its checks
    tests/exercises/NN_topic/NN_name.wrong.toml   wrong answers that the checks must catch
"""

import ast
import contextlib
import difflib
import json
import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from toolcourse.course.markers import answer_of, stub_of
from toolcourse.course.settings import Settings
from toolcourse.errors import CourseError
from toolcourse.files import PACKAGE

CHECKS = PurePosixPath("tests/exercises")
NUMBERED = re.compile(r"\d\d_\w+")


def course_root() -> Path:
    """Where the material is: inside an installed package, or else around the source, in a clone."""
    return PACKAGE / "material" if (PACKAGE / "material").is_dir() else PACKAGE.parents[1]


def read_toml(path: Path, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"), parse_float=parse_float)
    except (OSError, ValueError) as error:
        raise CourseError(f"{path} could not be read: {error}") from None


@dataclass(frozen=True)
class Lesson:
    root: Path
    path: PurePosixPath

    @cached_property
    def title(self) -> str:
        """Its first heading. In a clone the student edits this file, and no edit may stop the grader."""
        with contextlib.suppress(ValueError, LookupError):
            for cell in json.loads((self.root / self.path).read_bytes())["cells"]:
                if cell["cell_type"] == "markdown" and (text := "".join(cell["source"])).startswith("# "):
                    return text.partition("\n")[0].removeprefix("# ")
        return self.path.stem


@dataclass(frozen=True)
class Exercise:
    """One exercise. Its paths are relative to `root`."""

    root: Path
    folder: str  # 01_tool_concepts
    stem: str  # 01_first_tool

    @property
    def id(self) -> str:
        return self.stem[3:]

    @property
    def chapter(self) -> int:
        return int(self.folder[:2])

    @property
    def number(self) -> str:
        """Its chapter and its place there, such as 1.2."""
        return f"{self.chapter}.{int(self.stem[:2])}"

    @property
    def stub(self) -> PurePosixPath:
        return PurePosixPath("exercises", self.folder, f"{self.stem}.py")

    @property
    def solution(self) -> PurePosixPath:
        return PurePosixPath("solutions", self.folder, f"{self.stem}.py")

    @property
    def checks(self) -> PurePosixPath:
        return CHECKS / self.folder / f"test_{self.id}.py"

    @property
    def about(self) -> PurePosixPath:
        return CHECKS / self.folder / f"{self.stem}.toml"

    @property
    def wrong_answers(self) -> PurePosixPath:
        return self.about.with_suffix(".wrong.toml")

    @cached_property
    def settings(self) -> Settings:
        return Settings.parse(read_toml(self.root / self.about), self.root / self.about)

    @property
    def steps(self) -> list[str]:
        """A short name for each numbered step of the task."""
        return list(self.settings.steps)

    @property
    def points(self) -> int:
        return len(self.steps)

    @property
    def local_only(self) -> str | None:
        """Why the exercise cannot run in a browser, if it cannot."""
        return self.settings.local_only

    @cached_property
    def lesson(self) -> Lesson | None:
        """The lesson that this exercise practises, where the material includes it."""
        path = PurePosixPath("chapters", self.folder, f"{self.settings.lesson}.ipynb")
        return Lesson(self.root, path) if (self.root / path).is_file() else None

    @cached_property
    def stub_source(self) -> str:
        """The untouched stub. It comes from the solution, since a student may have edited `exercises/`."""
        if (self.root / self.solution).is_file():
            return stub_of(self._read(self.solution), str(self.solution))
        return self._read(self.stub)

    @property
    def answer_source(self) -> str:
        if not (self.root / self.solution).is_file():
            raise CourseError(f"This copy of the course has no solution to {self.id}. Try `course hint`.")
        return answer_of(self._read(self.solution), str(self.solution))

    @property
    def marked_source(self) -> str:
        """The solution file as it was written."""
        return self._read(self.solution)

    @cached_property
    def task(self) -> str:
        return ast.get_docstring(ast.parse(self.stub_source)) or self.id

    @property
    def title(self) -> str:
        return self.task.partition("\n")[0].removesuffix(".")

    def _read(self, path: PurePosixPath) -> str:
        try:
            return (self.root / path).read_text(encoding="utf-8-sig")
        except (OSError, ValueError) as error:
            raise CourseError(f"{path} could not be read: {error}") from None


@dataclass(frozen=True)
class Chapter:
    root: Path
    folder: str

    @property
    def number(self) -> int:
        return int(self.folder[:2])

    @property
    def opening(self) -> PurePosixPath:
        """The page that says what the reader will be able to do."""
        return PurePosixPath("chapters", self.folder, "README.md")

    @property
    def title(self) -> str:
        return (self.root / self.opening).read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")

    @property
    def lessons(self) -> list[Lesson]:
        notebooks = _numbered((self.root / "chapters" / self.folder).glob("*.ipynb"))
        return [Lesson(self.root, PurePosixPath("chapters", self.folder, path.name)) for path in notebooks]


def chapters(root: Path | None = None) -> list[Chapter]:
    root = root or course_root()
    return [Chapter(root, path.name) for path in _numbered(root.glob("chapters/*"))]


def exercises(root: Path | None = None) -> list[Exercise]:
    """Every exercise under a root, in course order."""
    root = root or course_root()
    found = _numbered(root.glob(f"{CHECKS}/[0-9][0-9]_*/*.toml"))
    return [Exercise(root, path.parent.name, path.stem) for path in found]


def select(names: Iterable[str], among: list[Exercise]) -> list[Exercise]:
    """The exercises meant by ids, paths, and numbers such as 1 and 1.2, each once, in course order."""
    chosen = {exercise for name in names for exercise in _meant_by(name, among)}
    return [exercise for exercise in among if exercise in chosen]


def named_or_all(names: Iterable[str]) -> list[Exercise]:
    """The course's exercises that these names mean, or all of them if there are no names."""
    everything = exercises()
    return select(names, everything) or everything


def without_solutions(exercises: Iterable[Exercise]) -> dict[str, bytes]:
    """All that grading these exercises needs, by its path under a course root."""
    files = {}
    for exercise in exercises:
        files[str(exercise.stub)] = exercise.stub_source.encode()
        for path in (exercise.checks, exercise.about):
            files[str(path)] = (exercise.root / path).read_bytes()
    return files


def _meant_by(name: str, among: list[Exercise]) -> list[Exercise]:
    name = name.strip()
    if re.fullmatch(r"\d{1,9}", name):
        return _in_chapter(int(name), among)
    if numbers := re.fullmatch(r"(\d{1,9})\.(\d{1,9})", name):
        return [_numbered_as(int(numbers[1]), int(numbers[2]), among)]
    path = PureWindowsPath(name.lower())  # reads both kinds of slash
    last_part = path.name.replace("-", "_")
    if found := [each for each in among if last_part in _names_of(each)]:
        return found
    close = difflib.get_close_matches(path.stem, [each.id for each in among], n=1, cutoff=0.55)
    if close:
        raise CourseError(f"There is no exercise '{name}'. Did you mean '{close[0]}'?")
    raise CourseError(f"There is no exercise '{name}'. `course list` shows them all.")


def _names_of(exercise: Exercise) -> set[str]:
    """The whole names, in lower case, of the exercise, its files, its lesson and the folders that hold it."""
    files = [exercise.stub, exercise.checks, exercise.about]
    names = [exercise.id, f"{exercise.id}.py", exercise.folder, "exercises"]
    names += [name for file in files for name in (file.name, file.stem)]
    if exercise.lesson:
        names.append(exercise.lesson.path.name)
    return {name.lower().replace("-", "_") for name in names}


def _in_chapter(chapter: int, among: list[Exercise]) -> list[Exercise]:
    if found := [each for each in among if each.chapter == chapter]:
        return found
    numbers = ", ".join(dict.fromkeys(str(each.chapter) for each in among))
    raise CourseError(f"There is no chapter {chapter}. The chapters are {numbers}.")


def _numbered_as(chapter: int, place: int, among: list[Exercise]) -> Exercise:
    number, neighbours = f"{chapter}.{place}", _in_chapter(chapter, among)
    found = [each for each in neighbours if each.number == number]
    if not found:
        numbers = ", ".join(each.number for each in neighbours)
        raise CourseError(f"There is no exercise {number}. Chapter {chapter} has {numbers}.")
    if len(found) > 1:  # an instructor's own exercise may share a number with one of the course's
        ids = ", ".join(each.id for each in found)
        raise CourseError(f"Several exercises have the number {number}. Name one of these: {ids}.")
    return found[0]


def _numbered(paths: Iterable[Path]) -> list[Path]:
    return sorted(path for path in paths if NUMBERED.fullmatch(path.stem))
