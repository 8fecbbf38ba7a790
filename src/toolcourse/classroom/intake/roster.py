"""Sort the top level of a class into students: plain names, Canvas's and Moodle's."""

import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from toolcourse.bundles.submission import MANIFEST
from toolcourse.classroom.intake import archives
from toolcourse.classroom.intake.archives import File, Folder, Item, Unreadable
from toolcourse.classroom.intake.recognise import Recogniser
from toolcourse.errors import CourseError

MOST_CLASS_FILES = 500_000
CANVAS = re.compile(
    r"(?:(?P<name>[^\s.-]*?)_)??(?P<late>LATE_)?(?P<id>[1-9]\d*|(?<![^_])anon_[A-Za-z0-9]{5})_"
    r"(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
)
MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
LITTER = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|~\$.*|.*~|.*\.pyc", re.I)
NOT_WORK = re.compile(
    r".*\.(csv|tsv|xlsx?|json|toml|ini|cfg|md|log)|(readme|requirements|conftest)\.(txt|py)", re.I
)
SUFFIX = re.compile(r"(\.py|\.tar|\.zip)?\.[a-z0-9]{1,5}$", re.I)
ATTEMPTS = "attempt|version|draft|final|first|second|old|new|try|v|backup"
ATTEMPT = re.compile(rf"(?i)({ATTEMPTS})[\W_\d]*(\.zip)?")
COPY = re.compile(r"(?i)( ?\(\d+\)|[-_ ]+copy( \d+)?)+$")  # as a browser or a file manager names one
UNDECODED = re.compile(r"%[89A-F][0-9A-F]")


@dataclass(frozen=True)
class Upload:
    item: Item
    number: int = 0  # Canvas numbers uploads in the order they were made


@dataclass
class Entry:
    """Everything that one student handed in, not yet opened."""

    student: str
    uploads: list[Upload] = field(default_factory=list)
    lms: Literal["Canvas", "Moodle", "Gradescope"] | None = None
    lms_id: str = ""
    lms_name: str = ""
    late: bool = False
    namesakes: list[str] = field(default_factory=list)  # `amy` and `amy (1)`: one student, or two?


@dataclass
class Roster:
    entries: list[Entry]
    warnings: list[str]


@contextlib.contextmanager
def open_class(source: Path, recogniser: Recogniser, skip: frozenset[Path]) -> Iterator[Roster]:
    """`skip` names the instructor's own files and folders, in case they are among the students'."""
    if not source.exists():
        raise CourseError(f"There is no folder or zip at {source}.")
    with contextlib.ExitStack() as stack:
        try:
            top = archives.on_disk(source.resolve(), skip)
            if isinstance(top, File):
                archive = stack.enter_context(archives.open_zip(source))
                if len(archive.infolist()) > MOST_CLASS_FILES:
                    raise Unreadable(f"has more than {MOST_CLASS_FILES:,} files")
                top = archives.tree(SUFFIX.sub("", top.name), archive)
            roster = _read(top, recogniser)
        except Unreadable as error:
            raise CourseError(f"{source} {error}. Nothing was graded.") from None
        if not roster.entries:
            raise CourseError(f"{source} holds no submissions. It needs a folder or zip for each student.")
        yield roster


def without_litter(items: list[Item]) -> list[Item]:
    return [item for item in items if not LITTER.fullmatch(item.name)]


