"""The course's files by their paths, for copying into a work folder, a wheel or an autograder."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from toolcourse import catalog
from toolcourse.catalog import Exercise
from toolcourse.mistakes.page import with_entries

PAGE_LINK = re.compile(rb"\]\(\.\./\.\./(site/[\w/-]+\.md)")


def common_files() -> dict[str, bytes]:
    """What every copy has: the lessons, the pages they link to, pytest's setup."""
    root = catalog.course_root()
    files = dict(files_in(root / "chapters", root))
    for page in sorted({link.decode() for data in files.values() for link in PAGE_LINK.findall(data)}):
        files[page] = with_entries((root / page).read_text(encoding="utf-8")).encode()
    conftest = f"{catalog.CHECKS}/conftest.py"
    return files | {conftest: (root / conftest).read_bytes()}


def without_solutions(exercises: Iterable[Exercise]) -> dict[str, bytes]:
    """All that grading these exercises needs, by its path under a course root."""
    files = {}
    for exercise in exercises:
        files[str(exercise.stub)] = exercise.stub_source.encode()
        for path in (exercise.checks, exercise.about):
            files[str(path)] = (exercise.root / path).read_bytes()
    return files


def files_in(folder: Path, base: Path) -> Iterator[tuple[str, bytes]]:
    """Each file under a folder that is neither hidden nor compiled, by its path from `base`."""
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(base)
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
            yield name.as_posix(), path.read_bytes()
