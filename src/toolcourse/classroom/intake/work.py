"""From all that a student has delivered, choose the answers that count. Only rules with no guess drop one."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from toolcourse.classroom.intake.readings import Delivery, Reading, Version
from toolcourse.classroom.notes import Note, note, some
from toolcourse.classroom.people import Receipt
from toolcourse.files import fingerprint

# What Windows, macOS and Linux add to the name of a copy, in their commoner languages, and what people add.
COPY_WORDS = (
    "copy|kopie|kopia|kopi|copie|copia|cópia|копия|的?副本|複製|复制|拷贝|のコピー|コピー|복사본"
    "|backup|bak|old|orig"
)
COPY_MARK = re.compile(
    rf"^copy of |(?:(?:[-_—. ]+|[ _]?[(（]|(?![a-z]))(?:{COPY_WORDS})[)）]?(?: ?\(?\d+\)?)?)+(?=(?:\.\w+)*$)",
    re.I,
)


@dataclass
class Work:
    """One student's answers, by exercise id."""

    versions: dict[str, list[Version]] = field(default_factory=dict)  # several, where none is the clear one
    passed_over: dict[str, list[str]] = field(default_factory=dict)  # the paths of other edited versions
    doubts: dict[str, Note] = field(default_factory=dict)  # why an answer that is not here may yet exist
    unreadable: list[Note] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    receipts: list[Receipt] = field(default_factory=list)
    declared_id: str = ""
    nothing: Note | None = None  # why there is nothing to grade at all
    best_attempt: bool = False

    @property
    def has_answers(self) -> bool:
        return any(each.edited for versions in self.versions.values() for each in versions)


def work_in(deliveries: Sequence[Delivery]) -> Work:
    readings = _current(deliveries)
    work = Work(receipts=[reading.receipt for reading in readings])
    work.best_attempt = any(delivery.best_attempt for delivery in deliveries)
    if problem := deliveries[-1].problem:
        work.nothing = problem
        return work
    found = defaultdict(list)
    for reading in readings:
        _gather(work, reading)
        for version in reading.versions:
            found[version.exercise].append(version)
    for exercise, versions in found.items():
        _choose(work, exercise, versions, readings)
    if not (found or work.unreadable or work.doubts):
        files = [path for reading in readings for path in reading.files]
        work.nothing = note("no_answers", paths=some(files)) if files else note("empty")
    return work


def without_copy_mark(name: str) -> str:
    return COPY_MARK.sub("", name)


def _current(deliveries: Sequence[Delivery]) -> list[Reading]:
    """Numbered uploads add up across downloads. Without numbers, the last download alone counts."""
    by_number: dict[int, list[Reading]] = {}
    for delivery in deliveries:
        if delivery.numbers == {0}:
            by_number.clear()
        for number in delivery.numbers:
            by_number[number] = [each for each in delivery.readings if each.receipt.number == number]
    return [reading for number in sorted(by_number) for reading in by_number[number]]


def _gather(work: Work, reading: Reading) -> None:
    work.doubts |= reading.doubts
    work.unreadable += reading.unreadable
    work.documents += reading.documents
    work.unmatched += reading.unmatched
    work.notes += reading.notes
    work.declared_id = reading.declared_ids[-1] if reading.declared_ids else work.declared_id


def _choose(work: Work, exercise: str, versions: list[Version], readings: Sequence[Reading]) -> None:
    contenders = _contenders(versions)
    first, newest = contenders[0], max(each.number for each in contenders)
    if later := [each for each in readings if each.unreadable and each.receipt.number > newest]:
        work.versions[exercise] = []
        work.doubts[exercise] = note(
            "later_unreadable",
            exercise=exercise,
            path=first.path,
            later=later[0].unreadable[0].fields["path"],
        )
        return
    work.versions[exercise] = contenders
    counted = set(map(_content, contenders))
    others = {_content(each): each.path for each in versions if each.edited and _content(each) not in counted}
    work.passed_over[exercise] = list(others.values())


def _contenders(versions: list[Version]) -> list[Version]:
    """The versions that the student could have meant."""
    versions = _preferring(versions, lambda each: each.edited)
    versions = _preferring(versions, lambda each: not each.old)
    present = list(versions)
    versions = _preferring(versions, lambda each: not _is_copy(each, present))
    latest = max(each.number for each in versions)
    # A later file that only defines the names may be a resubmission or a scratch file, so both stay.
    latest_sure = max((each.number for each in versions if each.sure), default=-1)
    versions = [
        each
        for each in versions
        if (each.number == latest_sure if each.sure else each.number == latest > latest_sure)
    ]
    distinct: dict[str, Version] = {}
    for each in versions:
        distinct.setdefault(_content(each), each)
    return list(distinct.values())


def _preferring(versions: list[Version], wanted: Callable[[Version], bool]) -> list[Version]:
    return list(filter(wanted, versions)) or versions


def _is_copy(version: Version, others: Sequence[Version]) -> bool:
    """Whether its path is another's, but for the mark of a copy. A later zip is never one."""
    original = tuple(map(without_copy_mark, version.parts))
    return original != version.parts and any(
        other.parts == original and (other.number == version.number or len(original) == 1) for other in others
    )


def _content(version: Version) -> str:
    return fingerprint(version.source.encode())
