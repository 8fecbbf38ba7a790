"""Canvas. The formats are those of content_zipper.rb, quiz_submission_zipper.rb and gradebook_importer.rb."""

import json
import re
import statistics
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from toolcourse.bundles.submission import zipped
from toolcourse.classroom.intake.archives import File, Item
from toolcourse.classroom.lms.interface import Claim, Column, Export, Filled, Letter, Line, Lms, Parcel
from toolcourse.classroom.people import Person, Receipt
from toolcourse.classroom.tables import Row, Table, fold

# What follows the name in NAME[_LATE]_USER_UPLOAD_FILE. A name can hold numbers too, and so can a file's.
AFTER_NAME = re.compile(
    r"(?<![^_])(?=(?P<late>LATE_)?(?P<user>[1-9]\d*|anon_[A-Za-z0-9]{5})_"
    r"(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)$)"
)
NAME = re.compile(r"[^\s.-]*(?<!LATE_)(?<!anon_)")
QUIZ = re.compile(r"(?P<name>[\w-]*?)(?P<user>\d+)_question_\d+_(?P<upload>\d+)_(?P<file>.+)")
ASSIGNMENT = re.compile(r"(.*?)\s?[(（]\d+[)）]", re.DOTALL)
USER_ID = re.compile(r"(\d+)([.,]0+)?")  # a round trip through pandas adds the .0
NAMES = ("Student", "LastName", "FirstName")
IDS = ("ID", "SIS User ID", "SIS Login ID", "Integration ID")
SHORT = 3  # digits: a number with fewer is more likely a team's than an id


@dataclass(frozen=True)
class Split:
    """One way to read a file's name."""

    name: str
    late: bool
    user: str
    upload: str
    file: str


class Canvas(Lms):
    name = "Canvas"

    def claims(self, items: Sequence[Item], known_ids: Collection[str]) -> list[Claim]:
        names = [item.name for item in items if isinstance(item, File)]
        claims = [self._from_quiz(found) for name in names if (found := QUIZ.fullmatch(name))]
        splits = _likeliest_splits([name for name in names if not QUIZ.fullmatch(name)], known_ids)
        # Canvas never gives two uploads one number, so `hw_1_2027_li.zip` and `hw_1_2027_wu.zip` are not its.
        uses = Counter(split.upload for split in splits.values() if split.upload)
        for name, split in splits.items():
            if uses[split.upload] <= 1:
                person = Person("_".join(filter(None, (split.name, split.user))), self.name, split.user)
                receipt = Receipt(name, int(split.upload or 0), split.late)
                claims.append(Claim(person, receipt, split.file or name, plain=split.user not in known_ids))
        return claims

    def read_export(self, table: Table) -> Export | None:
        header = table.header("Student", "ID") or table.header("LastName", "ID")
        if not header:
            return None
        body, names = table.below(header), header.indices(*NAMES)
        possible = [row for row in body if fold(row[names[0]]) == "points possible"][:1]
        columns = [
            Column(index, found[1], possible[0][index] if possible else "")
            for index, cell in enumerate(header.cells)
            if (found := ASSIGNMENT.fullmatch(cell.strip()))
        ]
        before = header.indices(*NAMES, *IDS, "Root Account", "Section")
        lines = list(_lines(header, body))
        return Export(header, lines, columns, before, names=names, preamble=possible, takes_semicolons=True)

    def find(self, person: Person, export: Export) -> list[Line]:
        if not person.lms_name:
            return super().find(person, export)
        # A quiz runs the name and the id together, so the id is what follows any digits of the row's name.
        digits = person.lms_id
        endings = (export.by_key.get(digits[start:]) for start in range(len(digits)))
        return [
            line
            for line in endings
            if line and re.sub(r"\D", "", line.name).endswith(digits.removesuffix(line.key))
        ][:1]

    def parcel(self, letters: Sequence[Letter], filled: Filled | None) -> Parcel | None:
        """For "Re-Upload Submissions", which attaches each file to the upload whose numbers it has."""
        files, reached = {}, []
        for letter in letters:
            if split := _upload_to_answer(letter):
                # Canvas takes the first two numbers for the ids, so the student's name is left out.
                name = f"feedback_{split.user}_{split.upload}_{split.file}"
                files[name] = _in_the_form_of(split.file, letter.text)
                reached.append(letter.person.student)
        return Parcel("feedback.zip", zipped(files), reached)

    def _from_quiz(self, found: re.Match[str]) -> Claim:
        name = found["name"].strip("_")
        student = "_".join(filter(None, (name, found["user"])))
        person = Person(student, self.name, found["user"], lms_name=name or student)
        return Claim(person, Receipt(found[0], int(found["upload"])), found["file"])


