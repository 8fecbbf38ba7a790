"""The course's files by their paths, for copying into a work folder, a wheel or an autograder."""

import re
from collections.abc import Iterable

from toolcourse.course import catalog
from toolcourse.course.mistakes.page import with_entries
from toolcourse.files import files_in

PAGE_LINK = re.compile(rb"\]\(\.\./\.\./(site/[\w/-]+\.md)")
EXERCISE_LINK = re.compile(rb"\[([^][]+)\]\((?:\.\./)+(exercises/[\w/]+\.py)\)")


def common_files() -> dict[str, bytes]:
    """What every copy has: the lessons, the pages they link to, pytest's setup."""
    root = catalog.course_root()
    files = dict(files_in(root / "chapters", root))
    for page in sorted({link.decode() for data in files.values() for link in PAGE_LINK.findall(data)}):
        files[page] = with_entries((root / page).read_text(encoding="utf-8")).encode()
    conftest = f"{catalog.CHECKS}/conftest.py"
    return files | {conftest: (root / conftest).read_bytes()}


def without_dead_links(files: dict[str, bytes], exercises: Iterable[catalog.Exercise]) -> dict[str, bytes]:
    """The same files, with each link to any other exercise turned into text."""
    present = {str(exercise.stub).encode() for exercise in exercises}

    def mend(link: re.Match[bytes]) -> bytes:
        return link[0] if link[2] in present else link[1] + b" (not assigned)"

    return {name: EXERCISE_LINK.sub(mend, data) for name, data in files.items()}
