"""Find a student's own keys in the answers that they are about to hand in."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from toolcourse.course import keys
from toolcourse.course.catalog import Exercise
from toolcourse.course.environment import env_file_text
from toolcourse.errors import CourseError

# Also `.env.local`, Notepad's `.env.txt`, `keys.env`, and an example that was filled in where it lay.
SETTINGS_FILES = (".env*", "*.env")
HOLDS_WORK = ("exercises", "chapters")


def refuse_keys(root: Path, answers: Mapping[Exercise, bytes]) -> None:
    """Raise if an answer holds a key. The message says where, and never shows it."""
    secrets = [secret for secret in _known_secrets(root) if not secret.is_placeholder]
    problems: list[str] = []
    for exercise, source in answers.items():
        problems += _problems(exercise, source, secrets)
    if problems:
        raise CourseError("\n".join(dict.fromkeys(problems)))


def _problems(exercise: Exercise, source: bytes, secrets: list[keys.Secret]) -> Iterator[str]:
    text = source.replace(b"\0", b"").decode(errors="replace")  # so a key shows in a UTF-16 file too
    given = exercise.stub_source  # what the course itself wrote there is nobody's secret
    names = _names_by_telling_text(secrets)
    found = {part: name for part, name in names.items() if part in text and part not in given}
    for number, line in enumerate(text.split("\n"), 1):
        if name := next((name for part, name in found.items() if part in line), None):
            yield f"{exercise.stub} has your {name} in it, on line {number}. Take it out, then submit."
        elif any(key not in given for key in keys.ISSUED_KEY.findall(line)):
            yield f"{exercise.stub} has what looks like a key on line {number}. Take it out, then submit."


def _names_by_telling_text(secrets: list[keys.Secret]) -> dict[str, str]:
    """A part counts as well as the whole, since a long key is often split over lines."""
    return {
        part: secret.name for secret in secrets for part in (secret.value, *secret.parts(keys.TELLING_PART))
    }


def _known_secrets(root: Path) -> Iterator[keys.Secret]:
    yield from keys.secrets_among(os.environ.items())
    for path in _settings_files(root):
        with contextlib.suppress(PermissionError):  # someone else's, in a folder above
            if path.is_file():
                yield from keys.secrets_in_env_text(env_file_text(path))


def _settings_files(root: Path) -> Iterator[Path]:
    """Those that a lesson or an answer could have read: beside it, or in any folder above."""
    for pattern in SETTINGS_FILES:
        for folder in (root, *root.parents):
            yield from folder.glob(pattern)
        for name in HOLDS_WORK:
            yield from (root / name).rglob(pattern)
