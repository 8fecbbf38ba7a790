"""Sort the top level of a class into students, by their LMS's names for files or by plain ones."""

import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from toolcourse.bundles.submission import MANIFEST
from toolcourse.classroom.intake import archives
from toolcourse.classroom.intake.archives import File, Folder, Item, Unreadable, without_litter
from toolcourse.classroom.intake.recognise import Recogniser
from toolcourse.classroom.lms import SYSTEMS
from toolcourse.classroom.lms.interface import Claim, Lms
from toolcourse.classroom.notes import Note, note
from toolcourse.classroom.people import Person, Receipt
from toolcourse.errors import CourseError

NOT_WORK = re.compile(
    r".*\.(csv|tsv|xlsx?|json|toml|ini|cfg|md|log)|(readme|requirements|conftest)\.(txt|py)", re.I
)
SUFFIX = re.compile(r"(\.py|\.tar|\.zip)?\.[a-z0-9]{1,5}$", re.I)
ATTEMPTS = "attempt|version|draft|final|first|second|old|new|try|v|backup"
ATTEMPT = re.compile(rf"(?i)({ATTEMPTS})[\W_\d]*(\.zip)?")
COPY = re.compile(r"(?i)( ?\(\d+\)|[-_ ]+copy( \d+)?)+$")  # as a browser or a file manager names one


@dataclass(frozen=True)
class Upload:
    item: Item
    receipt: Receipt = Receipt()


@dataclass
class Entry:
    """Everything that one student handed in, not yet opened."""

    person: Person
    uploads: list[Upload] = field(default_factory=list)
    namesakes: list[str] = field(default_factory=list)  # `amy` and `amy (1)`: one student, or two?
    # How many uploads with different people's names on them show that the LMS's name was met by chance.
    chance_at: int | None = None


@dataclass
class Roster:
    entries: list[Entry]
    notes: list[Note]


@dataclass(frozen=True)
class Clues:
    """What helps to tell whose an item is."""

    recogniser: Recogniser
    known_ids: Collection[str] = ()  # those in the gradebook
    repositories: Lms | None = None  # where there is a roster of them

    @property
    def systems(self) -> list[Lms]:
        return [self.repositories, *SYSTEMS] if self.repositories else list(SYSTEMS)


@contextlib.contextmanager
def open_class(source: Path, clues: Clues, skip: frozenset[Path] = frozenset()) -> Iterator[Roster]:
    """`skip` names the instructor's own files and folders, in case they are among the students'."""
    if not source.exists():
        raise CourseError(f"There is no folder or zip at {source}.")
    with contextlib.ExitStack() as stack:
        try:
            top = archives.on_disk(source.resolve(), skip)
            if isinstance(top, File):
                top = archives.tree(SUFFIX.sub("", top.name), stack.enter_context(archives.open_zip(source)))
            roster = _read(top, clues, stack)
        except Unreadable as error:
            raise CourseError(f"{error.at(str(source)).text} Nothing was graded.") from None
        if not roster.entries:
            raise CourseError(f"{source} holds no submissions. It needs a folder or zip for each student.")
        yield roster


def _read(top: Folder, clues: Clues, stack: contextlib.ExitStack) -> Roster:
    items, notes = without_litter(top.items()), []
    if _is_one_student(items, clues.recogniser):
        return Roster([Entry(Person(top.name), [Upload(top)])], [note("one_student", name=top.name)])
    work = _possible_work(items)
    if len(work) == 1 and (inner := _class_inside(work[0], clues, stack)):
        notes.append(note("class_inside", name=work[0].name))
        items = inner
    claims, unclaimed = _claim(items, clues)
    plain = [claim for item in unclaimed if (claim := _plain(item, clues.recogniser))]
    named = {claim.receipt.name for claim in plain}
    notes += [note("nobodys", name=item.name) for item in unclaimed if item.name not in named]
    if clues.repositories:
        notes += [note("not_on_roster", name=claim.receipt.name) for claim in plain]
    entries = _entries([*claims, *plain], items)
    _find_namesakes([entry for entry in entries if not entry.person.lms])
    return Roster(entries, notes)


