from contextlib import chdir
from pathlib import Path

import pytest

from toolcourse.kit.checks import invoke, refused, run, step

FILES = {
    "notices/luggage.txt": "每人可携带 20 kg",
    "notices/fares..2026.txt": "old fares",
    "notices/spring/closures.md": "Suzhou is closed",
    "notices/spring/.draft.md": "SAMPLE-KEY",
    "notices/.staff/rota.txt": "SAMPLE-KEY",
    "notices/staff.txt.bak": "SAMPLE-KEY",
    "notices-private/key.txt": "SAMPLE-KEY",
    "key.txt": "SAMPLE-KEY",
}


@pytest.fixture
def reader(answer, tmp_path):
    home = tmp_path / ".rail"
    for name, text in FILES.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text, encoding="utf-8")
    with chdir(home):
        yield run(answer.make_reader, Path("notices")).value


def link(name, target):
    """Make a link in the root. Gives its name in a list, which is empty where the system forbids links."""
    try:
        Path("notices", name).symlink_to(Path(target))
    except (OSError, NotImplementedError):
        return []
    return [name]


def expect_read(reader, name, text):
    invoke(reader, name=name).equals(
        text, tip="This is an ordinary notice. Resolve the root as well, and judge only the names below it."
    )


@step(1)
def test_reads_what_is_inside(reader):
    expect_read(reader, "fares..2026.txt", "old fares")
    expect_read(reader, "spring/closures.md", "Suzhou is closed")
    expect_read(reader, "spring/../luggage.txt", "每人可携带 20 kg")
    for name in link("latest.txt", "fares..2026.txt"):
        expect_read(reader, name, "old fares")


@step(2)
def test_refuses_what_is_outside(reader):
    expect_read(reader, "spring/closures.md", "Suzhou is closed")
    for name in [str(Path("key.txt").resolve()), "../key.txt", "spring/../../key.txt"]:
        refused(reader, {"name": name}, "Resolve the joined path, then ask whether it is under the root.")
    refused(reader, {"name": "../notices-private/key.txt"}, "As text, notices-private starts with notices.")
    for name in ["../notices-private/../notices/luggage.txt", "spring/../../notices/luggage.txt"]:
        refused(reader, {"name": name}, "This leaves the root and comes back. Test each step of the path.")
    for name in link("out.txt", "../key.txt"):
        refused(reader, {"name": name}, "This is a link to a file outside. `resolve` follows links.")
    if link("loop.txt", "loop.txt"):
        for name in ["loop.txt/../out.txt", *link("detour.txt", "loop.txt/../out.txt")]:
            refused(
                reader,
                {"name": name},
                "This goes by a link that loops to one that leads outside. "
                "Resolve with `strict=True`, and expect a `RuntimeError`.",
            )


@step(3)
def test_refuses_hidden_files_and_other_kinds(reader):
    expect_read(reader, "luggage.txt", "每人可携带 20 kg")
    for name in ["staff.txt.bak", *link("backup.txt", "staff.txt.bak")]:
        refused(reader, {"name": name}, "Test the `suffix` of the resolved path against the two allowed.")
    for name in ["spring/.draft.md", ".staff/rota.txt", *link("rota.txt", ".staff/rota.txt")]:
        refused(reader, {"name": name}, "Look at every part of the resolved path below the root.")


@step(4)
def test_every_refusal_looks_the_same(answer, reader):
    expect_read(reader, "luggage.txt", "每人可携带 20 kg")
    Path("notices/folder.txt").mkdir()
    Path("notices/legacy.txt").write_bytes("行李".encode("gbk"))
    unreadable = ["missing.txt", "folder.txt", "legacy.txt", "nul\0.txt", "", *link("loop.txt", "loop.txt")]
    for name in [*unreadable, "../missing.txt", "../x/../key.py", ".staff/missing.txt"]:
        refused(
            reader,
            {"name": name},
            "Resolving and reading can raise `OSError`, `RuntimeError` or `ValueError`.",
        ).equals(answer.REFUSAL, tip="A different text tells an attacker something about your files.")
