"""Blackboard Learn: an assignment's file download, and the Grade Center's file for working offline."""

import contextlib
import html
import os
import re
from collections.abc import Collection, Sequence
from datetime import datetime

from toolcourse.classroom.intake.archives import File, Item, Unreadable
from toolcourse.classroom.lms.interface import (
    Claim,
    Column,
    Export,
    Filled,
    Letter,
    Line,
    Lms,
    Parcel,
    timed_receipt,
)
from toolcourse.classroom.people import Person
from toolcourse.classroom.tables import Row, Table, fold, table_bytes
from toolcourse.course.text import decode

# TITLE_USERNAME_attempt_TIME_FILE, and TITLE_USERNAME_attempt_TIME.txt for the receipt of each attempt.
UPLOAD = re.compile(r"(?P<head>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
RECEIPT_NAME = re.compile(r".*\((.+)\)\s*")  # its first line: "Name: Wei Li (wli)"
RECEIPT_BYTES = 1000
# "Homework 1 [Total Pts: 10 Score] |4711". A calculated column says "up to 10", and others are not in points.
COLUMN = re.compile(r"(?P<title>.*?)\s*(?:\[[^][:]+: ?(?P<worth>[^][]*)\])?\s*\|\d+", re.DOTALL)
NOT_POINTS = re.compile(r"^up to|(Percentage|Letter|Text|Complete/Incomplete)$", re.IGNORECASE)
UNGRADED = r"(?i)needs (grading|marking)|in progress|ready to post"
USERNAME = 2  # the column, in any language
COMMENTS = ["Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format"]


class Blackboard(Lms):
    name = "Blackboard"

    def claims(self, items: Sequence[Item], known_ids: Collection[str]) -> list[Claim]:
        uploads = [(item, found) for item in items if (found := UPLOAD.fullmatch(item.name))]
        receipts = {found["head"]: item for item, found in uploads if not found["file"]}
        heads = {found["head"] for _, found in uploads}
        title = os.path.commonprefix([head.rpartition("_")[0] + "_" for head in heads]).rpartition("_")[0]
        usernames = {head: _username(head, title, receipts.get(head), known_ids) for head in heads}
        claims = []
        for item, found in uploads:
            username = usernames[found["head"]]
            receipt = timed_receipt(item.name, _time(found["time"]))
            person = Person(username, self.name, fold(username))
            claims.append(Claim(person, receipt, found["file"] or "receipt.txt"))
        return claims

    def read_export(self, table: Table) -> Export | None:
        header = next((row for row in table.rows if any(map(COLUMN.match, row.cells))), None)
        if not header:
            return None
        username = header.index("Username") if header.index("Username") >= 0 else USERNAME
        names = header.indices("Last Name", "First Name")
        lines = [_line(row, header, username) for row in table.below(header) if row[username]]
        return Export(header, lines, _columns(header), [*names, username], names=names, ungraded=UNGRADED)

    def parcel(self, letters: Sequence[Letter], filled: Filled | None) -> Parcel | None:
        """Comments travel beside a column's grades. They replace what is there, so they go apart."""
        if not filled:
            return None
        header, username = filled.export.header, filled.export.before[-1]
        rows, reached = [[header[username], header[filled.column.index], *COMMENTS]], []
        for letter in letters:
            for line in self.find(letter.person, filled.export):
                notes = [line.row[header.index(name)] for name in COMMENTS[:2]]
                page = f"<pre>{html.escape(letter.text)}</pre>".replace("\n", "<br>")
                rows.append([line.row[username], filled.cells[line.key], *notes, page, "HTML"])
                reached.append(letter.person.student)
        return Parcel("feedback.csv", table_bytes(rows), reached)


def _username(head: str, title: str, receipt: Item | None, known_ids: Collection[str]) -> str:
    """A title and a username can both hold underscores, so the receipt and the gradebook are asked first."""
    endings = [head[found.end() :] for found in re.finditer("_", head)]
    named = _named_in(receipt)
    vouched = [each for each in endings if each == named] or [e for e in endings if fold(e) in known_ids]
    return vouched[0] if vouched else head.removeprefix(f"{title}_") if title else endings[-1]


def _named_in(receipt: Item | None) -> str:
    with contextlib.suppress(Unreadable):
        if isinstance(receipt, File):
            first_line = decode(receipt.read(RECEIPT_BYTES).partition(b"\n")[0]).text
            return found[1] if (found := RECEIPT_NAME.fullmatch(first_line)) else ""
    return ""


def _time(text: str) -> datetime | None:
    with contextlib.suppress(ValueError):
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    return None


def _columns(header: Row) -> list[Column]:
    columns = []
    for index in range(len(header.cells)):
        found = COLUMN.fullmatch(header[index])
        if found and not NOT_POINTS.search(worth := found["worth"] or ""):
            columns.append(Column(index, found["title"], worth.partition(" ")[0]))
    return columns


def _line(row: Row, header: Row, username: int) -> Line:
    last, first = row[header.index("Last Name")], row[header.index("First Name")]
    name = f"{first} {last}".strip() or row[username]
    aliases = [row[username], row[header.index("Student ID")], name, f"{last}, {first}"]
    return Line(fold(row[username]), row, name, aliases)