def _claim(items: list[Item], clues: Clues) -> tuple[list[Claim], list[Item]]:
    """What the systems know for theirs, and the items that are left."""
    claims: list[Claim] = []
    for system in clues.systems:
        if found := system.claims(items, clues.known_ids):
            taken = {claim.receipt.name for claim in found}
            items = [item for item in items if item.name not in taken and not system.is_packaging(item.name)]
            claims += found
    return claims, items


def _entries(claims: Sequence[Claim], items: Sequence[Item]) -> list[Entry]:
    by_name = defaultdict(list)
    for item in items:
        by_name[item.name].append(item)
    # An LMS's download holds nothing but its own names, so beside plain ones a chance match is likelier.
    chance_at = 2 if any(not claim.person.lms for claim in claims) else 3
    students: dict[tuple[str, str], str] = {}
    entries: dict[str, Entry] = {}
    for claim in dict.fromkeys(claims):
        entry = Entry(claim.person, chance_at=chance_at if claim.plain else None)
        uploads = [
            Upload(replace(item, name=claim.file), claim.receipt) for item in by_name[claim.receipt.name]
        ]
        student = students.setdefault(claim.person.key, claim.person.student)
        entries.setdefault(student, entry).uploads += uploads
    return sorted(entries.values(), key=lambda entry: (entry.person.student.casefold(), entry.person.student))


def _find_namesakes(entries: list[Entry]) -> None:
    alike = defaultdict(list)
    for entry in entries:
        alike[COPY.sub("", entry.person.student)].append(entry)
    for group in alike.values():
        for entry in group:
            entry.namesakes = [other.person.student for other in group if other is not entry]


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


def _class_inside(item: Item, clues: Clues, stack: contextlib.ExitStack) -> list[Item] | None:
    """The contents of a lone folder or zip, if they are a class's rather than its one student's."""
    if _claim([item], clues)[0]:
        return None
    with contextlib.suppress(Unreadable):  # it is then a student's, and reported as such
        if isinstance(item, File) and item.is_zip:
            item = stack.enter_context(archives.unzip(item, archives.Allowance()))
        if isinstance(item, Folder):
            inside = without_litter(item.items())
            if _claim(inside, clues)[0] or _are_students(inside, clues.recogniser):
                return inside
    return None


def _are_students(items: list[Item], recogniser: Recogniser) -> bool:
    holders = [each for each in items if isinstance(each, Folder) or each.is_zip]
    names = {SUFFIX.sub("", each.name) for each in holders if not ATTEMPT.fullmatch(each.name)}
    if len(names) < 2 or names & {"exercises", "solutions", "tests", *recogniser.chapters}:
        return False
    return not _is_one_student(items, recogniser) and not _are_questions(holders, recogniser)


def _are_questions(holders: list[Item], recogniser: Recogniser) -> bool:
    """Whether these are folders with answers in them, no two of them to the same exercise."""
    folders = [each for each in holders if isinstance(each, Folder)]
    answered = [{recogniser.by_name(each.name) for each in folder.items()} - {None} for folder in folders]
    counts = Counter(exercise for exercises in answered for exercise in exercises)
    return folders == holders and len(counts) > 1 and max(counts.values()) == 1


def _plain(item: Item, recogniser: Recogniser) -> Claim | None:
    student = item.name if isinstance(item, Folder) else SUFFIX.sub("", item.name)
    if isinstance(item, File) and not item.is_zip:
        student = recogniser.without_exercise(student)
        if NOT_WORK.fullmatch(item.name) or re.fullmatch(r"(?i)(copy|\(\d+\)|\d|test)?", student):
            return None
    return Claim(Person(student), Receipt(item.name), item.name)
