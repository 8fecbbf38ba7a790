"""The file that holds one exercise's progress."""

import contextlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from toolcourse.errors import CourseError
from toolcourse.files import write_atomically

FORMAT = 1  # a new field that may be absent needs no new number


@dataclass(frozen=True)
class Record:
    version: str = ""  # the fingerprint of the answer and the checks that gave `score` and `to_fix`
    score: int = 0
    to_fix: list[int] | None = None  # the steps that failed, or None if that was not recorded
    hints: int = 0  # how many have been seen of those for the whole exercise
    step_hints: dict[str, int] = field(default_factory=dict)  # how many have been seen, by step number

    @classmethod
    def read(cls, path: Path) -> Self:
        """A missing or damaged file is an empty record. A newer one is refused, and so is kept."""
        try:
            stored = dict(json.loads(path.read_bytes()))
            is_newer = stored.get("format", FORMAT) > FORMAT
        except (OSError, ValueError, TypeError):
            return cls()
        if is_newer:
            raise CourseError(
                f"{path} was written by a newer release of the course, in format {stored['format']}. "
                f"This release reads format {FORMAT}, and has left the file as it is. "
                "Upgrade the course, or move the file away to go on without that score and those hints."
            )
        record = cls(**{each.name: stored[each.name] for each in fields(cls) if each.name in stored})
        return record if record._is_sound() else cls()

    def write(self, path: Path) -> None:
        with contextlib.suppress(OSError):  # a read-only folder can still be graded
            write_atomically(path, json.dumps({"format": FORMAT, **asdict(self)}).encode())

    def _is_sound(self) -> bool:
        if not isinstance(self.to_fix, list | None) or not isinstance(self.step_hints, dict):
            return False
        return _are_counts([self.score, self.hints, *(self.to_fix or []), *self.step_hints.values()])


def _are_counts(values: Iterable[Any]) -> bool:
    return all(type(value) is int and value >= 0 for value in values)
