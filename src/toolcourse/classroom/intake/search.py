"""Walk through one upload for answers, saying what could not be read and why."""

import contextlib
import json
import re
from dataclasses import dataclass, field, replace

from toolcourse.bundles import submission
from toolcourse.classroom.intake import archives, sources
from toolcourse.classroom.intake.archives import Allowance, File, Folder, Item, Refused, Unreadable
from toolcourse.classroom.intake.readings import Reading, Version, shown
from toolcourse.classroom.intake.recognise import Recogniser
from toolcourse.classroom.intake.roster import Upload
from toolcourse.classroom.notes import Note, note
from toolcourse.course.catalog import Exercise
from toolcourse.course.text import Decoded, script
from toolcourse.course.untouched import is_stub
from toolcourse.grading.process import limits
from toolcourse.grading.results import printable

INSTALLED = {"node_modules", "site-packages"}
ENVIRONMENT = {"pyvenv.cfg", "conda-meta"}  # either shows that its folder is one
# In a work folder or a clone that was handed in whole, these are the course's: only answers count there.
COURSE_FOLDERS = {"tests", "examples", "src", "benchmarks", "site", "_build"}
COURSE_SAMPLES = {
    "sample_class",
    "released",
    "toolcourse",
}  # and these hold answers that are not the student's
BACKUP = re.compile(r"(old|backups?|bak|备份)[\W_\d]*", re.I)
PYTHON = re.compile(r".*\.py(\.txt)?", re.I)
OTHER_ARCHIVE = re.compile(r".*\.(rar|7z|tar|tgz|gz|bz2|xz|zst)", re.I)
MARKED_ANSWER = re.compile(r"^ *# --- answer\r?$", re.MULTILINE)
DOCUMENT = re.compile(r".*\.(docx?|odt|rtf|pages|pdf|pptx?|png|jpe?g|gif|heic|webp|bmp|tiff?)", re.I)
DISGUISED = re.compile(r'\s*\{\s*["\\}]|PK\x03\x04|%PDF')  # JSON, RTF, Word or PDF, whatever its name
TEXT_BYTES = 10**7  # of a file that is searched for answers
MOST_LISTED = 100

Parts = tuple[str, ...]


def read_upload(upload: Upload, recogniser: Recogniser) -> Reading:
    search = _Search(upload, recogniser)
    try:
        search.visit_whole(upload.item, _Place((upload.item.name,), Allowance()))
    except _Stop as stop:
        return Reading(upload.receipt, unreadable=[stop.note])
    return search.reading


@dataclass(frozen=True)
class _Place:
    """Where an item lies, and what follows from that."""

    parts: Parts
    allowance: Allowance
    zips: int = 0
    old: bool = False  # inside an earlier hand-in or a backup that was left among the answers
    in_work_folder: bool = False
    courses: bool = False  # inside one of the course's own folders
    waiting: list[tuple[Item, "_Place"]] = field(default_factory=list)  # zips that are to be opened last

    def inside(self, name: str, beside: set[str]) -> "_Place":
        """The place of one item in this folder. `beside` has the names of them all."""
        in_work_folder = self.in_work_folder or "exercises" in beside
        whole = "exercises" in beside and bool(beside & {"chapters", "pyproject.toml"})
        return replace(
            self,
            parts=(*self.parts, name),
            old=self.old or (in_work_folder and bool(BACKUP.fullmatch(name))),
            in_work_folder=in_work_folder,
            courses=self.courses or (whole and name in COURSE_FOLDERS),
        )

    @property
    def path(self) -> str:
        return shown(self.parts)


class _Stop(Exception):
    """A refusal, on its way up from the item that caused it."""

    def __init__(self, cause: Note) -> None:
        self.note = cause