def _splits(filename: str) -> Iterator[Split]:
    for found in AFTER_NAME.finditer(filename):
        if NAME.fullmatch(name := filename[: found.start()]):
            late, user, upload, file = (found[part] or "" for part in ("late", "user", "upload", "file"))
            yield Split(name.removesuffix("_"), bool(late), user, upload, file)


def _likeliest_splits(filenames: list[str], known_ids: Collection[str]) -> dict[str, Split]:
    """`team_1_1001_9001_hw.zip` could be user 1's. The gradebook and the other files say that it is not."""
    choices = {name: splits for name in filenames if (splits := list(_splits(name)))}
    uses = Counter((split.user, split.upload) for splits in choices.values() for split in splits)
    certain = [splits[0] for splits in choices.values() if len(splits) == 1 and splits[0].upload]
    usual_digits = statistics.median(len(split.upload) for split in certain) if certain else None

    def doubts(split: Split) -> tuple[bool, ...]:
        """What speaks against a reading, weightiest first."""
        return (
            not split.late,
            split.user not in known_ids,
            uses[split.user, split.upload] > 1,
            not split.name and split.user.isdigit(),
            usual_digits is not None and abs(len(split.upload) - usual_digits) > 1,
            len(split.user) < SHORT <= len(split.upload),
            len(split.upload) < len(split.user),
        )

    def likeliest(splits: list[Split]) -> Split:
        # The ids are in the first run of numbers. One further on belongs to the student's own file name.
        first = splits[0].name
        near = [
            each for each in splits if each.late or re.fullmatch(r"[\d_]*", each.name.removeprefix(first))
        ]
        return min(near, key=doubts)

    return {name: likeliest(splits) for name, splits in choices.items()}


def _lines(header: Row, body: list[Row]) -> Iterator[Line]:
    key, names, ids = header.index("ID"), header.indices(*NAMES), header.indices(*IDS)
    for row in body:
        if found := USER_ID.fullmatch(row[key]):
            clean = Row(row.line, [found[1] if n == key else cell for n, cell in enumerate(row.cells)])
            name = ", ".join(row[index] for index in names)
            yield Line(found[1], clean, name, [name, *(clean[index] for index in ids)])


def _upload_to_answer(letter: Letter) -> Split | None:
    """The latest upload that a text can stand in for. A quiz, a typed entry and anonymous work have none."""
    user = letter.person.lms_id
    uploads = [
        split
        for receipt in letter.receipts
        for split in _splits(receipt.name)
        if user.isdigit() and (split.user, split.upload) == (user, str(receipt.number))
    ]
    fitting = [each for each in uploads if each.file.lower().endswith((".zip", ".py", ".txt", ".ipynb"))]
    return fitting[-1] if fitting else None


def _in_the_form_of(filename: str, text: str) -> bytes:
    """Canvas shows the student our file under the name of theirs, so it has to open as that kind of file."""
    match PurePosixPath(filename).suffix.lower():
        case ".zip":
            return zipped({"feedback.txt": text.encode()})
        case ".ipynb":
            cell = {"cell_type": "raw", "metadata": {}, "source": text}
            return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()
    return text.encode()
