import io
import shutil
import subprocess
import zipfile

import pytest
from click.testing import CliRunner

from toolcourse.bundles.example import FOLDER, copy_example, example_files, example_zip
from toolcourse.bundles.wheel import MATERIAL, solution_free_wheel
from toolcourse.cli import course
from toolcourse.course.catalog import course_root
from toolcourse.errors import CourseError


def names_in(archive):
    return set(zipfile.ZipFile(io.BytesIO(archive)).namelist())


def test_the_command_copies_every_tracked_file(tmp_path):
    listed = subprocess.run(["git", "ls-files"], cwd=course_root() / FOLDER, capture_output=True, text=True)
    if not listed.stdout:
        pytest.skip("This is not a Git clone.")
    assert CliRunner().invoke(course, ["example", str(tmp_path)]).exit_code == 0
    copied = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*") if path.is_file()}
    assert copied == set(listed.stdout.split())


@pytest.mark.parametrize("target", [".", "README.md"])
def test_nothing_is_overwritten(tmp_path, target):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(CourseError, match="new or empty"):
        list(copy_example(tmp_path / target))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_secrets_and_conversations_are_left_behind(tmp_path):
    used = shutil.copytree(course_root() / FOLDER, tmp_path / FOLDER)
    (used / "data").mkdir(exist_ok=True)
    for name in (".env", "data/chats.db"):
        (used / name).write_text("private")
    assert names_in(example_zip(tmp_path)) == {f"rail_assistant/{n}" for n in example_files(course_root())}


def test_a_work_folders_wheel_has_it():
    wanted = {f"{MATERIAL}{FOLDER}/{name}" for name in example_files(course_root())}
    assert wanted <= names_in(solution_free_wheel()[1])
