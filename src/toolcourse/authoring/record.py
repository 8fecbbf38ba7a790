"""`course author record`: run lessons and scripts, and keep what the real model replies to them."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from toolcourse.authoring import outputs
from toolcourse.course import catalog, environment
from toolcourse.errors import CourseError
from toolcourse.files import write_atomically
from toolcourse.kit.model import journal, recordings
from toolcourse.kit.model.recordings import Exchange, Recording
from toolcourse.local_model.recorder import MODEL

PYTHON_BLOCK = re.compile(r"^```python[^\n]*\n(.*?)^```", re.MULTILINE | re.DOTALL)


def record(paths: Sequence[Path]) -> Iterator[str]:
    """Record the lessons at or under these paths, and any script or page among them. With none, all."""
    for source in _sources(paths):
        uses = uses_of(source, recording=True) if source.exists() else []
        yield from _update(_name_of(source), uses)
        if source.suffix == ".ipynb" and source.exists():
            # A second run, from the recording alone, also finds a request that differs from run to run.
            yield from outputs.refresh([source])


def uses_of(source: Path, *, recording: bool = False) -> list[journal.Use]:
    """Run a lesson, a script, or a page's Python blocks, and return the recorded replies that it used."""
    with tempfile.TemporaryDirectory() as folder:
        notes = Path(folder, "journal")
        settings = {journal.JOURNAL: str(notes), journal.RECORDING: "1" if recording else ""}
        if source.suffix == ".ipynb":
            outputs.run_without_storing(source, settings)
        else:
            _run_program(source, settings)
        return journal.read(notes)


def all_recordings() -> dict[str, Recording]:
    return {path.stem: Recording.read(path) for path in sorted(recordings.FOLDER.glob("*.json"))}


def users(held: Mapping[str, Recording]) -> set[str]:
    """The paths, within the course, of all that use these recordings."""
    return {
        user for each in held.values() for exchange in each.exchanges.values() for user in exchange.used_by
    }


def unused(held: Mapping[str, Recording], user: str, uses: Iterable[journal.Use]) -> set[tuple[str, str]]:
    """The recording and key of each reply that is kept for this user, who did not ask for it."""
    kept = {
        (name, key)
        for name, recording in held.items()
        for key, exchange in recording.exchanges.items()
        if user in exchange.used_by
    }
    return kept - {(use.recording, use.key) for use in uses}


def _sources(paths: Sequence[Path]) -> list[Path]:
    root = catalog.course_root()
    lessons = [each.root / each.path for chapter in catalog.chapters() for each in chapter.lessons]
    known = sorted({*lessons, *(root / user for user in users(all_recordings()))})
    if not paths:
        return known
    sources = []
    for path in (each.resolve() for each in paths):
        is_program = path.suffix in (".py", ".md") and path.is_file() and path.is_relative_to(root)
        found = [path] if is_program else [each for each in known if each.is_relative_to(path)]
        if not found:
            raise CourseError(f"No lesson, Python script or page of this course is at {path}.")
        sources += found
    return sources


def _name_of(source: Path) -> str:
    return source.relative_to(catalog.course_root()).as_posix()


def _run_program(source: Path, settings: Mapping[str, str]) -> None:
    if source.suffix == ".md":
        arguments = ["-c", "\n".join(PYTHON_BLOCK.findall(source.read_text(encoding="utf-8")))]
    else:
        arguments = [str(source)]
    env = {**os.environ, **environment.OFFLINE, **settings}
    if subprocess.run([sys.executable, *arguments], cwd=catalog.course_root(), env=env).returncode:
        raise CourseError(f"{_name_of(source)} failed, and its recordings were left as they were.")


def _update(user: str, uses: Sequence[journal.Use]) -> Iterator[str]:
    """Make the recordings hold, for this user, exactly the replies that it used."""
    held = all_recordings()
    keys_before = {name: set(recording.exchanges) for name, recording in held.items()}
    stale = unused(held, user, uses)
    for name, key in stale:
        held[name].exchanges[key].used_by.remove(user)
        if not held[name].exchanges[key].used_by:
            del held[name].exchanges[key]
    for use in uses:
        model = use.model or MODEL
        recording = held.setdefault(use.recording, Recording(model))
        if use.request and use.response:
            _require_same_model(use.recording, recording, model)
            recording.exchanges.setdefault(use.key, Exchange(use.request, use.response))
        recording.exchanges[use.key].used_by.add(user)
    for name in sorted({name for name, _ in stale} | {use.recording for use in uses}):
        _store(name, held[name])
        before, after = keys_before.get(name, set()), set(held[name].exchanges)
        yield f"{name}: {len(after)} replies, {len(after - before)} new, {len(before - after)} dropped."


def _require_same_model(name: str, recording: Recording, model: recordings.Json) -> None:
    if recording.model != model:
        raise CourseError(
            f"{recordings.path_of(name)} was made with another model or other settings. "
            "Delete it, and record again everything that uses it."
        )


def _store(name: str, recording: Recording) -> None:
    if recording.exchanges:
        write_atomically(recordings.path_of(name), recording.to_bytes())
    else:
        recordings.path_of(name).unlink()
