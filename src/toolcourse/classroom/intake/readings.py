"""What was found in a student's uploads. It is plain data, which a graded folder keeps for later runs."""

from dataclasses import dataclass, field

from toolcourse.classroom.notes import Note
from toolcourse.classroom.people import Receipt


@dataclass(frozen=True)
class Version:
    """One file that answers an exercise."""

    exercise: str
    parts: tuple[str, ...]
    source: str
    edited: bool  # it is no longer the stub
    sure: bool = True  # False when only the names that it defines say which exercise it answers
    number: int = 0  # that of its upload
    old: bool = False  # it is in an earlier hand-in or a backup, which lay among the answers
    guessed_encoding: str = ""

    @property
    def path(self) -> str:
        return shown(self.parts)


@dataclass
class Reading:
    """One upload."""

    receipt: Receipt
    versions: list[Version] = field(default_factory=list)
    doubts: dict[str, Note] = field(default_factory=dict)  # by the exercise whose answer may be hidden
    unreadable: list[Note] = field(default_factory=list)  # any of these may hold any answer
    documents: list[str] = field(default_factory=list)  # pictures, PDFs and the like
    unmatched: list[str] = field(default_factory=list)  # code that answers no exercise
    files: list[str] = field(default_factory=list)  # the first few, whatever they are
    declared_ids: list[str] = field(default_factory=list)  # given to `course submit`
    notes: list[Note] = field(default_factory=list)


@dataclass(frozen=True)
class Delivery:
    """All that one download held for one student."""

    source: str  # the download's path
    readings: list[Reading]
    problem: Note | None = None  # why it cannot be taken for one student's work
    best_attempt: bool = False  # whether the instructor chose to count the best of several versions

    @property
    def numbers(self) -> set[int]:
        return {reading.receipt.number for reading in self.readings}


def shown(path: tuple[str, ...]) -> str:
    text = "/".join(path)
    return text if len(text) <= 160 else f"{text[:60]}...{text[-90:]}"
