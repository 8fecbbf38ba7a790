"""Results already worked out, so that an interrupted run resumes and a regrade runs only what changed."""

import contextlib
import hashlib
import json
import sqlite3
import sys
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path

from toolcourse.course.assignment import Assignment
from toolcourse.course.catalog import without_solutions
from toolcourse.errors import CourseError
from toolcourse.files import PACKAGE, files_in, package_folders
from toolcourse.grading.results import CheckResult, dump_checks, load_checks


class Cache:
    """Keyed by everything that a result depends on: the answer, the checks, the grader and its libraries."""

    def __init__(self, path: Path | str, assignment: Assignment, *, confined: bool | None) -> None:
        self._path = path
        self._lock = threading.Lock()
        beside = [d for name, d in assignment.private_files().items() if not name.endswith(".py")]
        shared = _digest([str(confined).encode(), *_grader(), *beside])
        self._setups = {
            file: _digest([shared, *without_solutions([exercise]).values(), file.read_bytes()])
            for exercise in assignment.exercises
            for file in (exercise.root / exercise.checks, *assignment.private_checks(exercise))
        }
        with self._guarded():
            self._database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            self._database.execute("PRAGMA synchronous = OFF")  # still safe when only the process dies
            self._database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, checks TEXT)")

    def get(self, check_file: Path, source: bytes) -> list[CheckResult] | None:
        with self._guarded():
            query = "SELECT checks FROM results WHERE key = ?"
            row = self._database.execute(query, [self._key(check_file, source)]).fetchone()
        return load_checks(json.loads(row[0])) if row else None

    def put(self, check_file: Path, source: bytes, checks: list[CheckResult]) -> None:
        row = self._key(check_file, source), json.dumps(dump_checks(checks))
        with self._guarded():
            self._database.execute("INSERT OR REPLACE INTO results VALUES (?, ?)", row)

    def close(self) -> None:
        self._database.close()

    def _key(self, check_file: Path, source: bytes) -> bytes:
        return _digest([self._setups[check_file], source])

    @contextlib.contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.Error as error:
            raise CourseError(f"{self._path}: {error}. It only saves time, so you can delete it.") from None


def _grader() -> Iterator[bytes]:
    yield sys.version.encode()
    for part in sorted(path for path in PACKAGE.iterdir() if path.name != "material"):
        yield from (data for _, data in files_in(part, PACKAGE)) if part.is_dir() else [part.read_bytes()]
    # Each of these folders is named for a library and its version.
    yield from sorted(
        path.name.encode() for folder in package_folders() for path in folder.glob("*.dist-info")
    )


def _digest(parts: Iterable[bytes]) -> bytes:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).digest()
