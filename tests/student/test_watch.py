import os
import sys

import pytest

from toolcourse.course import catalog
from toolcourse.student.saves import Saves


@pytest.mark.skipif(sys.platform == "win32", reason="pexpect needs a Unix terminal")
def test_a_session_in_a_real_terminal(folder, first_tool):
    import pexpect

    answer, other = folder / first_tool.stub, catalog.exercises()[2]
    terminal = pexpect.spawn(sys.executable, ["-m", "toolcourse"], cwd=folder, encoding="utf-8", timeout=120)
    try:
        terminal.expect_exact("first_tool  0/3")
        terminal.expect_exact("q quit")
        answer.write_text(first_tool.answer_source.replace(" * passengers", ""), encoding="utf-8")
        terminal.expect_exact("'2 x G87: 1156 yuan'")
        terminal.send("h")
        terminal.expect_exact("Hint 1 of ")
        (draft := answer.with_suffix(".swp")).write_text(first_tool.answer_source, encoding="utf-8")
        draft.replace(answer)  # as many editors save
        terminal.expect_exact("Passed. Press n")
        terminal.send("n")
        terminal.expect_exact("read_schema  0/3")
        (folder / other.stub).write_text(other.answer_source, encoding="utf-8")
        terminal.expect_exact(f"{other.id}  3/3")
        terminal.send("q")
        terminal.expect(pexpect.EOF)
        assert terminal.wait() == 0
    finally:
        terminal.close(force=True)


def test_a_save_is_seen_even_if_its_time_and_size_are_unchanged(tmp_path):
    path = tmp_path / "answer.py"
    path.write_text("a")
    saves, before = Saves([path]), path.stat()
    saves.mark_seen(path)
    assert not saves.changed(path)
    path.write_text("")
    assert not saves.changed(path)  # halfway through a save
    path.write_text("b")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert saves.changed(path)
