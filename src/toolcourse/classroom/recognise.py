"""Tell which exercise a file answers, however it has been renamed. The file is read as text, never run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from toolcourse.catalog import Exercise

DEFINITION = re.compile(r"^(?:async def|def|class) (\w+)", re.MULTILINE)
TITLE_WITHIN = 1000  # characters of the start, which leaves room for a student's own heading


@dataclass(frozen=True)
class Match:
    exercise: Exercise
    sure: bool = True  # False when only the names that it defines say so, as they would of a scratch file
    remark: str = ""


class Recogniser:
    def __init__(self, exercises: Sequence[Exercise]) -> None:
        self.chapters = {each.folder for each in exercises}
        self._exact = {name: each for each in exercises for name in (each.id, each.stem)}
        self._defined = {each: set(DEFINITION.findall(each.stub_source)) for each in exercises}
        self._titles = {each: f'"""{each.title}' for each in exercises}
        names = "|".join(name.replace("_", "[-_ ]") for name in sorted(self._exact, key=len, reverse=True))
        start = r"(?:(?<!\d)(?=\d)|(?<![a-z])(?=[a-z]))"  # not within a number, or within a word
        self._in_name = re.compile(rf"{start}({names})(?![a-z])", re.I | re.ASCII)

    def is_check(self, name: str) -> bool:
        """Whether the file is pytest's rather than an answer."""
        stem = name.lower().partition(".")[0]
        return stem == "conftest" or (stem.startswith("test_") and stem not in self._exact)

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
            other = titled and exact not in titled
            return Match(exact, remark=f"starts with the task of {titled[0].id}" if other else "")
        if found := titled[0] if len(titled) == 1 else self.by_name(name):
            return Match(found)
        defined = set(DEFINITION.findall(text))
        fitting = [each for each, names in self._defined.items() if names and names <= defined]
        return Match(fitting[0], sure=False) if len(fitting) == 1 else None
