"""Tell which exercise a file answers, however it has been renamed. The file is read as text, never run."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from toolcourse.course.catalog import Exercise

DEFINITION = re.compile(r"^(?:async def|def|class) (\w+)", re.MULTILINE)
QUOTED_DEFINITION = re.compile(rb"(?:def|class) (\w+)")  # in a notebook or a page, where lines are escaped
TITLE_WITHIN = 1000  # characters of the start, which leaves room for a student's own heading


@dataclass(frozen=True)
class Match:
    exercise: Exercise
    sure: bool = True  # False when only the names that it defines say so, as they would of a scratch file


class Recogniser:
    def __init__(self, exercises: Sequence[Exercise]) -> None:
        self.chapters = {each.folder for each in exercises}
        self._exact = {name: each for each in exercises for name in (each.id, each.stem)}
        self._defined = {each: set(DEFINITION.findall(each.stub_source)) for each in exercises}
        material = (path for root in {each.root for each in exercises} for path in root.glob("chapters/**/*"))
        self._lessons: dict[str, set[str]] = defaultdict(set)
        for path in filter(Path.is_file, material):
            self._lessons[path.name] |= _quoted(path.read_bytes())
        self._titles = {each: f'"""{each.title}' for each in exercises}
        names = "|".join(name.replace("_", "[-_ ]") for name in sorted(self._exact, key=len, reverse=True))
        start = r"(?:(?<!\d)(?=\d)|(?<![a-z])(?=[a-z]))"  # not within a number, or within a word
        self._in_name = re.compile(rf"{start}({names})(?![a-z])", re.I | re.ASCII)

    def is_check(self, name: str) -> bool:
        """Whether the file is pytest's rather than an answer."""
        stem = name.lower().partition(".")[0]
        return stem == "conftest" or (stem.startswith("test_") and stem not in self._exact)

    def is_lesson(self, name: str) -> bool:
        """Whether a lesson, or a picture in one, has this name."""
        return name in self._lessons

    def by_name(self, name: str) -> Exercise | None:
        named = {self._exact[re.sub(r"[- ]", "_", found.lower())] for found in self._in_name.findall(name)}
        return named.pop() if len(named) == 1 else None

    def without_exercise(self, name: str) -> str:
        """What is left of `li_wei_01_first_tool`: its student."""
        return self._in_name.sub("", name).strip("-_. ")

    def match(self, name: str, source: bytes) -> Match | None:
        text = source.decode(errors="replace")
        titled = [each for each, title in self._titles.items() if title in text[:TITLE_WITHIN]]
        if exact := self._exact.get(name.lower().removesuffix(".py")):
            return Match(exact)
        if found := titled[0] if len(titled) == 1 else self.by_name(name):
            return Match(found)
        fitting = self.fitting(source)
        return Match(fitting[0], sure=False) if len(fitting) == 1 else None

    def also_answered(self, exercise: Exercise, source: bytes) -> list[Exercise]:
        """The other exercises whose names a file for this one defines in full."""
        return [each for each in self.fitting(source) if self._defined[each] - self._defined[exercise]]

    def defines(self, exercise: Exercise, source: bytes) -> bool:
        return self._defined[exercise] <= _quoted(source)

    def touched_on(self, name: str, data: bytes) -> list[Exercise]:
        """The exercises that any text defines a name of. What a lesson came with does not count."""
        added = _quoted(data) - self._lessons.get(name, set())
        return [each for each, names in self._defined.items() if names & added]

    def fitting(self, source: bytes) -> list[Exercise]:
        """The exercises whose names are all defined. One stub's can be among another's: the fuller counts."""
        defined = set(DEFINITION.findall(source.decode(errors="replace")))
        fits = {each: names for each, names in self._defined.items() if names and names <= defined}
        return [each for each, names in fits.items() if not any(names < more for more in fits.values())]


def _quoted(data: bytes) -> set[str]:
    return {name.decode() for name in QUOTED_DEFINITION.findall(data)}
