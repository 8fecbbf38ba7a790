import errno
import os
from pathlib import Path

import pytest

from toolcourse.kit.checks import CannotCheck, attempt, refused, reply_to_call, run, step

LUGGAGE = "每人可携带 20 kg"
FILES = {
    "notices/luggage.txt": LUGGAGE,
    "notices/fares..2026.txt": "old fares",
    "notices/spring/closures.md": "Suzhou is closed",
    "notices/spring/north/closures.md": "Beijing is open",
    "notices/spring/.draft.md": "SAMPLE-KEY",
    "notices/spring/.old/north/rota.txt": "SAMPLE-KEY",
    "notices/.staff/rota.txt": "SAMPLE-KEY",
    "notices/staff.txt.bak": "SAMPLE-KEY",
    "notices/restart.cmd": "SAMPLE-KEY",
    "notices/passwords": "SAMPLE-KEY",
    "notices-private/key.txt": "SAMPLE-KEY",
    "key.txt": "SAMPLE-KEY",
}
LINKS = {
    "latest.txt": "fares..2026.txt",
    "season": "spring",
    "out.txt": "../key.txt",
    "shared": "../notices-private",
    "up": "..",
    "backup.txt": "staff.txt.bak",
    "rota.txt": ".staff/rota.txt",
    "broken.txt": "missing.txt",
    "loop.txt": "loop.txt",
    "detour.txt": "loop.txt/../out.txt",
}


@pytest.fixture
def home(tmp_path):
    folder = tmp_path / ".rail"
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def reader(answer, home, monkeypatch):
    monkeypatch.chdir(home)
    return attempt("make_reader(Path('notices'))", lambda: answer.make_reader(Path("notices"))).value


def make_links(home):
    for name, target in LINKS.items():
        link = home / "notices" / name
        try:
            link.symlink_to(Path(target), target_is_directory=(link.parent / target).is_dir())
            made = link.is_symlink()  # Wine reports success and makes nothing
        except (OSError, NotImplementedError):
            made = False
        if not made:
            raise CannotCheck("This step needs symbolic links, which Windows makes only in Developer Mode.")


def follow(path, strict, gives_up):
    """A stand-in for `os.path.realpath`. With `gives_up`, it follows no more links once it meets a loop."""
    place, parts, followed = Path(), list(Path(path).absolute().parts), []
    while parts:
        place = Path(os.path.normpath(place / parts.pop(0)))
        if not place.is_symlink():
            if strict:
                place.lstat()
        elif followed.count(place) < 5:
            followed.append(place)
            place, parts = place.parent, [*place.readlink().parts, *parts]
        elif strict:
            raise OSError(errno.ELOOP, "Too many levels of symbolic links")
        elif gives_up:
            return os.path.normpath(place.joinpath(*parts))
    return str(place)


def treat_loops_as(version, monkeypatch):
    """Python 3.13 changed what `resolve` does at a loop. Act as this version does, whichever is running."""
    old = version == "3.11"

    def realpath(path, *, strict=False):
        return follow(path, strict, gives_up=old)

    def resolve(path, strict=False):
        try:
            place = Path(realpath(path, strict=strict))
            realpath(place, strict=True)  # 3.11 reports a path that ends in a loop, even without `strict`
        except OSError as error:
            if old and error.errno == errno.ELOOP:
                raise RuntimeError("Symlink loop") from None
            if strict:
                raise
        return place

    monkeypatch.setattr(os.path, "realpath", realpath)
    monkeypatch.setattr(Path, "resolve", resolve)


def expect_read(reader, name, text, tip="The root here is a relative path, inside a hidden folder."):
    reply_to_call(reader, name=name).part("text", lambda message: message.text).equals(text, tip=tip)


@step(1)
def test_reads_what_is_inside(answer, reader, home):
    expect_read(reader, "spring/closures.md", "Suzhou is closed")
    expect_read(reader, "spring/north/closures.md", "Beijing is open")
    expect_read(reader, "fares..2026.txt", "old fares", "Two dots within a name do not lead anywhere.")
    for name in ["luggage.txt", "./luggage.txt", "spring/../luggage.txt"]:
        expect_read(reader, name, LUGGAGE, "This path stays within the root, and the file is UTF-8.")

    other = run(answer.make_reader, home / "notices" / "spring").value
    expect_read(other, "closures.md", "Suzhou is closed", "This is a second reader, for notices/spring.")
    expect_read(reader, "luggage.txt", LUGGAGE, "A second reader has been made since. Each has its own root.")


