"""A pytest session that stays open: it collects each check file once and runs it against any answer.

Nothing here starts a process, so a browser can use it as it is.
"""

import contextlib
import linecache
import os
import sys
import traceback
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import pytest

from toolcourse.errors import CourseError
from toolcourse.grading.answer.loading import load_answer
from toolcourse.grading.diagnosis import tidy
from toolcourse.grading.explain import Diagnosed, explain
from toolcourse.grading.plugin import CheckPlugin
from toolcourse.grading.results import CheckResult, Failure
from toolcourse.grading.streams import SHOWN_CHARACTERS, NoInput, Output, ignore_beta_warnings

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
        self._modules: dict[Path, ModuleType] = {}

    def module(self, check_file: Path) -> ModuleType:
        self.collect(check_file)
        return self._modules[check_file]

    def collect(self, check_file: Path) -> list[pytest.Item]:
        """The checks in this file, in the order of their steps."""
        if check_file not in self._collected:
            self._collected[check_file] = sorted(self._collect(check_file), key=step_of)
        return self._collected[check_file]

    def forget(self, check_file: Path) -> None:
        """Have the file imported and collected anew when it is next needed."""
        del self._collected[check_file]
        sys.modules.pop(self._modules.pop(check_file).__name__, None)

    def run(
        self, check_file: Path, answer: Path, load: Callable[[Path], Any] = load_answer
    ) -> Iterator[CheckResult]:
        """Run the checks against what `load` makes of the answer, yielding each result as it is known."""
        items = self.collect(check_file)
        self._answer, self._plugin.load = answer, load
        self._plugin.loaded.clear()
        ignore_beta_warnings()
        output = Output()
        streams = output.as_stream()
        for item, following in zip(items, [*items[1:], None], strict=False):
            with _standard_streams(streams):
                error = _run_item(item, following)
            printed = tidy(output.take().replace(f"{answer.parent}{os.sep}", "")[:SHOWN_CHARACTERS])
            failure = None if error is None else _explained(error, answer)
            if failure and failure.kind != "limit":
                failure = replace(failure, printed=printed)
            yield CheckResult(item.name, step_of(item), failure, _line(item, error))

    def _collect(self, path: Path) -> list[pytest.Item]:
        # Two folders may each have a check file of this name, so the node id is the whole path.
        module = pytest.Module.from_parent(self._session, path=path, nodeid=path.as_posix())
        linecache.getlines(str(path))  # a confined process can no longer read it
        try:
            items = list(_items_in(module))
        except Exception as error:
            raise CourseError(
                f"The checks in {path} could not be loaded: {_why_unloadable(error, path)}"
            ) from None
        for item in items:
            if not item.get_closest_marker("step"):
                raise CourseError(f"{path}:{_line(item)}: {item.name} needs a @step(N) marker.")
        self._modules[path] = module.obj
        return items


def _explained(error: BaseException, answer: Path) -> Failure:
    """An error's text may be that of an object of the answer's, and asking for it can fail in turn."""
    try:
        return explain(error, str(answer))
    except Diagnosed as second:
        return explain(second, str(answer))


def _items_in(collector: pytest.Collector) -> Iterator[pytest.Item]:
    for node in collector.collect():
        yield from [node] if isinstance(node, pytest.Item) else _items_in(node)


def _line(item: pytest.Item, error: BaseException | None = None) -> int:
    """The last line of the check file that the error passed through, or else the check's first."""
    frames = traceback.walk_tb(error.__traceback__) if error else []
    lines = [line for frame, line in frames if frame.f_code.co_filename == str(item.path)]
    return lines[-1] if lines else (item.location[1] or 0) + 1


def _why_unloadable(error: BaseException, path: Path) -> str:
    error = error.__cause__ or error  # pytest wraps it, with a traceback for a message
    lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == str(path)]
    where = f" (line {lines[-1]})" if lines else ""  # a SyntaxError gives its own
    return f"{type(error).__name__}: {str(error)[:800]}{where}"


def step_of(item: pytest.Item) -> int:
    return int(next(item.iter_markers("step")).args[0])


def with_session(work: Callable[[CheckSession], T], *plugins: object) -> T:
    """Start pytest with no settings, plugins or conftest.py from outside, and do `work` inside it."""
    checks = CheckSession()
    outcome: list[T | Exception] = []

    class Host:
        def pytest_collection(self) -> bool:
            return True  # check files are collected when they are first needed

        @pytest.hookimpl(wrapper=True)
        def pytest_fixture_setup(
            self, fixturedef: pytest.FixtureDef[Any], request: Any
        ) -> Generator[None, Any, Any]:
            """pytest would end at an exit in a fixture, so it leaves that fixture unfit to be run again."""
            try:
                return (yield)
            except BaseException as error:
                fixturedef.cached_result = (None, fixturedef.cache_key(request), (error, error.__traceback__))
                raise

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
    options += [f"-pno:{name}" for name in UNUSED_PLUGINS]
    status = pytest.main(options, [Host(), checks._plugin, *plugins])
    if not outcome:
        raise CourseError(f"pytest could not start ({status!r}). Run `course doctor`.")
    if isinstance(outcome[0], Exception):
        raise outcome[0]
    return outcome[0]


def _run_item(item: pytest.Item, following: pytest.Item | None) -> BaseException | None:
    """pytest's three phases without its reports, whose tracebacks cost more than the checks themselves."""
    first: BaseException | None = None
    if isinstance(item, pytest.Function):
        item._initrequest()  # forget the fixtures of its last run, as pytest does for a rerun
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
