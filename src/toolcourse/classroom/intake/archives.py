"""Folders and zips as one kind of tree, read on demand. No file in a zip is ever put under its own name."""

import contextlib
import os
import re
import stat
import tempfile
import unicodedata
import zipfile
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO

from toolcourse.classroom.notes import Note, note
from toolcourse.course.text import ENCODINGS, ZIP_NAME_ENCODINGS, decode
from toolcourse.files import naming_full_disk
from toolcourse.grading.results import printable

# For one upload. The guide for instructors states each of these.
ZIP_MB = 1000  # a virtual environment that was zipped by accident has to fit
UNPACKED_MB = 200
MOST_FILES = 10_000
ZIPS_DEEP = 3
FOLDERS_DEEP = 30
MOST_ENTRIES = 500_000  # in the index of any one zip, the class's included
IN_MEMORY = 50 * 10**6  # bytes of a zip; a larger one waits in a temporary file
UTF8_NAME, ENCRYPTED = 0x800, 0x1  # flags of a zip entry
LITTER = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|~\$.*|.*~|.*\.pyc", re.I)


class Unreadable(Exception):
    """Has the code and fields of a note, but for the path, which whoever walks the tree knows."""

    def __init__(self, code: str, **fields: object) -> None:
        self.code, self.fields = code, fields

    def at(self, path: str) -> Note:
        return note(self.code, path=path, **self.fields)


class Refused(Unreadable):
    """Past a limit, or built to do harm. None of the upload is graded."""


@dataclass(frozen=True)
class File:
    name: str
    open: Callable[[], IO[bytes]] | None  # None for a link or a device, which could lead anywhere
    size: int = 0

    @property
    def is_zip(self) -> bool:
        return self.name.lower().endswith(".zip")

    def read(self, most: int) -> bytes:
        """Up to one byte more than `most`, so that the caller can tell that there was more."""
        with contextlib.closing(self.pieces(most + 1)) as pieces:
            return next(pieces, b"")

    def pieces(self, size: int) -> Generator[bytes, None, None]:
        if not self.open:
            raise Unreadable("link")
        try:
            with self.open() as stream:
                yield from iter(partial(stream.read, size), b"")
        except Unreadable:
            raise
        except Exception as error:  # a damaged zip entry raises half a dozen unrelated kinds
            raise Unreadable("unreadable_file", cause=_cause(error)) from None


@dataclass(frozen=True)
class Folder:
    name: str
    items: Callable[[], list["File | Folder"]]


Item = File | Folder


@dataclass
class Allowance:
    """What is left of the limits. Only what is visited counts, so a folder that is skipped costs nothing."""

    files: int = MOST_FILES
    unpacked: int = UNPACKED_MB * 10**6
    zipped: int = ZIP_MB * 10**6

    def take(self, *, files: int = 0, unpacked: int = 0, zipped: int = 0) -> None:
        self.files -= files
        self.unpacked -= unpacked
        self.zipped -= zipped
        if self.files < 0:
            raise Refused("too_many_files", limit=f"{MOST_FILES:,}")
        if self.unpacked < 0:
            raise Refused("unpacks_too_large", limit=UNPACKED_MB)
        if self.zipped < 0:
            raise Refused("zip_too_large", limit=f"{ZIP_MB:,}")


def on_disk(path: Path, skip: frozenset[Path] = frozenset()) -> Item:
    name = _readable(os.fsencode(path.name), ENCODINGS)
    if path.is_symlink() or not (path.is_dir() or path.is_file()):
        return File(name, None)
    if path.is_file():
        return File(name, lambda: path.open("rb"), path.stat().st_size)

    def items() -> list[Item]:
        try:
            return [on_disk(child, skip) for child in sorted(path.iterdir()) if child not in skip]
        except OSError as error:
            raise Unreadable("unreadable_file", cause=_cause(error)) from None

    return Folder(name, items)


@contextlib.contextmanager
def unzip(file: File, allowance: Allowance) -> Iterator[Folder]:
    """A student's zip. It is copied first, since one that lies inside another cannot be read out of order."""
    allowance.take(zipped=file.size)
    with tempfile.SpooledTemporaryFile(IN_MEMORY) as copy:
        for piece in file.pieces(10**6):
            with naming_full_disk(Path(tempfile.gettempdir())):
                copy.write(piece)
        with open_zip(copy) as archive:
            yield tree(file.name, archive)


def open_zip(source: IO[bytes] | Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source)
    except Exception as error:
        raise Unreadable("damaged_zip", cause=_cause(error)) from None


def tree(name: str, archive: zipfile.ZipFile) -> Folder:
    if len(archive.infolist()) > MOST_ENTRIES:
        raise Refused("too_many_files", limit=f"{MOST_ENTRIES:,}")
    contents: dict[tuple[str, ...], list[Item]] = {(): []}
    for entry in archive.infolist():
        path = _path_of(entry)
        # One level more than anyone walks, so that a deep path is refused for its own student alone.
        parts = PureWindowsPath(path).parts[: FOLDERS_DEEP + 4]
        folders = parts if path.endswith(("/", "\\")) else parts[:-1]
        for depth in range(1, len(folders) + 1):
            if folders[:depth] not in contents:
                inside = contents[folders[:depth]] = []
                contents[folders[: depth - 1]].append(Folder(folders[depth - 1], inside.copy))
        if folders != parts:
            opener = None if stat.S_ISLNK(entry.external_attr >> 16) else partial(_open, archive, entry)
            contents[folders].append(File(parts[-1], opener, entry.file_size))
    return Folder(name, contents[()].copy)


def without_litter(items: list[Item]) -> list[Item]:
    return [item for item in items if not LITTER.fullmatch(item.name)]


def _path_of(entry: zipfile.ZipInfo) -> str:
    # macOS and Chinese Windows do not say how they wrote a name, so Python read it as code page 437.
    raw = entry.orig_filename.encode("utf-8" if entry.flag_bits & UTF8_NAME else "cp437")
    path = _readable(raw, ZIP_NAME_ENCODINGS)
    if path.startswith(("/", "\\")) or path[1:3] in (":/", ":\\") or ".." in PureWindowsPath(path).parts:
        raise Refused("leads_outside", entry=path[:100])
    return f"./{path}"  # or a name such as "a:b" would be read as a drive


def _open(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & ENCRYPTED:
        raise Unreadable("password")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others inflate unbounded
        raise Unreadable("compression")
    return archive.open(entry)


def _readable(name: bytes, encodings: tuple[str, ...]) -> str:
    """A control character becomes %XX, which keeps different names apart."""
    text = re.sub(r"[\0-\x1f]", lambda found: f"%{ord(found[0]):02X}", decode(name, encodings).text)
    return printable(unicodedata.normalize("NFC", text))


def _cause(error: Exception) -> str:
    return printable(getattr(error, "strerror", None) or str(error) or type(error).__name__, 100)
