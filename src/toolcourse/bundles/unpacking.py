"""Read a student's own answers back from a hand-in zip or a single file, for the terminal and the page."""

import io
import json
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PureWindowsPath

from toolcourse.bundles.submission import FORMAT, MANIFEST
from toolcourse.course.catalog import Exercise
from toolcourse.course.text import script
from toolcourse.course.untouched import is_stub, stub_mark
from toolcourse.errors import CourseError

LARGEST_FILE = 50_000_000
MOST_ANSWERS = 2000
TITLE_WITHIN = 1000  # bytes of the start, which leaves room for a student's own heading
NOT_THE_STUDENTS = {"solutions", "examples", "tests", "site-packages", ".course", "__MACOSX"}
TOO_LARGE = "{name} is larger than {kilobytes:,} KB. Is it the right file?"


def answers_in(
    name: str, data: bytes, exercises: Sequence[Exercise], longest: int, otherwise: Exercise | None = None
) -> dict[Exercise, bytes]:
    """The work in a file, as UTF-8. Stubs and empty files are no work, so they are left out.

    No answer may have more than `longest` bytes. A script that names no exercise is taken for `otherwise`.
    """
    _limit(name, len(data), LARGEST_FILE)
    if data.startswith(b"PK") or name.lower().endswith(".zip"):
        found = _in_zip(name, data, exercises, longest)
    else:
        _limit(name, len(data), longest)
        source = _as_utf8(data)
        found = {_exercise_of(name, source, exercises, otherwise): {name: source}}
    answers = {}
    for exercise in exercises:
        versions = {
            path: source for path, source in found.get(exercise, {}).items() if _is_work(exercise, source)
        }
        if len(set(map(stub_mark, versions.values()))) > 1:
            raise CourseError(
                f"{name} has different answers to {exercise.id}: {', '.join(versions)}. "
                "Unzip it, and choose the file that you want."
            )
        if versions:
            answers[exercise] = next(iter(versions.values()))
    return answers


def _as_utf8(data: bytes) -> bytes:
    return script(data).text.encode()


def _is_work(exercise: Exercise, source: bytes) -> bool:
    return stub_mark(source) != stub_mark(b"") and not is_stub(exercise, source)


def _in_zip(
    name: str, data: bytes, exercises: Sequence[Exercise], longest: int
) -> dict[Exercise, dict[str, bytes]]:
    """Files are known by their names, so a folder that was zipped by hand reads as well."""
    by_name = {exercise.stub.name: exercise for exercise in exercises}
    found: dict[Exercise, dict[str, bytes]] = defaultdict(dict)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            paths = {entry: PureWindowsPath(entry.filename) for entry in archive.infolist()}  # either slash
            wanted = {
                entry: path.name
                for entry, path in paths.items()
                if (path.name in by_name or path.name == MANIFEST) and NOT_THE_STUDENTS.isdisjoint(path.parts)
            }
            if len(wanted) > MOST_ANSWERS:
                raise CourseError(f"{name} has more than {MOST_ANSWERS:,} answers. Is it the right file?")
            for entry, file_name in wanted.items():
                with archive.open(entry) as file:
                    content = file.read(longest + 1)
                _limit(entry.filename, len(content), longest)
                if file_name == MANIFEST:
                    _refuse_newer(name, content)
                else:
                    found[by_name[file_name]][entry.filename] = _as_utf8(content)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise CourseError(
            f"{name} cannot be read as a zip. It may be cut short, damaged or locked with a password."
        ) from None
    if not found:
        raise CourseError(f"{name} has no file for any of the exercises here, such as {next(iter(by_name))}.")
    return found


def _refuse_newer(name: str, manifest: bytes) -> None:
    try:
        is_newer = json.loads(manifest)["format"] > FORMAT
    except (ValueError, LookupError, TypeError, RecursionError):
        return  # the answers are found without it
    if is_newer:
        raise CourseError(f"{name} was made by a newer release of the course. Update this one first.")


def _exercise_of(
    name: str, data: bytes, exercises: Sequence[Exercise], otherwise: Exercise | None
) -> Exercise:
    """By the file's name, to which a browser may have added ` (1)`, or else by the task's first line."""
    if not name.lower().endswith((".py", ".txt")):
        raise CourseError(f"{name} is neither a zip nor a .py file.")
    named = [each for each in exercises if re.search(rf"(?<![a-z_]){each.stem}(?![a-z])", name.lower())]
    titled = [each for each in exercises if f'"""{each.title}'.encode() in data[:TITLE_WITHIN]]
    if exercise := next(iter(named or titled), otherwise):
        return exercise
    raise CourseError(
        f"{name} does not say which exercise it answers. Name it as the course does, such as "
        f"{exercises[0].stub.name}."
    )


def _limit(name: str, size: int, most: int) -> None:
    if size > most:
        raise CourseError(TOO_LARGE.format(name=name, kilobytes=most // 1000))
