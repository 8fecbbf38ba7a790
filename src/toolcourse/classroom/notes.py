"""What a run has to say about a student or the class, as a code and fields. notes.toml has the wording."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

MOST_NAMED = 5

Level = Literal["decide", "look", "info"]


@dataclass(frozen=True)
class Wording:
    level: Level
    topic: str  # heads all the notes of this code in the report
    text: str
    todo: str = ""  # for the instructor
    private: bool = False  # never shown to the student
    review: bool = False  # a sign that deserves a look, and proves nothing


@dataclass(frozen=True)
class Note:
    code: str
    fields: dict[str, str]

    @property
    def wording(self) -> Wording:
        return wordings()[self.code]

    @property
    def text(self) -> str:
        return self.wording.text.format_map(self.fields)

    @property
    def with_todo(self) -> str:
        return f"{self.text} {self.wording.todo}".strip()

    def to_json(self) -> dict[str, Any]:
        return {"code": self.code, "fields": self.fields, "text": self.text}


def note(code: str, **fields: object) -> Note:
    return Note(code, {name: str(value) for name, value in fields.items()})


def some(names: Iterable[str]) -> str:
    """A list that is short enough for a sentence."""
    names = [f'"{name}"' if "," in name else name for name in names]
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


@cache
def wordings() -> dict[str, Wording]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {code: Wording(**entry) for code, entry in table.items()}
