from contextlib import chdir, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from toolcourse.kit.checks import invoke, run, step
from toolcourse.kit.refusals import refused

FILES = {
    "notices/luggage.txt": "每人可携带 20 kg",
    "notices/fares..2026.txt": "old fares",
    "notices/spring/closures.md": "Suzhou is closed",
    "notices/.env": "SAMPLE-KEY",
    "notices/staff.txt.bak": "SAMPLE-KEY",
    "notices-private/key.txt": "SAMPLE-KEY",
    "key.txt": "SAMPLE-KEY",
}


@pytest.fixture
def reader(answer):
    with TemporaryDirectory() as folder, chdir(folder):
        for name, text in FILES.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        yield run(answer.make_reader, Path("notices")).value


def link(name, target):
    """Make a link in the root. Gives its name in a list, which is empty where the system forbids links."""
    with suppress(OSError):
        Path("notices", name).symlink_to(Path(target).resolve())
        return [name]
    return []


@step(1)
def test_reads_what_is_inside(reader):
    for name, text in [
        ("fares..2026.txt", "old fares"),
        ("spring/closures.md", "Suzhou is closed"),
        ("spring/../luggage.txt", "每人可携带 20 kg"),
        *((name, "old fares") for name in link("latest.txt", "notices/fares..2026.txt")),
    ]:
        invoke(reader, name=name).equals(
            text, tip="This is inside the root. Judge where a path leads, and resolve the root as well."
        )


@step(2)
def test_refuses_what_is_outside(reader):
    for name in [str(Path("key.txt").resolve()), "../key.txt", "spring/../../key.txt"]:
        refused(reader, {"name": name}, "Resolve the joined path, then ask whether it is under the root.")
    refused(reader, {"name": "../notices-private/key.txt"}, "As text, notices-private starts with notices.")
    for name in link("shortcut.txt", "key.txt"):
        refused(reader, {"name": name}, "This is a link to a file outside. `resolve` follows links.")


@step(3)
def test_refuses_other_kinds_of_file(reader):
    for name in [".env", "staff.txt.bak", *link("settings.txt", "notices/.env")]:
        refused(reader, {"name": name}, "Test the `suffix` of the resolved path against the two allowed.")


@step(4)
def test_every_refusal_looks_the_same(answer, reader):
    Path("notices/folder.txt").mkdir()
    Path("notices/legacy.txt").write_bytes("行李".encode("gbk"))
    for name in ["missing.txt", "folder.txt", "legacy.txt", "nul\0.txt", "../missing.txt", "../x/../key.py"]:
        refused(reader, {"name": name}, "Resolving and reading can raise `OSError` or `ValueError`.").equals(
            answer.REFUSAL, tip="A different text tells an attacker something about your files."
        )
