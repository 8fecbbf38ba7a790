"""Open one student's entry and find their answers in it, saying what could not be read and why."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from toolcourse.bundles import submission
from toolcourse.classroom.intake import archives, owners
from toolcourse.classroom.intake.archives import Allowance, File, Item, Refused, Unreadable
from toolcourse.classroom.intake.recognise import Recogniser
from toolcourse.classroom.intake.roster import Entry, Upload, without_litter
from toolcourse.course.catalog import Exercise
from toolcourse.course.untouched import is_stub
from toolcourse.files import fingerprint
from toolcourse.grading.process import limits
from toolcourse.grading.results import printable

INSTALLED = {"node_modules", "site-packages"}
# Of a work folder or a clone that was handed in whole, the folders that are the course's own.
COURSE_FOLDERS = {"tests", "examples", "src", "benchmarks", "site", "_build"}
PYTHON = re.compile(r".*\.py(\.txt)?", re.I)
OTHER_ARCHIVE = re.compile(r".*\.(rar|7z|tar|tgz|gz|bz2|xz|zst)", re.I)
MARKED_ANSWER = re.compile(rb"^ *# --- answer\r?$", re.MULTILINE)
DOCUMENT = re.compile(r".*\.(docx?|odt|rtf|pages|pdf|pptx?|png|jpe?g|gif|heic|webp|bmp|tiff?)", re.I)
DISGUISED = re.compile(rb'\s*\{\s*["\\]|PK\x03\x04|%PDF')  # a notebook, RTF, Word or PDF, whatever its name
TEXT_BYTES = 10**7  # of a file that is searched for answers
MOST_NAMED = 5


@dataclass(frozen=True)
class Version:
    """One file that answers an exercise."""

    parts: tuple[str, ...]
    source: bytes
    sure: bool
    upload: Upload

    @property
    def path(self) -> str:
        return _shown(self.parts)


@dataclass(frozen=True)
class Doubt:
    """Something that cannot be graded, and may hold an answer."""

    cause: str
    upload: Upload


@dataclass
class Work:
    versions: dict[Exercise, list[Version]] = field(default_factory=lambda: defaultdict(list))
    declared_id: str = ""  # given to `course submit`
    unreadable: list[str] = field(default_factory=list)  # any of these may hold a missing answer
    doubts: dict[Exercise, list[Doubt]] = field(default_factory=lambda: defaultdict(list))
    documents: list[str] = field(default_factory=list)  # could be about any exercise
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
    answers = [(exercise, each.parts) for exercise, versions in work.versions.items() for each in versions]
    if cause := _whose(entry, search.ids, owners.rivals(entry, answers, recogniser)):
        return Work(unreadable=[cause])
    if not work.versions and not work.unreadable:
        held = f"none of its files is an answer ({some(search.others)})" if search.others else "it is empty"
        work.unreadable.append(f"nothing to grade: {held}")
    latest = {_first_name(each): each for each in sorted(entry.uploads, key=lambda each: each.number)}
    for exercise, versions in work.versions.items():
        work.versions[exercise] = _contenders(exercise, versions)
        newest = max((each.upload for each in work.versions[exercise]), key=lambda each: each.number)
        last = latest[_first_name(newest)]
        doubts = [*work.doubts.get(exercise, []), *search.damaged]
        # `hw-1.py` and `hw-2.py` for two exercises are one attempt, not two.
        if last.item.name.lower().endswith(".zip") or any(each.upload is last for each in versions):
            doubts.append(Doubt(f"{last.item.name} has no answer to it", last))
        if later := [each for each in doubts if each.upload.number > newest.number]:
            work.versions[exercise] = []
            cause = f"{newest.item.name} was followed by another upload, and {later[0].cause}"
            work.doubts[exercise] = [Doubt(cause, later[0].upload)]
        elif len(work.versions[exercise]) == 1:
            (chosen,) = work.versions[exercise]
            others = {fingerprint(each.source): each.path for each in versions}
            del others[fingerprint(chosen.source)]
            if others:
                work.notes.append(f"{exercise.id}: graded {chosen.path}, not {some(others.values())}")
    return work


def _whose(entry: Entry, ids: set[str], rivals: list[str]) -> str:
    """Why the entry cannot be taken for one student's work, if it cannot."""
    if entry.namesakes:
        return (
            f"may be the same student as {some(entry.namesakes)}. If so, move them into one folder and "
            "keep the one that counts; if not, rename them"
        )
    if len(ids) > 1 and entry.lms in (None, "Canvas"):
        rivals = [f"ID {each}" for each in sorted(ids)]
    if rivals:
        return (
            f"may hold several students' work ({some(rivals)}). Give each student an entry of their own at "
            "the top of the class, or grade this one as a class. If it is one student's, keep what counts"
        )
    return ""


