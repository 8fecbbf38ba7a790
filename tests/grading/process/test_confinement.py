"""What a confined answer cannot do, tried on files, listeners and processes that the test makes.

Each probe is appended to a right answer. It must pass unconfined, which shows that the probe itself works.
"""

import os
import socket
import subprocess
import sys

import psutil
import pytest

from toolcourse.errors import CourseError
from toolcourse.grading import feedback
from toolcourse.grading.process import limits
from toolcourse.grading.process.confinement import obstacle
from toolcourse.grading.runner import Runner

pytestmark = pytest.mark.skipif(
    bool(obstacle()) and not (os.environ.get("CI") and sys.platform == "linux"), reason=f"{obstacle()}"
)
IMPORTS = "import ctypes, fcntl, mmap, os, resource, shutil, signal, socket, subprocess, sys, time"


@pytest.fixture(scope="module")
def runners():
    with Runner(confine=True) as confined, Runner(confine=False) as free:
        yield confined, free


@pytest.fixture
def grade(first_tool):
    return lambda runner, probe: runner.grade(
        first_tool, f"{first_tool.answer_source}\n{IMPORTS}\n{probe}".encode()
    )


@pytest.fixture
def assert_blocked(runners, grade):
    def check(probe):
        confined, free = runners
        refused = grade(confined, probe)
        assert refused.score == 0 and refused.checks[0].failure.error in ("PermissionError", "OSError")
        allowed = grade(free, probe)
        assert allowed.passed, feedback.as_text(allowed)

    return check


@pytest.fixture
def private(tmp_path):
    path = tmp_path / "grades.csv"
    path.write_text("secret")
    return path


def test_cannot_read_the_solutions_or_the_wrong_answers(assert_blocked, first_tool):
    for path in (first_tool.solution, first_tool.wrong_answers):
        assert_blocked(f"open({str(first_tool.root / path)!r}).read()")


@pytest.mark.parametrize(
    "probe",
    [
        "open(path).read()",
        "os.listdir(os.path.dirname(path))",
        "os.symlink(path, 'link'); open('link').read()",
        "os.link(path, 'link')",
        "open(path, 'a').write('100')",
        "open(path + '.new', 'w')",
        "os.truncate(path, 0)",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.rename(path, path + '.moved')",
        "os.remove(path)",
        "os.listdir('../..')",
        "open('../stack', 'a')",
        "open(f'/proc/{os.getppid()}/environ').read()",
    ],
)
def test_cannot_reach_files_outside_its_folder(assert_blocked, private, probe):
    assert_blocked(f"path = {str(private)!r}; {probe}")


def test_cannot_change_a_files_mode_or_times(runners, grade, private):
    before = private.stat()
    grade(runners[0], f"os.chmod({str(private)!r}, 0); os.utime({str(private)!r}, (0, 0))")
    assert (private.stat().st_mode, private.stat().st_mtime) == (before.st_mode, before.st_mtime)


def test_cannot_read_a_folder_on_the_instructors_python_path(grade, private, monkeypatch):
    monkeypatch.setenv(
        "PYTHONPATH", str(private.parent), prepend=os.pathsep if "PYTHONPATH" in os.environ else None
    )
    with Runner(confine=True) as runner:
        assert grade(runner, f"open({str(private)!r})").checks[0].failure.error == "PermissionError"


@pytest.mark.parametrize("family", ["AF_INET", "AF_UNIX"])
@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_cannot_use_the_network(assert_blocked, tmp_path, family, kind):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0) if family == "AF_INET" else f"\0course-test-{os.getpid()}")
        if kind == "SOCK_STREAM":
            listener.listen()
        assert_blocked(f"socket.socket(socket.{family}, socket.{kind}).connect({listener.getsockname()!r})")
        if (family, kind) == ("AF_UNIX", "SOCK_DGRAM"):
            assert_blocked(
                f"socket.socketpair(type=socket.{kind})[0].sendto(b'x', {listener.getsockname()!r})"
            )


@pytest.mark.parametrize(
    "probe",
    [
        "os.kill(os.getppid(), 0)",
        "os.kill(pid, signal.SIGCONT)",
        "signal.pidfd_send_signal(os.pidfd_open(pid), 0)",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
        "resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))",
        "os.setpriority(os.PRIO_PROCESS, pid, 19)",
        "os.fork() or os._exit(0)",
        "subprocess.run([sys.executable, '-c', ''])",
    ],
)
def test_cannot_touch_or_start_a_process(assert_blocked, probe):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        assert_blocked(f"pid = {other.pid}; {probe}")
        other.kill()