class _Search:
    def __init__(self, upload: Upload, recogniser: Recogniser) -> None:
        self.reading = Reading(upload.receipt)
        self._known = recogniser
        self._for_old_zips = Allowance()

    def visit(self, item: Item, place: _Place) -> None:
        try:
            place.allowance.take(files=1)
            if isinstance(item, Folder):
                self._visit_folder(item, place)
            elif item.is_zip:
                self._visit_zip(item, place)
            else:
                place.allowance.take(unpacked=item.size if place.zips else min(item.size, TEXT_BYTES))
                self._consider(item, place)
        except Refused as error:
            raise _Stop(error.at(place.path)) from None
        except Unreadable as error:
            self.reading.unreadable.append(error.at(place.path))

    def visit_whole(self, item: Item, place: _Place) -> None:
        """An upload, or a zip's contents. Zips in it come last: beside answers, they are old hand-ins."""
        known, waiting = len(self.reading.versions), list[tuple[Item, _Place]]()
        self.visit(item, replace(place, waiting=waiting))
        answered = any(each.edited for each in self.reading.versions[known:])
        for inner, its_place in waiting:
            (self._visit_old_zip if answered else self.visit)(inner, its_place)

    def _visit_zip(self, file: File, place: _Place) -> None:
        if place.zips == archives.ZIPS_DEEP:
            raise Refused("zips_too_deep", limit=archives.ZIPS_DEEP)
        with archives.unzip(file, place.allowance) as folder:
            self.visit_whole(folder, replace(place, zips=place.zips + 1))

    def _visit_folder(self, folder: Folder, place: _Place) -> None:
        if len(place.parts) > archives.FOLDERS_DEEP + 1:
            raise Refused("folders_too_deep", limit=archives.FOLDERS_DEEP)
        items = archives.without_litter(folder.items())
        names = {item.name for item in items}
        if names & ENVIRONMENT and "exercises" not in names:
            return
        skipped = INSTALLED | COURSE_SAMPLES if place.courses else INSTALLED
        for item in (each for each in items if each.name not in skipped):
            inner = place.inside(item.name, names)
            if isinstance(item, File) and item.is_zip and (inner.zips or inner.in_work_folder):
                place.waiting.append((item, inner))
            else:
                self.visit(item, inner)

    def _visit_old_zip(self, item: Item, place: _Place) -> None:
        """It may fill a gap. It has limits of its own, and nothing that is wrong with it costs anything."""
        before = len(self.reading.unreadable)
        with contextlib.suppress(_Stop):
            self.visit(item, replace(place, old=True, allowance=self._for_old_zips))
            if len(self.reading.unreadable) == before:
                return
        del self.reading.unreadable[before:]
        self.reading.notes.append(note("old_zip_skipped", path=place.path))

    def _consider(self, file: File, place: _Place) -> None:
        named, name = self._known.by_name(file.name), file.name.lower()
        if (
            self._known.is_check(name)
            or name.endswith(".toml")
            or (place.courses and not _is_code(name, named))
        ):
            return
        if len(self.reading.files) < MOST_LISTED:
            self.reading.files.append(place.path)
        if file.name == submission.MANIFEST:
            self._read_manifest(file, place)
        elif OTHER_ARCHIVE.fullmatch(name):
            raise Unreadable("other_archive")
        elif self._known.is_lesson(file.name) and not PYTHON.fullmatch(name):
            self._read_lesson(file, place)
        elif PYTHON.fullmatch(name) or name.endswith(".ipynb") or not file.open or _is_code(name, named):
            self._read_code(file, place)
        elif DOCUMENT.fullmatch(name) or file.size > TEXT_BYTES:
            self.reading.documents.append(place.path)
            self._doubt([named] if named else [], "not_python", place)
        elif not name.startswith("readme"):
            touched = self._known.touched_on(file.name, file.read(TEXT_BYTES))
            self._doubt([named] if named else touched, "not_python", place)

    def _read_lesson(self, file: File, place: _Place) -> None:
        """A lesson's own code is no answer. One named like an exercise may be the student's notebook."""
        if DOCUMENT.fullmatch(file.name):
            return
        if self._known.by_name(file.name) and "chapters" not in place.parts:
            self._read_code(file, place)
        elif not file.name.lower().startswith("readme"):
            self._doubt(self._known.touched_on(file.name, file.read(TEXT_BYTES)), "in_lesson", place)

    def _read_code(self, file: File, place: _Place) -> None:
        decoded = script(file.read(TEXT_BYTES))
        cells = sources.notebook_code(decoded.text) if DISGUISED.match(decoded.text) else None
        # What is past the grader's limit is refused there, so there is no need to keep all of it.
        code = Decoded(
            (decoded.text if cells is None else cells)[: limits.SOURCE_BYTES + 1], decoded.encoding
        )
        source = code.text.encode()
        if "solutions" in place.parts[1:] and MARKED_ANSWER.search(code.text):
            return  # the course's own, from a clone
        match = self._known.match(file.name, source)
        broken_notebook = cells is None and file.name.lower().endswith(".ipynb")
        if broken_notebook or DISGUISED.match(code.text) or (not match and "\0" in code.text):
            self.reading.documents.append(place.path)
            named = [match.exercise] if match else []
            self._doubt([*named, *self._known.touched_on("", source)], "not_python", place)
        elif match and match.sure:
            # A scratch notebook among the answers often has the task pasted in.
            scratch = cells is not None and len(place.parts) > 1 and not self._known.by_name(file.name)
            self._add_named(match.exercise, code, place, sure=not scratch)
        elif fitting := self._known.fitting(source):
            for exercise in fitting:
                self._add(exercise, code, place, sure=False)
        elif source.strip() and not place.courses:
            self._doubt(self._known.touched_on(file.name, source), "partly_defined", place)
            self.reading.unmatched.append(place.path)

    def _add_named(self, exercise: Exercise, code: Decoded, place: _Place, *, sure: bool) -> None:
        """A file that is named for one exercise may answer others too, or only others."""
        source = code.text.encode()
        others = self._known.also_answered(exercise, source)
        if others and not self._known.defines(exercise, source):
            self._doubt([exercise], "misnamed", place, other=others[0].id)
        else:
            self._add(exercise, code, place, sure=sure)
        for other in others:
            self._add(other, code, place, sure=False)

    def _add(self, exercise: Exercise, code: Decoded, place: _Place, *, sure: bool) -> None:
        version = Version(
            exercise.id,
            place.parts,
            code.text,
            edited=not is_stub(exercise, code.text.encode()),
            sure=sure,
            number=self.reading.receipt.number,
            old=place.old,
            guessed_encoding=code.encoding if code.guessed else "",
        )
        self.reading.versions.append(version)

    def _doubt(self, exercises: list[Exercise], code: str, place: _Place, **fields: str) -> None:
        for exercise in exercises:
            cause = note(code, exercise=exercise.id, path=place.path, **fields)
            self.reading.doubts.setdefault(exercise.id, cause)

    def _read_manifest(self, file: File, place: _Place) -> None:
        """The answers are found without it, so a damaged one costs nothing."""
        try:
            manifest = json.loads(file.read(limits.SOURCE_BYTES))
            newer = manifest["format"] > submission.FORMAT
            declared = " ".join(printable(manifest["student"], 100).split())
        except (ValueError, LookupError, TypeError, RecursionError):
            self.reading.notes.append(note("damaged_manifest", path=place.path))
            return
        if newer:
            raise Refused("newer_release")
        if not place.old:
            self.reading.declared_ids.append(declared)


def _is_code(name: str, named: Exercise | None) -> bool:
    """Whether the file is named as an answer."""
    return named is not None and name.endswith((".py", ".txt", ".ipynb"))
