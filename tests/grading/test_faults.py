"""A fault of the grader's own is tried again, and is never a score."""

import contextlib
import sys
import threading
from pathlib import Path

import psutil
import pytest

from toolcourse.course import catalog
from toolcourse.grading.process.faults import GraderFault
from toolcourse.grading.runner import TRIES, Runner

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the processes are arranged otherwise")
WAITS = """
import os, pathlib, time
(waiting := pathlib.Path(f"waiting-{os.getpid()}")).touch()
while waiting.exists():
    time.sleep(0.05)
"""


@contextlib.contextmanager
def killing(victim, times):
    """Kill one of the grader's processes while an answer runs, as a lack of memory does."""
    killed, done = set(), threading.Event()

    def watch():
        while not done.wait(0.01):
            for process in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error, OSError):
                    waiting = Path(process.cwd(), f"waiting-{process.pid}")
                    if waiting.exists() and process.pid not in killed:
                        kill_or_release(process, waiting)

    def kill_or_release(process, waiting):
        if len(killed) == times:
            waiting.unlink()
        else:
            [process, *process.parents()][["answer", "forker", "judge"].index(victim)].kill()
            killed.add(process.pid)

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield killed
    finally:
        done.set()
        thread.join()


@pytest.fixture(scope="module")
def own_runner():
    with Runner() as runner:
        yield runner


@pytest.mark.parametrize("victim", ["answer", "forker", "judge"])
def test_a_right_answer_keeps_its_points_when_a_process_is_killed(own_runner, first_tool, victim):
    with killing(victim, times=1) as killed:
        assert own_runner.grade(first_tool, (first_tool.answer_source + WAITS).encode()).passed
    assert killed


def test_a_fault_that_goes_on_is_raised_with_its_cause(own_runner, first_tool):
    with killing("answer", times=TRIES), pytest.raises(GraderFault, match="killed from outside"):
        own_runner.grade(first_tool, (first_tool.answer_source + WAITS).encode())


def test_an_answers_own_crash_is_a_score(runner, first_tool):
    result = runner.grade(first_tool, b"import ctypes; ctypes.string_at(0)")
    assert result.score == 0 and result.checks[0].failure.kind == "exit"


def test_the_grader_never_reads_the_users_settings(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("FASTMCP_LOG_LEVEL=DEBUG\n", encoding="utf-16")
    monkeypatch.chdir(tmp_path)
    (exercise,) = catalog.select(["math_server"], catalog.exercises())
    with Runner() as runner:
        assert runner.grade(exercise, exercise.answer_source.encode()).passed