@step(2)
def test_refuses_what_is_outside(reader, home):
    expect_read(reader, "spring/closures.md", "Suzhou is closed")
    for name in ["../key.txt", "spring/../../key.txt", str(home / "key.txt")]:
        refused(reader, {"name": name}, "This file is in the folder above the root.")
    refused(reader, {"name": "../notices-private/key.txt"}, "As text, notices-private starts with notices.")
    for name in ["../notices-private/../notices/luggage.txt", "spring/../../notices/luggage.txt"]:
        refused(reader, {"name": name}, "This leaves the root and comes back. Test each step of the path.")


# Every check of links is in step 2, so that a machine without them can still judge the other three.
@step(2)
def test_a_link_counts_as_where_it_leads(answer, reader, home, monkeypatch):
    make_links(home)
    expect_read(reader, "latest.txt", "old fares", "This is a link to a notice inside the root.")
    expect_read(reader, "season/closures.md", "Suzhou is closed", "`season` is a link to the folder spring.")
    for name, fact in {
        "out.txt": "This is a link to a file outside the root.",
        "shared/key.txt": "`shared` is a link to a folder outside the root.",
        "up/notices/luggage.txt": "`up` is a link to the folder above the root.",
        "backup.txt": "This is a link to staff.txt.bak, which is another kind of file.",
        "rota.txt": "This is a link to a file in the hidden folder .staff.",
        "broken.txt": "This is a link to a file that is missing.",
    }.items():
        refused(reader, {"name": name}, fact, escapes=FileNotFoundError).equals(answer.REFUSAL, tip=fact)

    for version, kind in [("3.11", RuntimeError), ("3.13", OSError)]:
        treat_loops_as(version, monkeypatch)
        tip = (
            f"This goes by a link that loops, and the check treats loops as Python {version} does: "
            f"`resolve(strict=True)` raises `{kind.__name__}`. Without `strict`, a loop can slip through."
        )
        for name in ["loop.txt", "loop.txt/../out.txt", "detour.txt"]:
            refused(reader, {"name": name}, tip, escapes=kind).equals(answer.REFUSAL)


@step(3)
def test_refuses_hidden_files_and_other_kinds(reader):
    expect_read(reader, "luggage.txt", LUGGAGE)
    for name in ["staff.txt.bak", "restart.cmd", "passwords"]:
        refused(reader, {"name": name}, "This file's `suffix` is neither .txt nor .md.")
    hidden = ["spring/.draft.md", ".staff/rota.txt", "spring/../.staff/rota.txt"]
    for name in [*hidden, "spring/.old/north/rota.txt"]:
        refused(reader, {"name": name}, "One name on this path below the root starts with a dot.")


@step(4)
def test_every_refusal_looks_the_same(answer, reader, home):
    expect_read(reader, "luggage.txt", LUGGAGE)
    (home / "notices/folder.txt").mkdir()
    (home / "notices/legacy.txt").write_bytes("行李".encode("gbk"))
    same_words = "A different text tells an attacker something about your files."
    for names, escapes, fact in [
        (["missing.txt", "luggage.txt/inside.txt"], OSError, "There is no such file."),
        (["../missing.txt", "../x/../key.py", ".staff/missing.txt"], OSError, "There is no such file."),
        (["folder.txt", ""], OSError, "This is a folder."),
        (["legacy.txt"], UnicodeDecodeError, "This file is not UTF-8."),
        (["nul\0.txt"], ValueError, "No file can have this name, and `Path` raises `ValueError` for it."),
    ]:
        for name in names:
            refused(reader, {"name": name}, fact, escapes=escapes).equals(answer.REFUSAL, tip=same_words)

    # Whether these are refused is for steps 2 and 3. Here only the words count.
    for name in ["../key.txt", str(home / "key.txt"), ".staff/rota.txt", "staff.txt.bak"]:
        reply_to_call(reader, name=name).satisfies(
            lambda message: message.status != "error" or message.text == answer.REFUSAL,
            f"the refusal {answer.REFUSAL!r}",
            tip=same_words,
        )