def some(names: Iterable[str]) -> str:
    names = [f'"{name}"' if "," in name else name for name in names]
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


def _contenders(exercise: Exercise, versions: list[Version]) -> list[Version]:
    """The versions that the student could have meant. Only rules that involve no guess drop one."""
    versions = [each for each in versions if not is_stub(exercise, each.source)] or versions
    versions = [each for each in versions if each.sure] or versions
    latest: dict[str, int] = defaultdict(int)
    for each in versions:
        name = _first_name(each.upload)
        latest[name] = max(latest[name], each.upload.number)
    versions = [each for each in versions if each.upload.number == latest[_first_name(each.upload)]]
    return list({fingerprint(each.source): each for each in reversed(versions)}.values())[::-1]


def _first_name(upload: Upload) -> str:
    """Canvas calls a resubmitted `work.zip` `work-1.zip`."""
    return re.sub(r"-\d+(?=\.\w+$)", "", upload.item.name)


class _Search:
    def __init__(self, recogniser: Recogniser) -> None:
        self.work = Work()
        self.others: list[str] = []  # files that are not answers
        self.ids: set[str] = set()
        self.damaged: list[Doubt] = []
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
            self.damaged.append(Doubt(self.work.unreadable[-1], upload))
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
        elif named and not (self._recogniser.is_lesson(file.name) and "chapters" in path):
            self._doubt([named], f"{shown} is not a Python file", upload)
        elif not file.name.lower().startswith("readme"):
            self._read_other(file, upload, shown)

    def _read_other(self, file: File, upload: Upload, shown: str) -> None:
        lesson = self._recogniser.is_lesson(file.name)
        if DOCUMENT.fullmatch(file.name) or len(data := file.read(TEXT_BYTES)) > TEXT_BYTES:
            self.work.documents += [] if lesson else [shown]
        elif touched := self._recogniser.touched_on(file.name, data):
            self._doubt(touched, f"{shown} may answer it, but is not a Python file", upload)
        elif file.name.lower().endswith(".ipynb") and not lesson:
            self.work.unmatched.append(shown)

    def _read_answer(self, file: File, upload: Upload, path: tuple[str, ...]) -> None:
        source, shown, known = file.read(limits.SOURCE_BYTES), _shown(path), self._recogniser
        self._seen.take(size=len(source))
        if "solutions" in path[1:] and MARKED_ANSWER.search(source):
            return  # the course's own, from a clone
        match = known.match(file.name, source)
        if not match and (DISGUISED.match(source) or b"\0" in source):
            self.work.documents.append(shown)
        elif not match:
            self._doubt(known.touched_on(file.name, source), f"{shown} may answer it", upload)
            self.work.unmatched += [shown] if source.strip() else []
        elif DISGUISED.match(source):
            held = [match.exercise, *known.touched_on("", source)]
            self._doubt(held, f"{shown} is not a Python file, despite its name", upload)
        elif (others := known.also_answered(match.exercise, source)) and not known.defines(
            match.exercise, source
        ):
            cause = f"{shown} is named for {match.exercise.id}, but defines the names of {others[0].id}"
            self._doubt([match.exercise, *others], cause, upload)
        else:
            self.work.versions[match.exercise].append(Version(path, source, match.sure, upload))
            self._doubt(others, f"{shown} may answer it too; each answer needs a file of its own", upload)

    def _doubt(self, exercises: list[Exercise], cause: str, upload: Upload) -> None:
        for exercise in exercises:
            self.work.doubts[exercise].append(Doubt(cause, upload))

    def _read_manifest(self, file: File) -> None:
        """The answers are found without it, so a damaged one costs nothing."""
        try:
            manifest = json.loads(file.read(limits.SOURCE_BYTES))
            newer, self.work.declared_id = manifest["format"] > submission.FORMAT, _line(manifest["student"])
        except (ValueError, LookupError, TypeError, RecursionError):
            self.work.notes.append(f"{file.name} is damaged, and was ignored")
            return
        self.ids.add(self.work.declared_id.casefold())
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
