"""D2L Brightspace: an assignment's download, and the file that Grades exports and imports."""

import contextlib
import re
from collections.abc import Collection, Sequence
from datetime import datetime

from toolcourse.bundles.submission import zipped
from toolcourse.classroom.intake.archives import Item
from toolcourse.classroom.lms.interface import (
    Claim,
    Column,
    Export,
    Filled,
    Letter,
    Line,
    Lms,
    Parcel,
    letters_of,
    timed_receipt,
)
from toolcourse.classroom.people import Person
from toolcourse.classroom.tables import Row, Table

# "USER-ASSIGNMENT - NAME - Sep 24, 2026 926 PM" is a folder, or else is followed by " - FILE".
UPLOAD = re.compile(
    r"(?P<prefix>(?P<ids>(?P<user>\d+)-\d+) - (?P<name>.+?) ?- (?P<day>(?:(?! - ).)*\d{4}(?:(?! - ).)*?),? "
    r"(?P<hour>\d\d?)[_:.h]?(?P<minute>\d\d)(?: ?(?P<half>[AaPp])\.?[Mm]\.?)?)(?: - (?P<file>.+))?"
)
DAYS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d")
COLUMN = re.compile(r"(?P<title>.*?) Points Grade(?: <(?P<about>.*)>)?", re.DOTALL | re.IGNORECASE)
MAXIMUM = re.compile(r"Max ?Points:([^\s>]+)", re.IGNORECASE)
KEYS = ("OrgDefinedId", "Username")
END = "End-of-Line Indicator"


class Brightspace(Lms):
    name = "Brightspace"
    ids_in_export = False

    def claims(self, items: Sequence[Item], known_ids: Collection[str]) -> list[Claim]:
        claims = []
        for found in filter(None, (UPLOAD.fullmatch(item.name) for item in items)):
            person = Person(f"{found['name']}_{found['user']}", self.name, found["ids"], found["name"])
            claims.append(Claim(person, timed_receipt(found[0], _time(found)), found["file"] or found[0]))
        return claims

    def is_packaging(self, name: str) -> bool:
        return name == "index.html"

    def read_export(self, table: Table) -> Export | None:
        header = table.header(END)
        if not header or not (keys := header.indices(*KEYS)):
            return None
        columns = []
        for index in range(len(header.cells)):
            if found := COLUMN.fullmatch(header[index]):
                maximum = MAXIMUM.search(found["about"] or "")
                columns.append(Column(index, found["title"], maximum[1] if maximum else ""))
        rows = [row for row in table.below(header) if row[header.index(END)]]
        lines = [_line(row, header, keys) for row in rows if any(row[key] for key in keys)]
        return Export(header, lines, columns, keys, header.indices(END))

    def find(self, person: Person, export: Export) -> list[Line]:
        """The number in a download is in no export, so only the name can join the two."""
        parts = person.lms_name.split(" - ")  # an institution may add the username, or a group's name
        spellings = [spelling for part in parts for spelling in (part, letters_of(part))]
        return next(filter(None, map(export.known_as, spellings)), [])

    def parcel(self, letters: Sequence[Letter], filled: Filled | None) -> Parcel | None:
        """For "Add Feedback Files", which knows each student by the name that the download gave."""
        files, reached = {}, []
        for letter in letters:
            for found in filter(None, (UPLOAD.fullmatch(receipt.name) for receipt in letter.receipts[-1:])):
                separator = " - " if found["file"] else "/"
                files[f"{found['prefix']}{separator}feedback.txt"] = letter.text.encode()
                reached.append(letter.person.student)
        return Parcel("feedback.zip", zipped(files), reached)


def _time(found: re.Match[str]) -> datetime | None:
    """None for a month in another language. The attempts are then compared as versions."""
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] in "Pp" else 0)
    day = re.sub(r"[.,]", "", found["day"]).replace("Sept ", "Sep ")
    for form in DAYS:
        with contextlib.suppress(ValueError):
            return datetime.strptime(day, form).replace(hour=hour, minute=int(found["minute"]))
    return None


def _line(row: Row, header: Row, keys: list[int]) -> Line:
    ids = [row[key].removeprefix("#") for key in keys]  # the # keeps a spreadsheet from dropping zeros
    last, first = row[header.index("Last Name")], row[header.index("First Name")]
    names = [f"{first} {last}".strip(), letters_of(first + last), letters_of(last + first)]
    key = next(filter(None, ids), "")
    return Line(key, row, names[0] or key, [*ids, *names, row[header.index("Email")]])
