"""Folders and zips as one kind of tree, read on demand. Nothing is ever unpacked onto the disk."""

import io
import os
import stat
import unicodedata
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO

from toolcourse.errors import CourseError
from toolcourse.grading.results import printable

# For one student. The guide for instructors states each of these.
ZIP_MB = 50
UNPACKED_MB = 200
MOST_FILES = 10_000
ZIPS_DEEP = 3
FOLDERS_DEEP = 30
UTF8_NAME, ENCRYPTED = 0x800, 0x1  # flags of a zip entry


class Unreadable(CourseError):
    """The message says what is wrong, to follow the name of the file that it is wrong with."""


class Refused(Unreadable):
    """Past a limit, or built to do harm. None of the submission is graded."""


@dataclass(frozen=True)
class File:
    name: str
    open: Callable[[], IO[bytes]] | None  # None for a link or a device, which could lead anywhere

    @property
    def is_zip(self) -> bool:
        return self.name.lower().endswith(".zip")

    def read(self, most: int) -> bytes:
        """Up to one byte more than `most`, so that the caller can tell that there was more."""
        if not self.open:
            raise Unreadable("is a link or a device, and those are never followed")
        try:
            with self.open() as stream:
                return stream.read(most + 1)
        except Unreadable:
            raise
        except Exception as error:  # a damaged zip entry raises half a dozen unrelated kinds
            raise Unreadable(f"could not be read ({_cause(error)})") from None


@dataclass(frozen=True)
class Folder:
    name: str
    items: Callable[[], list["File | Folder"]]


Item = File | Folder


@dataclass
class Allowance:
    """What is left of the limits, shared by all the archives of one submission."""

    files: int = MOST_FILES
    megabytes: float = UNPACKED_MB

    def take(self, *, files: int = 0, size: int = 0) -> None:
        self.files -= files
        self.megabytes -= size / 1e6
        if self.files < 0:
            raise Refused(f"has more than {MOST_FILES:,} files")
        if self.megabytes < 0:
            raise Refused(f"unpacks to more than {UNPACKED_MB} MB")


def on_disk(path: Path, skip: frozenset[Path] = frozenset()) -> Item:
    name = _readable(os.fsencode(path.name))
    if path.is_symlink() or not (path.is_dir() or path.is_file()):
        return File(name, None)
    if path.is_file():
        return File(name, lambda: path.open("rb"))

    def items() -> list[Item]:
        try:
            return [on_disk(child, skip) for child in sorted(path.iterdir()) if child not in skip]
        except OSError as error:
            raise Unreadable(f"could not be read ({_cause(error)})") from None

    return Folder(name, items)


def unzip(file: File, allowance: Allowance) -> Folder:
    """A student's zip, held in memory. The limits are tested against its index, before anything inflates."""
    data = file.read(ZIP_MB * 10**6)
    if len(data) > ZIP_MB * 10**6:
        raise Refused(f"is larger than {ZIP_MB} MB")
    archive = open_zip(io.BytesIO(data))
    entries = archive.infolist()
    allowance.take(files=len(entries), size=sum(entry.file_size for entry in entries))
    return tree(file.name, archive)


def open_zip(source: IO[bytes] | Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source)
    except Exception as error:
        raise Unreadable(f"is damaged, or is not a zip ({_cause(error)})") from None


def tree(name: str, archive: zipfile.ZipFile) -> Folder:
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
            link = stat.S_ISLNK(entry.external_attr >> 16)
            contents[folders].append(File(parts[-1], None if link else partial(_open, archive, entry)))
    return Folder(name, contents[()].copy)


def _path_of(entry: zipfile.ZipInfo) -> str:
    # macOS writes UTF-8 without saying so, and Python has then read it as code page 437.
    raw = entry.orig_filename.encode("utf-8" if entry.flag_bits & UTF8_NAME else "cp437")
    path = _readable(raw)
    if path.startswith(("/", "\\")) or path[1:3] in (":/", ":\\") or ".." in PureWindowsPath(path).parts:
        raise Refused(f"has a path that leads outside it ({path[:100]})")
    return f"./{path}"  # or a name such as "a:b" would be read as a drive


def _open(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & ENCRYPTED:
        raise Unreadable("needs a password")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others inflate unbounded
        raise Unreadable("is compressed by a method other than the usual one, Deflate")
    return archive.open(entry)


def _readable(name: bytes) -> str:
    """Bytes that are not UTF-8 become %XX, which keeps different names apart."""
    text = name.decode(errors="surrogateescape")
    text = "".join(f"%{ord(c) & 0xFF:02X}" if "\udc80" <= c <= "\udcff" or c < " " else c for c in text)
    return printable(unicodedata.normalize("NFC", text))


def _cause(error: Exception) -> str:
    return printable(getattr(error, "strerror", None) or str(error) or type(error).__name__, 100)
