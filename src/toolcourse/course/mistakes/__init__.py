"""The error index: the one source of its page, the grader's explanations and the tests that prove both."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from toolcourse.course.catalog import read_toml

FOLDER = Path(__file__).parent
STUDENT_CODE = re.compile(r"\w+ at .*:\d+.*\n {4}(.*)")  # under the error's name and place


@dataclass(frozen=True)
class Section:
    """A place in the course: the numbers of a chapter and of its lesson, and a heading in that lesson."""

    chapter: int
    lesson: int
    section: str

    @property
    def anchor(self) -> str:
        words = re.sub(r"[^\w\s-]", "", self.section.lower())
        return re.sub(r"[-\s]+", "-", words)


@dataclass(frozen=True)
class Mistake:
    title: str
    cause: str
    fix: str
    example: str  # one program: a line that starts with "-" is the mistake, and one with "+" the fix
    gives: str  # part of the error, or of the output, with the mistake in
    fixed_gives: str  # part of the output with the fix in
    taught_in: Section | None = None  # only if that section explains the mistake or the rule that it breaks
    loud: bool = True  # whether there is an error message to search for
    in_file: bool = False  # whether the example runs as a file, and not as a notebook's cell
    pattern: str | None = None  # finds it in what a student's code gave; without one, it is never suggested
    line: str = ""  # must be found too, in the student's line of code, which is empty if none is shown
    unless: str | None = None  # rules it out

    @property
    def explanation(self) -> str:
        return f"A likely cause: {self.cause} {self.fix}"

    def program(self, *, fixed: bool) -> str:
        dropped = "-" if fixed else "+"
        return "\n".join(line[2:] for line in self.example.splitlines() if not line.startswith(dropped))

    def shows_in(self, text: str) -> bool:
        if not self.pattern or not re.search(self.pattern, text, re.DOTALL):
            return False
        code = STUDENT_CODE.match(text)
        ruled_out = self.unless and re.search(self.unless, text, re.DOTALL)
        return not ruled_out and bool(re.search(self.line, code[1] if code else ""))


@cache
def topics() -> dict[str, list[Mistake]]:
    files = [read_toml(path) for path in sorted(FOLDER.glob("*.toml"))]
    return {file["topic"]: [_mistake(**entry) for entry in file["mistake"]] for file in files}


def _mistake(taught_in: dict[str, Any] | None = None, **entry: Any) -> Mistake:
    return Mistake(**entry, taught_in=Section(**taught_in) if taught_in else None)


def recognise(text: str) -> Mistake | None:
    """The listed mistake, if any, whose symptom is in this error or result."""
    listed = (mistake for mistakes in topics().values() for mistake in mistakes)
    return next((mistake for mistake in listed if mistake.shows_in(text)), None)
