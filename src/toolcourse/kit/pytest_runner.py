"""Run pytest from a lesson, with a report that is the same on every machine."""

import contextlib
import io
import sys
from collections.abc import Generator
from pathlib import Path
from unittest.mock import patch

import pytest

from toolcourse.errors import CourseError

# A notebook has no real standard streams, which pytest's default capture and its fault handler both need.
OPTIONS = ["--capture=sys", "-p", "no:faulthandler", "-p", "no:cacheprovider", "--disable-plugin-autoload"]


def run_pytest(*files: str) -> None:
    """Run test files of the current folder, and print a line for each test and the cause of each failure."""
    report, said = _Report(), io.StringIO()
    with (
        contextlib.redirect_stdout(said),
        contextlib.redirect_stderr(said),
        patch.object(sys, "path", [*sys.path]),
        # Bytecode would hide an edit that keeps a file's size and is saved within the same second.
        patch.object(sys, "dont_write_bytecode", True),
    ):
        status = pytest.main([*OPTIONS, *files], plugins=[report])
    _forget_modules_in(Path.cwd())
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        raise CourseError(f"pytest could not run the tests:\n{said.getvalue()}")
    print(*report.lines, sep="\n")


class _Report:
    def __init__(self) -> None:
        self.lines: list[str] = []

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.when == "call" or not report.passed:
            self.lines.append(f"{report.outcome.upper()} {item.name}")
        if report.failed and call.excinfo:
            self.lines.append(f"       {call.excinfo.exconly(tryshort=True).splitlines()[0]}")
        return report


def _forget_modules_in(folder: Path) -> None:
    """The next run must import the files as they are then, as a new pytest process would."""
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if file and Path(file).parent == folder:
            del sys.modules[name]
