"""`course update`, with newer material standing in for a newer release."""

import json
import subprocess

import pytest

from toolcourse.course import catalog
from toolcourse.errors import CourseError
from toolcourse.student import handout
from toolcourse.student.workspace import ASSIGNMENT, HOMEWORKS

STUB, OTHER = "exercises/01_tool_concepts/01_first_tool.py", "exercises/01_tool_concepts/02_read_schema.py"
LESSON = "chapters/01_tool_concepts/01_what_a_tool_is.ipynb"


@pytest.fixture
def update(folder, monkeypatch):
    """Updates the folder to a release in which these files differ. None is a file that has gone."""
    monkeypatch.chdir(folder)
    released = handout.material

    def run(changes):
        def material(*arguments):
            return {name: data for name, data in (released(*arguments) | changes).items() if data is not None}

        monkeypatch.setattr(handout, "material", material)
        return "\n".join(handout.update())

    return run


def test_a_new_folder_has_no_solutions_and_nothing_to_update(folder, update):
    assert not [path for path in folder.rglob("*") if "solutions" in path.parts or ".wrong" in path.name]
    assert (folder / ".env.example").is_file()
    assert "not callable" in (folder / "site/reference/errors.md").read_text(encoding="utf-8")
    assert update({}) == "Everything is up to date."


def test_git_carries_every_homework_and_no_backup(folder):
    paths = [f"{ASSIGNMENT}/assignment.toml", f"{HOMEWORKS}/a/assignment.toml", ".course/backups/a.py"]
    subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
    ignored = subprocess.check_output(["git", "check-ignore", *paths], cwd=folder, text=True)
    assert ignored.split() == [".course/backups/a.py"]


def test_edits_stay_and_the_rest_moves_on(folder, update):
    (folder / STUB).write_bytes(b"my answer")
    (folder / OTHER).write_bytes((folder / OTHER).read_bytes().replace(b"\n", b"\r\n"))  # Git's doing
    said = update({STUB: b"new task", OTHER: b"new too", LESSON: None, "chapters/new.md": b"hello"})
    assert (folder / STUB).read_bytes() == b"my answer" and f"Kept your {STUB}" in said
    assert (folder / ".course/new" / STUB).read_bytes() == b"new task"
    assert (folder / OTHER).read_bytes() == b"new too"
    assert (folder / "chapters/new.md").is_file() and not (folder / LESSON).exists()


def test_a_stub_that_an_editor_only_saved_again_moves_on(folder, update):
    (folder / STUB).write_bytes("\ufeff".encode() + (folder / STUB).read_bytes().rstrip())
    assert "Kept your" not in update({STUB: b"new task"})
    assert (folder / STUB).read_bytes() == b"new task"


def test_an_answer_follows_its_renumbered_exercise(folder, update):
    (folder / STUB).write_bytes(b"my answer")
    moved = "exercises/02_later/07_first_tool.py"
    update({STUB: None, moved: b"task"})
    assert (folder / moved).read_bytes() == b"my answer"


@pytest.mark.parametrize("writes", range(4))
def test_an_interrupted_update_loses_nothing_and_can_be_repeated(folder, update, monkeypatch, writes):
    (folder / STUB).write_bytes(b"my answer")
    changes = {STUB: b"new task", OTHER: b"new too", LESSON: b"new lesson"}
    write, allowed = handout.write_atomically, iter(range(writes))

    def until_interrupted(path, data):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        write(path, data)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(handout, "write_atomically", until_interrupted)
        update(changes)
    update(changes)
    assert [(folder / name).read_bytes() for name in changes] == [b"my answer", b"new too", b"new lesson"]


def test_with_no_record_whatever_may_be_an_edit_is_kept(folder, update):
    (folder / handout.MANIFEST).unlink()
    (folder / STUB).write_bytes(b"my answer")
    lesson = (folder / LESSON).read_bytes()
    update({STUB: b"new task", OTHER: b"new too", LESSON: b"new lesson"})
    assert [(folder / name).read_bytes() for name in (STUB, LESSON)] == [b"my answer", lesson]
    assert (folder / OTHER).read_bytes() == b"new too"  # it was still the stub


def test_refuses_a_clone_and_a_folder_from_a_newer_release(folder, update):
    with pytest.raises(CourseError, match="is a clone"):
        list(handout.init(catalog.course_root()))
    (folder / handout.MANIFEST).write_text(json.dumps({"format": 99, "files": {}}))
    with pytest.raises(CourseError, match="newer release"):
        update({})
