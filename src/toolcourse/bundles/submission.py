"""The zip that a student hands in. Standard library only, because the browser packs with it too.

submission.json                   {"format": 1, "student": "...", "exercises": {id: path}}
exercises/NN_topic/NN_name.py     each answer, byte for byte
"""

import contextlib
import io
import json
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

from toolcourse.course.catalog import Exercise
from toolcourse.errors import CourseError

FORMAT = 1
MANIFEST = "submission.json"


def pack(student: str, answers: Mapping[Exercise, bytes], folder: str = "") -> bytes:
    """The same student and answers always give the same bytes. The answers go inside `folder`, if given."""
    if not student.strip() or not student.isprintable():
        raise CourseError("The student ID must be one line of text, and not empty.")
    paths = {exercise.id: str(folder / exercise.stub) for exercise in answers}
    manifest = {"format": FORMAT, "student": student.strip(), "exercises": paths}
    files = {paths[exercise.id]: source for exercise, source in answers.items()}
    return zipped({MANIFEST: json.dumps(manifest, indent=1, sort_keys=True).encode(), **files})


def zip_name(student: str) -> str:
    """What a student's hand-in is called, whether the terminal or the page makes it."""
    return f"{file_name(student.strip())}.zip"


def file_name(student: str) -> str:
    """A student's name as every system allows it for a file."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]|^\.', "_", student)[:60]
    return f"_{name}" if re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name) else name


def refuse_to_overwrite(out: Path, marker: str, kind: str) -> None:
    """Only an earlier zip of the same kind, known by a file in it, may be replaced."""
    if not out.exists() or not out.stat().st_size:
        return
    with contextlib.suppress(zipfile.BadZipFile), zipfile.ZipFile(out) as archive:
        if marker in archive.namelist():
            return
    raise CourseError(f"{out} exists and is not an earlier {kind}. Give --out another name.")


def zipped(files: Mapping[str, bytes]) -> bytes:
    """A zip that records no time and no system. A file that starts with `#!` is marked executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, whose permission bits follow
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
