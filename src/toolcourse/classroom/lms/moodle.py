"""Moodle. The formats are those of importgradeslib.php and importziplib.php in mod/assign."""

import re
from collections.abc import Collection, Sequence

from toolcourse.bundles.submission import file_name, zipped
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
)
from toolcourse.classroom.people import Person, Receipt
from toolcourse.classroom.tables import Row, Table

UPLOAD = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
PARTICIPANT = re.compile(r"(\D+?)\s*(\d+)")  # "Participant 7", in the language of Moodle's interface
LATE = re.compile(r" - (\d[^-]*) late\b")  # in the status: "Submitted for grading - 2 days 3 hours late"
SHORT_NUMBER = re.compile(r"[\d.,]{1,3}")  # a grade or a count, rather than anyone's id


class Moodle(Lms):
    name = "Moodle"

    def claims(self, items: Sequence[Item], known_ids: Collection[str]) -> list[Claim]:
        claims = []
        for found in filter(None, (UPLOAD.fullmatch(item.name) for item in items)):
            student = "_".join(filter(None, (found["name"], found["id"])))
            person = Person(student, self.name, found["id"] or "", found["name"])
            claims.append(Claim(person, Receipt(found[0]), found["file"] or found[0]))
        return claims

    def read_export(self, table: Table) -> Export | None:
        """Headers follow the interface language, so the participants are found by their cells."""
        english = table.header("Identifier")
        key = english.index("Identifier") if english else 0
        rows = [row for row in table.rows if PARTICIPANT.fullmatch(row[key]) and _filled(row) > 2]
        above = [row for row in table.rows if rows and row.line < rows[0].line]
        if not above:
            return None
        header = english or max(above, key=_filled)
        lines = [_line(row, header, key) for row in rows]
        names = header.indices("Full name")
        if english and (grade := header.index("Grade")) >= 0:
            columns = [Column(grade, "Grade", rows[0][header.index("Maximum Grade")])]
            before, after = [key, *names], header.indices("Maximum Grade", "Last modified (grade)")
        else:
            # The grade is known by the maximum that follows it. Which others an import needs cannot be told.
            others = [index for index in range(len(header.cells)) if index != key]
            columns = [Column(index, header[index], rows[0][index + 1]) for index in others]
            before, after = [key], others
        return Export(
            header, lines, columns, before, after, names, usual_column="Grade", takes_semicolons=True
        )

    def find(self, person: Person, export: Export) -> list[Line]:
        """A group's download is numbered by group, so the name has to agree too."""
        name = letters_of(person.lms_name)
        return [line for line in super().find(person, export) if _is_called(line, name)]

    def parcel(self, letters: Sequence[Letter], filled: Filled | None) -> Parcel | None:
        """For "Upload multiple feedback files in a zip", which splits a folder's name at its underscores."""
        numbered = [letter for letter in letters if letter.person.lms_id]
        files = {
            f"{file_name(letter.person.lms_name).replace('_', ' ')}_{letter.person.lms_id}"
            "_assignsubmission_file_/feedback.txt": letter.text.encode()
            for letter in numbered
        }
        return Parcel("feedback.zip", zipped(files), [letter.person.student for letter in numbered])


def _filled(row: Row) -> int:
    return len(set(row.cells) - {""})


def _line(row: Row, header: Row, key: int) -> Line:
    aliases = [cell for cell in row.cells if not SHORT_NUMBER.fullmatch(cell.strip())]
    late = LATE.search(row[header.index("Status")])
    name = row[header.index("Full name")] or row[key]
    return Line(re.sub(r"\D", "", row[key]), row, name, aliases, late[1] if late else "")


def _is_called(line: Line, name: str) -> bool:
    """With blind marking, the name in a download is the word "Participant"."""
    spellings = [letters_of(alias) for alias in line.aliases]
    return name + line.key in spellings or any(len(each) > 1 and name.endswith(each) for each in spellings)
