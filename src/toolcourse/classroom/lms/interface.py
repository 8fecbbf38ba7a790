"""What `course grade` needs of an LMS: whose each file is, where grades go, and how feedback returns."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from toolcourse.classroom.intake.archives import Item
from toolcourse.classroom.people import Person, Receipt
from toolcourse.classroom.tables import Row, Table, fold


@dataclass(frozen=True)
class Claim:
    """One item at the top of a download is this person's. The receipt has its name."""

    person: Person
    receipt: Receipt
    file: str  # the name that the student gave it
    plain: bool = False  # the form of name is one that could be met by chance


@dataclass(frozen=True)
class Column:
    """One that grades could go in."""

    index: int
    title: str
    maximum: str  # as the export writes it, or empty if it does not


@dataclass(frozen=True)
class Line:
    """One student's row."""

    key: str
    row: Row
    name: str
    aliases: list[str]  # every name, id and address that the row gives
    late_by: str = ""


@dataclass(frozen=True)
class Export:
    """A gradebook as an LMS exported it."""

    header: Row
    lines: list[Line]
    columns: list[Column]
    before: list[int]  # the other columns that an import needs, on each side of ours
    after: list[int] = field(default_factory=list)
    names: list[int] = field(default_factory=list)  # those of them that hold text that people typed
    preamble: list[Row] = field(default_factory=list)  # rows that an import expects above the students
    ungraded: str = ""  # a pattern for what the LMS writes in a cell that awaits its grade
    usual_column: str = ""  # the title of the column to fill, where that is always the same
    takes_semicolons: bool = False

    def known_as(self, name: str) -> list[Line]:
        """Names, ids and addresses count only in full."""
        return list(self._by_alias.get(fold(name), {}).values())

    @cached_property
    def by_key(self) -> dict[str, Line]:
        return {line.key: line for line in self.lines}

    @cached_property
    def _by_alias(self) -> dict[str, dict[str, Line]]:
        known: dict[str, dict[str, Line]] = defaultdict(dict)
        for line in self.lines:
            for alias in filter(None, line.aliases):
                known[fold(alias)][line.key] = line
        return known


@dataclass(frozen=True)
class Letter:
    """One student's feedback, on its way back."""

    person: Person
    receipts: list[Receipt]  # in the order of upload
    text: str


@dataclass(frozen=True)
class Filled:
    """An export, with our column as it is to be imported."""

    export: Export
    column: Column
    cells: dict[str, str]  # by each line's key


@dataclass(frozen=True)
class Parcel:
    """A file that gives many students their feedback at once."""

    name: str
    data: bytes
    students: list[str]  # those whom it reaches


class Lms:
    """A system overrides the parts that it has."""

    name: str
    ids_in_export = True  # whether a download's ids are those of the gradebook

    def claims(self, items: Sequence[Item], known_ids: Collection[str]) -> list[Claim]:
        """Whose the items are that this system named. `known_ids` are those in the gradebook."""
        raise NotImplementedError

    def is_packaging(self, name: str) -> bool:
        """Whether the system adds this file to a download, so that it is nobody's work."""
        return False

    def read_export(self, table: Table) -> Export | None:
        """None for a table that is not this system's."""
        return None

    def find(self, person: Person, export: Export) -> list[Line]:
        """The rows that could belong to someone from this system's download."""
        return [export.by_key[person.lms_id]] if person.lms_id in export.by_key else []

    def parcel(self, letters: Sequence[Letter], filled: Filled | None) -> Parcel | None:
        """The feedback, in the form that this system takes in bulk."""
        return None


def letters_of(name: str) -> str:
    """An LMS drops punctuation from a name to make a file name of it."""
    return re.sub(r"[\W_]", "", fold(name))


def timed_receipt(name: str, time: datetime | None) -> Receipt:
    """For a system that gives the time of each upload, which then puts them in order."""
    return Receipt(name, int(f"{time:%Y%m%d%H%M%S}") if time else 0, time=time)
