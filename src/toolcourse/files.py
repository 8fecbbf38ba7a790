"""Find files, and write them so that neither an interruption nor an overwrite loses anything."""

import contextlib
import errno
import hashlib
import itertools
import os
import sys
from collections.abc import Iterator
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
STATE = ".course"  # in a work folder: progress, backups and the record of what was handed out


@contextlib.contextmanager
def naming_full_disk(path: Path) -> Iterator[None]:
    """A write to a full disk raises an error that names no file. This one names `path`."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) and not error.filename:
            error.filename = str(path)
        raise


def write_atomically(path: Path, data: bytes) -> None:
    """Afterwards the file holds all of its old content or all of the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with naming_full_disk(path):
            draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def replace_with_backup(root: Path, path: Path, data: bytes) -> Path | None:
    """Put `data` in the file. If it held anything else, return where under `root` that is now kept."""
    backup = None
    if path.exists() and fingerprint(old := path.read_bytes()) != fingerprint(data):
        names = (root / STATE / "backups" / f"{path.stem}.{n}{path.suffix}" for n in itertools.count(1))
        backup = next(name for name in names if not name.exists())
        write_atomically(backup, old)
    write_atomically(path, data)
    return backup


def fingerprint(data: bytes) -> str:
    """A hash that does not count Windows line endings, which Git and editors add unasked, as an edit."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def package_folders() -> list[Path]:
    """This interpreter's package folders. Not all of `sys.path`, which may name an instructor's own."""
    return [Path(entry).resolve() for entry in sys.path if entry.endswith("-packages")]


def files_in(folder: Path, base: Path) -> Iterator[tuple[str, bytes]]:
    """Each file under a folder that is neither hidden nor compiled, by its path from `base`."""
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(base)
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
            yield name.as_posix(), path.read_bytes()
