"""Bring answers from the site, or from another copy of the course, into a work folder."""

from collections.abc import Iterator
from pathlib import Path

from toolcourse.bundles.unpacking import LARGEST_FILE, answers_in
from toolcourse.course.catalog import Exercise
from toolcourse.course.untouched import is_stub, stub_mark
from toolcourse.files import replace_with_backup, write_atomically
from toolcourse.grading.process import limits
from toolcourse.student.workspace import Workspace


def import_work(file: Path) -> Iterator[str]:
    """The whole file is read before anything is written, so one that is refused changes nothing."""
    workspace = Workspace.find()
    with file.open("rb") as opened:
        data = opened.read(LARGEST_FILE + 1)
    assigned = workspace.exercises
    ids = {exercise.id for exercise in assigned}
    others = [exercise for exercise in workspace.assignment.known if exercise.id not in ids]
    answers = answers_in(file.name, data, [*assigned, *others], limits.SOURCE_BYTES)
    if not answers:
        yield f"{file.name} has only starting code, so nothing was changed."
    for exercise, source in answers.items():
        if exercise.id in ids:
            yield _bring_in(workspace, exercise, source)
        else:
            yield f"{exercise.id} is not one of this folder's exercises, so it was left out."


def _bring_in(workspace: Workspace, exercise: Exercise, source: bytes) -> str:
    path = workspace.file(exercise)
    present = path.read_bytes() if path.exists() else exercise.stub_source.encode()
    if stub_mark(present) == stub_mark(source):
        return f"{exercise.stub} already has this answer."
    if not is_stub(exercise, present) and (backup := replace_with_backup(workspace.root, path, source)):
        kept_in = backup.relative_to(workspace.root).as_posix()
        return f"{exercise.stub} has the imported answer. The one that it had is kept in {kept_in}."
    write_atomically(path, source)
    return f"{exercise.stub} has the imported answer."
