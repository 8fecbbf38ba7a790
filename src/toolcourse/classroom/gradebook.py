"""Fill one column of the instructor's own Canvas export or Moodle worksheet, and change no other cell."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from unicodedata import normalize

from toolcourse.classroom.graded_folder import Row
from toolcourse.classroom.intake.work import some
from toolcourse.errors import CourseError

BOM = "\ufeff"
CANVAS_NAMES = {"student", "lastname"}
CANVAS_IDS = {"student", "id", "sis user id", "sis login id", "integration id"}
CANVAS_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")
PARTICIPANT = re.compile(r"(\D+?)\s*(\d+)")  # "Participant 7", in the language of Moodle's interface
CANVAS_ID = re.compile(r"(\d+)([.,]0+)?")  # a round trip through pandas adds the .0
NUMBER = re.compile(r"\d+([.,](\d\d?|\d{4,}))?([Ee]\+\d\d)?")  # 1,000 could be one or a thousand


class Gradebook:
    """Read and checked before any grading, so that a mistake in it costs no time."""

    def __init__(self, path: Path, column: str | None, title: str) -> None:
        self._path = path
        # Bytes that are not UTF-8 pass through as they are: only ids and numbers have to be understood.
        self._text = path.read_bytes().decode(errors="surrogateescape")
        self._delimiter = max(",;\t", key=lambda each: _width(self._parse(each)))
        self._table = self._parse(self._delimiter)
        self._students: dict[str, list[str]] = {}
        if not (self._read_canvas(column, title) or self._read_moodle(column)):
            raise CourseError(
                f"{path} is neither a Canvas gradebook export, with columns Student and ID, nor a Moodle "
                "grading worksheet, with a row for each participant. Use the CSV file as it was downloaded."
            )
        if self._maximum and not NUMBER.fullmatch(self._maximum):
            raise CourseError(f"{path}: the column's maximum must be a plain number, not '{self._maximum}'.")

    def fill(self, rows: Sequence[Row], points: float) -> Iterator[str]:
        """Enter the totals, and yield whatever the instructor should know before uploading."""
        maximum = float(self._maximum.replace(",", ".") or 0) or points
        if maximum != points:
            yield f"The gradebook's column is out of {maximum:g}, so totals out of {points} were scaled."
        claims: dict[str, list[Row]] = defaultdict(list)
        known = self._known_by()
        for row in rows:
            if len(found := self._find(row, known)) == 1:
                claims[found[0]].append(row)
            else:
                yield f"{row.entry.student} is not in gradebook.csv: {len(found) or 'no'} rows match."
        for key, (row, *others) in claims.items():
            if others:
                names = some(each.entry.student for each in (row, *others))
                yield f"{names} match the same row of the gradebook, so it was left as it was."
            elif row.total is not None:
                yield from self._enter(self._students[key], row, row.total * maximum / points)
        if absent := [cells[self._name] for key, cells in self._students.items() if key not in claims]:
            yield f"In the gradebook with no submission, and left unchanged: {_shown(some(absent))}."

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        ending = "\r\n" if "\r\n" in self._text else "\n"
        csv.writer(text, delimiter=self._delimiter, lineterminator=ending).writerows(self._table)
        return (BOM * self._text.startswith(BOM) + text.getvalue()).encode(errors="surrogateescape")

    def _parse(self, delimiter: str) -> list[list[str]]:
        try:
            return list(csv.reader(io.StringIO(self._text.removeprefix(BOM), ""), delimiter=delimiter))
        except csv.Error as error:
            raise CourseError(f"{self._path} could not be read as CSV: {error}.") from None

    def _read_canvas(self, column: str | None, title: str) -> bool:
        folded = [[_fold(cell) for cell in cells] for cells in self._table]
        top = next((n for n, cells in enumerate(folded) if "id" in cells and CANVAS_NAMES & set(cells)), None)
        if top is None:
            return False
        header, body = self._table[top], self._table[top + 1 :]
        self._lms, key = "Canvas", folded[top].index("id")
        self._name = next(n for n, name in enumerate(folded[top]) if name in CANVAS_NAMES)
        self._identities = [n for n, name in enumerate(folded[top]) if name in CANVAS_IDS]
        ids = [(CANVAS_ID.fullmatch(_at(cells, key)), cells) for cells in body]
        self._index([(found[1], cells) for found, cells in ids if found], header)
        choices = [n for n, name in enumerate(header) if CANVAS_ASSIGNMENT.fullmatch(name.strip())]
        # Unasked, a column is filled only if its name says so, or if no grade in it could be lost.
        if not column and len(choices) == 1 and not any(_at(c, choices[0]) for c in self._students.values()):
            column = header[choices[0]]
        self._column = self._choose(header, column or title, choices)
        possible = [cells for cells in body if _fold(_at(cells, self._name)) == "points possible"]
        self._maximum = _at(possible[0], self._column) if possible else ""
        return True

    def _read_moodle(self, column: str | None) -> bool:
        """Headers follow the interface language, so the participants are found by their cells."""
        key = next((n for c in self._table for n, name in enumerate(c) if _fold(name) == "identifier"), 0)
        matches = {
            n: m for n, cells in enumerate(self._table) if (m := PARTICIPANT.fullmatch(_at(cells, key)))
        }
        matches = {n: match for n, match in matches.items() if sum(map(bool, self._table[n])) > 2}
        headers = [cells for cells in self._table[: min(matches, default=0)] if any(cells)]
        if not headers:
            return False
        header = max(headers, key=lambda cells: len(set(cells) - {""}))
        self._lms = "Moodle"
        self._index([(match[2], self._table[n]) for n, match in matches.items()], header)
        folded = [_fold(name) for name in header]
        # In another language, the grade is known by the maximum that follows it.
        others = [n for n, name in enumerate(folded) if n != key and name != "maximum grade"]
        choices = [n for n in others if folded[n] == "grade"] or others
        self._column = self._choose(header, column or "Grade", choices)
        self._identities = [n for n in range(len(header)) if n != self._column]
        self._name = folded.index("full name") if "full name" in folded else key
        self._anonymous = _letters(matches[min(matches)][1])
        beside = folded.index("maximum grade") if "maximum grade" in folded else self._column + 1
        self._maximum = _at(self._table[min(matches)], beside) or "empty"
        return True

    def _index(self, students: list[tuple[str, list[str]]], header: list[str]) -> None:
        if not students:
            raise CourseError(f"{self._path} lists no student.")
        for key, cells in students:
            if key in self._students:
                raise CourseError(f"{self._path} has two rows with the id {key}.")
            if any(cells[len(header) :]):
                raise CourseError(f"{self._path}: the row with the id {key} has more cells than the header.")
            self._students[key] = cells

    def _choose(self, header: list[str], wanted: str, choices: Sequence[int]) -> int:
        found = [n for n in choices if _fold(header[n]) == _fold(wanted)] or [
            n for n in choices if _fold(CANVAS_ASSIGNMENT.sub(r"\1", header[n].strip())) == _fold(wanted)
        ]
        if len(found) == 1:
            return found[0]
        if not choices:
            raise CourseError(f"{self._path} has no assignment. Publish one in Canvas, then export again.")
        names = _shown("".join(f"\n  {header[n]}" for n in choices))
        raise CourseError(f"Say which column of {self._path} to fill, with --column and one of:{names}")

    def _known_by(self) -> dict[str, set[str]]:
        """The rows that a plain folder's name could mean. Names, ids and addresses count only in full."""
        known = defaultdict(set)
        for key, cells in self._students.items():
            # In a worksheet, a short number is a grade or a count rather than anyone's id.
            for name in (_fold(_at(cells, n)) for n in self._identities):
                if name and (self._lms == "Canvas" or not re.fullmatch(r"[\d.,]{1,3}", name)):
                    known[name].add(key)
        return known

    def _find(self, row: Row, known: dict[str, set[str]]) -> list[str]:
        entry = row.entry
        if not entry.lms:
            return list(known.get(_fold(entry.student)) or known.get(_fold(row.declared_id)) or ())
        if entry.lms != self._lms or entry.lms_id not in self._students:
            return []
        if entry.lms == "Moodle":  # a group's download is numbered by group, so the name has to agree too
            name, cells = _letters(entry.lms_name), self._students[entry.lms_id]
            agrees = any(len(_letters(cell)) > 1 and name.endswith(_letters(cell)) for cell in cells)
            if not (agrees or name == self._anonymous):
                return []
        return [entry.lms_id]

    def _enter(self, cells: list[str], row: Row, grade: float) -> Iterator[str]:
        old, new = _at(cells, self._column), f"{grade:.2f}".rstrip("0").rstrip(".")
        if old and not NUMBER.fullmatch(old):
            yield f"{row.entry.student} has '{_shown(old)}' in the gradebook, which was kept."
            return
        if old and float(old.replace(",", ".")) != float(new):
            yield f"{row.entry.student} had {old} in the gradebook, and now has {new}."
        comma = "," in self._maximum or ("." not in self._maximum and self._delimiter == ";")
        cells += [""] * (self._column + 1 - len(cells))
        cells[self._column] = new.replace(".", ",") if comma else new


def _width(table: list[list[str]]) -> int:
    """The commonest number of cells in a row, which is greatest when the delimiter is the right one."""
    widths = Counter(len(cells) for cells in table if any(cells))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _at(cells: list[str], index: int) -> str:
    return cells[index].strip() if index < len(cells) else ""


def _fold(text: str) -> str:
    return " ".join(normalize("NFC", text).casefold().split())


def _letters(text: str) -> str:
    """Moodle drops punctuation from a name to make a file name of it."""
    return re.sub(r"[\W_]", "", _fold(text))


def _shown(text: str) -> str:
    return text.encode(errors="replace").decode()
