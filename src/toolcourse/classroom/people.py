"""Who handed something in, what their LMS says of it, and whom a name that an instructor types means."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from toolcourse.classroom.notes import some
from toolcourse.classroom.tables import fold, from_text

UNKNOWN_LMS = "unknown"  # for a student who is known only from results.json, which does not say


@dataclass(frozen=True)
class Person:
    student: str  # the name in grades.csv, which is unique in a graded folder
    lms: str = ""
    lms_id: str = ""
    lms_name: str = ""
    team: str = ""  # shared by those who handed in one piece of work together

    @property
    def key(self) -> tuple[str, str]:
        """The same in every download, even after a change of name."""
        return (self.lms, self.lms_id) if self.lms_id else ("", self.student)


@dataclass(frozen=True)
class Receipt:
    """What a download says of one upload."""

    name: str = ""  # as it is in the download
    number: int = 0  # greater for a later upload, or 0 where the order is unknown
    late: bool = False
    time: datetime | None = None


class UnknownName(LookupError):
    """A name means no student, or several."""

    def __init__(self, name: str, candidates: Iterable[str]) -> None:
        self._name, self._candidates = name, some(sorted(candidates))

    def explain(self, guessed_encoding: str = "") -> str:
        if self._candidates:
            return f"'{self._name}' could be any of {self._candidates}. Use the name in grades.csv."
        if guessed_encoding and not self._name.isascii():
            return f"'{self._name}' matches nobody, read as {guessed_encoding}. Save the file as CSV UTF-8."
        if "?" in self._name:
            return f"'{self._name}' matches nobody, and may have lost letters. Save the file as CSV UTF-8."
        return f"'{self._name}' matches nobody who handed in work. Use the name in grades.csv."


class Names:
    """Finds a student by their name in grades.csv, or else by their name or id in the LMS."""

    def __init__(self, people: Iterable[Person]) -> None:
        self._exact: set[str] = set()
        self._loose: dict[str, set[str]] = defaultdict(set)
        for person in people:
            self._exact.add(person.student)
            for name in filter(None, (person.student, person.lms_id, person.lms_name)):
                self._loose[_loosely(name)].add(person.student)

    def student(self, name: str) -> str:
        name = from_text(name)
        if name in self._exact:
            return name
        found = self._loose.get(_loosely(name), set())
        if len(found) != 1:
            raise UnknownName(name, found)
        return next(iter(found))


def _loosely(name: str) -> str:
    """A spreadsheet takes 0041 for a number, and saves it as 41 or 41.0."""
    digits = re.fullmatch(r"'?0*(\d+)([.,]0+)?", fold(name))
    return digits[1] if digits else fold(name)