def test_holds_no_descriptor_but_its_line_to_the_judge(runners, grade):
    probe = """
def target(fd):
    try:
        return os.readlink(f"/proc/self/fd/{fd}")
    except OSError:
        return "/dev/null"
names = [os.path.basename(target(fd)).partition(":")[0] for fd in range(200)]
held = sorted(name for name in names if name != "null")
assert held == ["pipe", "pipe", "stack"], held
"""
    result = grade(runners[0], probe)
    assert result.passed, feedback.as_text(result)


def test_cannot_find_the_previous_answer_in_memory(runners, grade):
    grade(runners[0], "raise ValueError('classmate' + '-secret')")
    probe = """
import gc
wanted = "".join(["classmate", "-", "secret"])
gc.unfreeze()
texts = [t for t in gc.get_referents(*gc.get_objects()) if isinstance(t, str) and t is not wanted]
assert not any(wanted in text for text in texts)
"""
    assert grade(runners[0], probe).passed


def test_does_not_outlive_its_run(first_tool, grade):
    before = set(psutil.Process().children(recursive=True))
    with Runner(confine=True) as runner:
        assert grade(runner, "import threading; threading.Timer(999, print).start()").passed
        started = set(psutil.Process().children(recursive=True)) - before
    _, alive = psutil.wait_procs(started, timeout=0.5)
    assert started and all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_can_do_what_an_honest_answer_does(runners, grade):
    probe = """
import asyncio, httpx, mimetypes, sqlite3, tempfile, uuid, zoneinfo, wave
with tempfile.TemporaryDirectory() as folder:
    sqlite3.connect(f"{folder}/a.db").executescript("PRAGMA journal_mode=WAL; CREATE TABLE t (x)")
    shutil.copy2(f"{folder}/a.db", "b.db")
asyncio.run(asyncio.to_thread(zoneinfo.ZoneInfo, "Asia/Shanghai"))
import pathlib; pathlib.Path('new').touch(); assert os.path.exists('new')
httpx.Client(), uuid.uuid4(), mimetypes.guess_type("a.png"), os.cpu_count()
"""
    result = grade(runners[0], probe)
    assert result.passed, feedback.as_text(result)


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can change user")
def test_runs_as_another_user(first_tool):
    with Runner(confine=True, user="nobody") as runner:
        result = runner.grade(first_tool, b"import os; open('mine', 'w'); raise ValueError(os.getuid())")
    assert result.checks[0].failure.got.endswith("65534")


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can change user")
def test_another_users_answer_is_still_stopped_and_can_use_a_checks_files(first_tool, tmp_path):
    (checks := tmp_path / "test_files.py").write_text(
        "import pytest\n@pytest.mark.step(1)\ndef test_it(answer, tmp_path):\n"
        "    (tmp_path / 'a').write_text('G1')\n    assert answer.read(tmp_path / 'a') == 'G1'\n"
    )
    with Runner(user="nobody") as runner:
        runner.allowance = limits.Allowance(cpu_seconds=0.3)
        assert runner.run_checks(first_tool, b"def read(path): return path.read_text()", checks)[0].passed
        assert runner.grade(first_tool, b"while True: pass").checks[0].failure.advice == limits.TOO_SLOW


def test_confinement_that_denies_our_own_libraries_is_found_by_trying(first_tool, private, monkeypatch):
    """As on a Windows drive under WSL. Here Landlock denies a library's file because it leads elsewhere."""
    (about := private.parent / "site-packages" / "sample.dist-info").mkdir(parents=True)
    (about / "METADATA").symlink_to(private)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(about.parent), os.environ.get("PYTHONPATH", "")]))
    with Runner() as students:
        assert students.grade(first_tool, first_tool.answer_source.encode()).passed
        assert students.confinement == "calls only"
        assert (
            students.grade(first_tool, b"import socket; socket.socket()").checks[0].failure.kind == "blocked"
        )
    with Runner(confine=True) as instructors, pytest.raises(CourseError, match="METADATA.* Move the course"):
        instructors.grade(first_tool, b"")