def _read(top: Folder, recogniser: Recogniser) -> Roster:
    items, warnings = without_litter(top.items()), []
    if _is_one_student(items, recogniser):
        return Roster([Entry(top.name, [Upload(top)])], [f"{top.name} is one student's work, not a class."])
    work = _possible_work(items)
    if len(work) == 1 and (inner := _class_inside(work[0], recogniser)):
        warnings.append(f"The class was read from inside {work[0].name}.")
        items = inner
    # Canvas never gives two uploads one number, so `hw_1_2027_li.zip` and `hw_1_2027_wu.zip` are not its.
    found = (CANVAS.fullmatch(name) for name in {item.name for item in items})
    numbers = Counter(match["upload"] for match in found if match and match["upload"])
    entries: dict[tuple[str | None, str], Entry] = {}
    for item in items:
        entry = _from_moodle(item) or _from_canvas(item, numbers) or _plain(item, recogniser)
        if entry is None:
            warnings.append(f"{item.name} was left out: its name does not say whose work it is.")
        elif (first := entries.setdefault((entry.lms, entry.lms_id or entry.student), entry)) is not entry:
            first.uploads += entry.uploads
            first.late |= entry.late
    _find_namesakes([entry for entry in entries.values() if not entry.lms])
    warnings += [
        f"The name {entry.student} is not UTF-8. Unpack the class with a tool that shows its names "
        "correctly, or rename the entry, and grade that folder."
        for entry in entries.values()
        if UNDECODED.search(entry.student)
    ]
    return Roster(sorted(entries.values(), key=lambda e: (e.student.casefold(), e.student)), warnings)


def _find_namesakes(entries: list[Entry]) -> None:
    alike = defaultdict(list)
    for entry in entries:
        alike[COPY.sub("", entry.student)].append(entry)
    for group in alike.values():
        for entry in group:
            entry.namesakes = [other.student for other in group if other is not entry]


def _possible_work(items: list[Item]) -> list[Item]:
    return [item for item in items if isinstance(item, Folder) or not NOT_WORK.fullmatch(item.name)]


def _is_one_student(items: list[Item], recogniser: Recogniser) -> bool:
    """Whether these are the contents of a work folder or of a submission."""
    names = {item.name for item in items}
    if MANIFEST in names or {"exercises", "chapters"} <= names:
        return True
    work = _possible_work(items)
    return bool(work) and all(
        item.name in {"exercises", "tests", *recogniser.chapters}
        if isinstance(item, Folder)
        else _plain(item, recogniser) is None
        for item in work
    )


def _class_inside(item: Item, recogniser: Recogniser) -> list[Item] | None:
    """The contents of a lone folder or zip, if they are a class's rather than its one student's."""
    if MOODLE.fullmatch(item.name) or CANVAS.fullmatch(item.name):
        return None
    with contextlib.suppress(Unreadable):  # it is then a student's, and reported as such
        if isinstance(item, File) and item.is_zip:
            item = archives.unzip(item, archives.Allowance())
        if isinstance(item, Folder):
            inside = without_litter(item.items())
            if any(MOODLE.fullmatch(each.name) or CANVAS.fullmatch(each.name) for each in inside):
                return inside
            holders = [each.name for each in inside if isinstance(each, Folder) or each.is_zip]
            students = {SUFFIX.sub("", name) for name in holders if not ATTEMPT.fullmatch(name)}
            own = students & {"exercises", "solutions", "tests", *recogniser.chapters}
            if len(students) > 1 and not own and not _is_one_student(inside, recogniser):
                return inside
    return None


def _from_canvas(item: Item, numbers: Counter[str]) -> Entry | None:
    found = CANVAS.fullmatch(item.name)
    if not found or not isinstance(item, File) or numbers[found["upload"]] > 1:
        return None
    upload = Upload(replace(item, name=found["file"] or item.name), int(found["upload"] or 0))
    student = "_".join(filter(None, (found["name"], found["id"])))
    return Entry(student, [upload], "Canvas", found["id"], late=bool(found["late"]))


def _from_moodle(item: Item) -> Entry | None:
    if not (found := MOODLE.fullmatch(item.name)):
        return None
    upload = Upload(replace(item, name=found["file"] or item.name))
    student = "_".join(filter(None, (found["name"], found["id"])))
    return Entry(student, [upload], "Moodle", found["id"] or "", found["name"])


def _plain(item: Item, recogniser: Recogniser) -> Entry | None:
    if isinstance(item, Folder):
        return Entry(item.name, [Upload(item)])
    student = SUFFIX.sub("", item.name)
    if not item.is_zip:
        student = recogniser.without_exercise(student)
        if NOT_WORK.fullmatch(item.name) or re.fullmatch(r"(?i)(copy|\(\d+\)|\d|test)?", student):
            return None
    return Entry(student, [Upload(item)])
