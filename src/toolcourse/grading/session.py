"""A pytest session that stays open: it collects each check file once and runs it against any answer.

Nothing here starts a process, so a browser can use it as it is.
"""

import contextlib
import linecache
import os
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import pytest

from toolcourse.errors import CourseError
from toolcourse.grading.diagnosis import tidy
from toolcourse.grading.explain import explain
from toolcourse.grading.plugin import CheckPlugin
from toolcourse.grading.results import CheckResult
from toolcourse.grading.streams import NoInput, Output

T = TypeVar("T")
UNUSED_PLUGINS = [
    "cacheprovider",
    "faulthandler",
    "logging",
    "terminal",
    "threadexception",
    "unraisableexception",
]


class CheckSession:
    _session: pytest.Session

    def __init__(self) -> None:
        self._answer = Path()
        self._plugin = CheckPlugin(lambda _: self._answer)
        self._collected: dict[Path, list[pytest.Item]] = {}

    def collect(self, check_files: Sequence[Path]) -> list[pytest.Item]:
        """The checks in these files, in the order of their steps."""
        for path in check_files:
            if path not in self._collected:
                self._collected[path] = self._collect(path)
        return sorted((item for path in check_files for item in self._collected[path]), key=step_of)

    def run(self, check_files: Sequence[Path], answer: Path) -> Iterator[CheckResult]:
        """Run the checks against the answer in this process, yielding each result as it is known."""
        items = self.collect(check_files)
        self._answer = answer
        self._plugin.loaded.clear()
        warnings.filterwarnings("ignore", message=".* is in beta")  # the exercise chose the feature
        output = Output()
        streams = output.as_stream()
        for item, following in zip(items, [*items[1:], None], strict=False):
            with _standard_streams(streams):
                error = _run_item(item, following)
            printed = tidy(output.take().replace(f"{answer.parent}{os.sep}", ""))
            failure = None if error is None else explain(error, str(answer))
            if failure and failure.kind != "limit":
                failure = replace(failure, printed=printed)
            yield CheckResult(item.name, step_of(item), failure)

    def _collect(self, path: Path) -> list[pytest.Item]:
        # Two folders may each have a check file of this name, so the node id is the whole path.
        module = pytest.Module.from_parent(self._session, path=path, nodeid=path.as_posix())
        linecache.getlines(str(path))  # a confined process can no longer read it
        try:
            items = [node for node in module.collect() if isinstance(node, pytest.Item)]
        except Exception as error:
            raise CourseError(
                f"The checks in {path} could not be loaded: {_why_unloadable(error, path)}"
            ) from None
        if unmarked := [item.name for item in items if not item.get_closest_marker("step")]:
            raise CourseError(f"{path}: {unmarked[0]} needs a @step(N) marker.")
        return items


def _why_unloadable(error: BaseException, path: Path) -> str:
    error = error.__cause__ or error  # pytest wraps it, with a traceback for a message
    lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == str(path)]
    where = f" (line {lines[-1]})" if lines else ""  # a SyntaxError gives its own
    return f"{type(error).__name__}: {str(error)[:800]}{where}"


def step_of(item: pytest.Item) -> int:
    return int(next(item.iter_markers("step")).args[0])


def with_session(work: Callable[[CheckSession], T]) -> T:
    """Start pytest with no settings, plugins or conftest.py from outside, and do `work` inside it."""
    checks = CheckSession()
    outcome: list[T | Exception] = []

    class Host:
        def pytest_collection(self) -> bool:
            return True  # check files are collected when they are first needed

        def pytest_runtestloop(self, session: pytest.Session) -> bool:
            checks._session = session
            try:
                outcome.append(work(checks))
            except Exception as error:
                outcome.append(error)
            return True

    options = [
        "-c",
        os.devnull,
        "--rootdir",
        str(Path.cwd().anchor),
        "--noconftest",
        "--disable-plugin-autoload",
    ]
    options += ["--capture=no", "--assert=plain", "--import-mode=importlib"]
    status = pytest.main([*options, *(f"-pno:{name}" for name in UNUSED_PLUGINS)], [Host(), checks._plugin])
    if not outcome:
        raise CourseError(f"pytest could not start ({status!r}). Run `course doctor`.")
    if isinstance(outcome[0], Exception):
        raise outcome[0]
    return outcome[0]


def _run_item(item: pytest.Item, following: pytest.Item | None) -> BaseException | None:
    """pytest's three phases without its reports, whose tracebacks cost more than the checks themselves."""
    first: BaseException | None = None
    try:
        item.ihook.pytest_runtest_setup(item=item)
        item.ihook.pytest_runtest_call(item=item)
    except BaseException as error:
        first = error
    try:
        # Fixtures such as tmp_path look for a report when they end. One of a success is cheap to make.
        item.ihook.pytest_runtest_makereport(item=item, call=pytest.CallInfo.from_call(lambda: None, "call"))
        item.ihook.pytest_runtest_teardown(item=item, nextitem=following)
    except BaseException as error:
        first = first or error
    return first


@contextlib.contextmanager
def _standard_streams(output: object) -> Iterator[None]:
    saved = sys.stdin, sys.stdout, sys.stderr
    sys.stdin, sys.stdout, sys.stderr = NoInput(), output, output
    try:
        yield
    finally:
        sys.stdin, sys.stdout, sys.stderr = saved
