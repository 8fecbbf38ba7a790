"""Open one student's entry and find their answers in it, saying what could not be read and why."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from toolcourse import submission
from toolcourse.catalog import Exercise
from toolcourse.classroom import archives
from toolcourse.classroom.archives import Allowance, File, Item, Refused, Unreadable
from toolcourse.classroom.recognise import Recogniser
from toolcourse.classroom.roster import Entry, Upload, without_litter
from toolcourse.files import fingerprint
from toolcourse.grading import limits
from toolcourse.grading.results import printable

INSTALLED = {"node_modules", "site-packages"}
# Of a work folder or a clone that was handed in whole, the folders that are the course's own.
COURSE_FOLDERS = {"chapters", "solutions", "tests", "examples", "src", "benchmarks", "site", "_build"}
PYTHON = re.compile(r".*\.py(\.txt)?", re.I)
OTHER_ARCHIVE = re.compile(r".*\.(rar|7z|tar|tgz|gz|bz2|xz|zst)", re.I)
MARKED_ANSWER = re.compile(rb"^ *# --- answer\r?$", re.MULTILINE)
MOST_NAMED = 5


@dataclass(frozen=True)
class Version:
    """One file that answers an exercise."""

    path: str
    source: bytes
    sure: bool
    upload: Upload


@dataclass
class Work:
    versions: dict[Exercise, list[Version]] = field(default_factory=lambda: defaultdict(list))
    declared_id: str = ""  # given to `course submit`
    unreadable: list[str] = field(default_factory=list)  # any of these may hold a missing answer
    wrong_kind: dict[Exercise, str] = field(default_factory=dict)  # named for an exercise, but not Python
    unmatched: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def take_in(entry: Entry, recogniser: Recogniser) -> Work:
    search = _Search(recogniser)
    try:
        for upload in entry.uploads:
            search.visit(upload.item, upload, (), 0)
    except Refused as error:
        return Work(unreadable=[f"refused: {error}"])
    work = search.work
    if not work.versions and not work.unreadable:
        held = f"none of its files is an answer ({some(search.others)})" if search.others else "it is empty"
        work.unreadable.append(f"nothing to grade: {held}")
    for exercise, versions in work.versions.items():
        work.versions[exercise] = _contenders(exercise, versions)
        if len(work.versions[exercise]) == 1:
            (chosen,) = work.versions[exercise]
            others = {fingerprint(each.source): each.path for each in versions}
            del others[fingerprint(chosen.source)]
            if others:
                work.notes.append(f"{exercise.id}: graded {chosen.path}, not {some(others.values())}")
    return work


def some(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


def _contenders(exercise: Exercise, versions: list[Version]) -> list[Version]:
    """The versions that the student could have meant. Only rules that involve no guess drop one."""
    versions = [each for each in versions if not submission.is_stub(exercise, each.source)] or versions
    versions = [each for each in versions if each.sure] or versions
    latest: dict[str, int] = defaultdict(int)
    for each in versions:
        latest[_first_name(each)] = max(latest[_first_name(each)], each.upload.number)
    versions = [each for each in versions if each.upload.number == latest[_first_name(each)]]
    return list({fingerprint(each.source): each for each in reversed(versions)}.values())[::-1]


def _first_name(version: Version) -> str:
    """Canvas calls a resubmitted `work.zip` `work-1.zip`."""
    return re.sub(r"-\d+(?=\.\w+$)", "", version.upload.item.name)


class _Search:
    def __init__(self, recogniser: Recogniser) -> None:
        self.work = Work()
        self.others: list[str] = []  # files that are not answers
        self._recogniser = recogniser
        self._in_zips, self._seen = Allowance(), Allowance()

    def visit(self, item: Item, upload: Upload, above: tuple[str, ...], zips: int) -> None:
        path = (*above, item.name)
        try:
            self._seen.take(files=1)
            if isinstance(item, File) and item.is_zip:
                if zips == archives.ZIPS_DEEP:
                    raise Refused(f"is a zip nested more than {archives.ZIPS_DEEP} deep")
                item, zips = archives.unzip(item, self._in_zips), zips + 1
            if isinstance(item, File):
                self._consider(item, upload, path)
                return
            if len(above) > archives.FOLDERS_DEEP:
                raise Refused(f"is a folder nested more than {archives.FOLDERS_DEEP} deep")
            inside = without_litter(item.items())
        except Refused as error:
            raise Refused(f"{_shown(path)} {error}") from None
        except Unreadable as error:
            self.work.unreadable.append(f"{_shown(path)} {error}")
            return
        for each in _students_own(inside):
            self.visit(each, upload, path, zips)

    def _consider(self, file: File, upload: Upload, path: tuple[str, ...]) -> None:
        shown, named = _shown(path), self._recogniser.by_name(file.name)
        self.others.append(shown)
        if file.name == submission.MANIFEST:
            self._read_manifest(file)
        elif OTHER_ARCHIVE.fullmatch(file.name):
            raise Unreadable("is an archive but not a zip; unpack it and grade again")
        elif self._recogniser.is_check(file.name) or file.name.endswith(".toml"):
            return
        elif PYTHON.fullmatch(file.name) or not file.open or (named and file.name.lower().endswith(".txt")):
            self._read_answer(file, upload, path)
        elif named:
            self.work.wrong_kind[named] = shown

    def _read_answer(self, file: File, upload: Upload, path: tuple[str, ...]) -> None:
        source = file.read(limits.SOURCE_BYTES)
        self._seen.take(size=len(source))
        if "solutions" in path[1:] and MARKED_ANSWER.search(source):
            return  # the course's own, from a clone
        if match := self._recogniser.match(file.name, source):
            self.work.versions[match.exercise].append(Version(_shown(path), source, match.sure, upload))
            if match.remark:
                self.work.notes.append(f"{match.exercise.id}: {_shown(path)} {match.remark}")
        elif source.strip():
            self.work.unmatched.append(_shown(path))

    def _read_manifest(self, file: File) -> None:
        """The answers are found without it, so a damaged one costs nothing."""
        try:
            manifest = json.loads(file.read(limits.SOURCE_BYTES))
            newer, self.work.declared_id = manifest["format"] > submission.FORMAT, _line(manifest["student"])
        except (ValueError, LookupError, TypeError, RecursionError):
            self.work.notes.append(f"{file.name} is damaged, and was ignored")
            return
        if newer:
            raise Refused("was written by a newer release of the course; upgrade to grade it")


def _students_own(items: list[Item]) -> list[Item]:
    names = {item.name for item in items}
    if "pyvenv.cfg" in names:
        return []
    whole = "exercises" in names and names & {"chapters", "pyproject.toml"}
    return [item for item in items if item.name not in (INSTALLED | COURSE_FOLDERS if whole else INSTALLED)]


def _line(text: str) -> str:
    return " ".join(printable(text, 100).split())


def _shown(path: tuple[str, ...]) -> str:
    text = "/".join(path)
    return text if len(text) <= 160 else f"{text[:60]}...{text[-90:]}"
