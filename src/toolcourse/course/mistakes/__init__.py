"""The error index: the one source of its page, the grader's explanations and the tests that prove both."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from toolcourse.course.catalog import read_toml

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Mistake:
    title: str
    cause: str
    fix: str
    lesson: list[int]  # the numbers of its chapter and lesson
    example: str  # one program: a line that starts with "-" is the mistake, and one with "+" the fix
    gives: str  # part of the error, or of the output, with the mistake in
    fixed_gives: str  # part of the output with the fix in
    loud: bool = True  # whether there is an error message to search for
    pattern: str | None = None  # finds it in what a student's code gave; without one, it is never suggested

    @property
    def explanation(self) -> str:
        return f"A likely cause: {self.cause} {self.fix}"

    def program(self, *, fixed: bool) -> str:
        dropped = "-" if fixed else "+"
        return "\n".join(line[2:] for line in self.example.splitlines() if not line.startswith(dropped))


@cache
def topics() -> dict[str, list[Mistake]]:
    files = [read_toml(path) for path in sorted(FOLDER.glob("*.toml"))]
    return {file["topic"]: [Mistake(**entry) for entry in file["mistake"]] for file in files}


def recognise(text: str) -> Mistake | None:
    """The listed mistake, if any, whose symptom is in this error or result."""
    listed = (mistake for mistakes in topics().values() for mistake in mistakes)
    return next((each for each in listed if each.pattern and re.search(each.pattern, text, re.DOTALL)), None)
