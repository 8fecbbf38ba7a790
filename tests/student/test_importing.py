"""`course import`, and the reading of a zip or a file that the page shares with it."""

import pytest

from toolcourse.bundles import submission
from toolcourse.course import catalog
from toolcourse.errors import CourseError
from toolcourse.student.importing import import_work

FIRST, SCHEMA, LOOP = catalog.select(["first_tool", "read_schema", "agent_loop"], catalog.exercises())
NAME = FIRST.stub.name


@pytest.fixture
def bring(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(folder)
    (folder / FIRST.stub).write_text("mine = 1\n")

    def run(name, data):
        (tmp_path / name).write_bytes(data)
        return "\n".join(import_work(tmp_path / name))

    return run


def backups(folder):
    return [path.read_text() for path in folder.glob(".course/backups/*")]


def test_the_command_keeps_what_it_replaces(folder, course):
    (folder / FIRST.stub).write_text("mine = 1\n")
    (folder / "li.zip").write_bytes(submission.pack("li", {FIRST: b"a = 1\n", LOOP: b"b = 1\n"}, "site"))
    assert ".course/backups/01_first_tool.1.py" in course("import", "li.zip").stdout
    assert course("import", "li.zip").stdout.count("already has this answer") == 2
    assert [(folder / each.stub).read_text() for each in (FIRST, LOOP)] == ["a = 1\n", "b = 1\n"]
    assert backups(folder) == ["mine = 1\n"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", [FIRST.stub_source, FIRST.stub_source.replace("\n", "\r\n"), "\n"], ids=len)
def test_a_stub_replaces_nothing(text, encoding, bring, folder):
    for name, data in [
        (NAME, text.encode(encoding)),
        ("a.zip", submission.pack("li", {FIRST: text.encode(encoding)})),
    ]:
        assert "nothing was changed" in bring(name, data)
    assert (folder / FIRST.stub).read_text() == "mine = 1\n"


def test_a_renamed_file_and_a_folder_zipped_by_hand_are_read(bring, folder, make):
    bring("01_first_tool (1).py", b"a = 1\n")
    bring("homework.py", SCHEMA.answer_source.encode())
    files = {f"work\\exercises\\{LOOP.stub.name}": "b = 1\n", f"work/{FIRST.solution}": "no = 1\n"}
    bring("work.zip", make.zip(files))
    answers = [(folder / each.stub).read_text("utf-8") for each in (FIRST, SCHEMA, LOOP)]
    assert answers == ["a = 1\n", SCHEMA.answer_source, "b = 1\n"]


@pytest.mark.parametrize(
    "name, files, cause",
    [
        ("a.zip", {f"a/{NAME}": "a = 1", f"b/{NAME}": "b = 1"}, "different answers to first_tool"),
        ("a.zip", {NAME: "a = 1", "submission.json": '{"format": 2}'}, "newer release"),
        ("a.zip", {NAME: "#" * 300_000}, "larger than 200 KB"),
        ("a.zip", {"notes.txt": ""}, "no file for any of the exercises"),
        ("a.zip", None, "cannot be read as a zip"),
        ("a.py", None, "does not say which exercise"),
        ("a.pdf", None, "neither a zip nor"),
    ],
)
def test_a_refused_file_changes_nothing(name, files, cause, bring, folder, make):
    with pytest.raises(CourseError, match=cause):
        bring(name, make.zip(files) if files else b"a = 1")
    assert (folder / FIRST.stub).read_text() == "mine = 1\n"
