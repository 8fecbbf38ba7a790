"""The pytest plugin behind every check: the `step` marker and the `answer` fixture."""

from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import pytest

from toolcourse.course.text import script
from toolcourse.grading.answer.loading import load_answer
from toolcourse.grading.explain import explain


def _load_as_saved(path: Path) -> Any:
    return load_answer(path, script(path.read_bytes()).text.encode())


class CheckPlugin:
    """`answer_for` says which file is the answer to the check file at a given path."""

    def __init__(self, answer_for: Callable[[Path], Path]) -> None:
        self.answer_for = answer_for
        self.load: Callable[[Path], Any] = _load_as_saved
        self.loaded: dict[Path, Any] = {}

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "step(number): the step of the task that this check belongs to")

    @pytest.fixture
    def answer(self, request: pytest.FixtureRequest) -> Any:
        """The answer under test, loaded once for all of an exercise's checks."""
        path = self.answer_for(request.path)
        if path not in self.loaded:
            try:
                self.loaded[path] = self.load(path)
            except BaseException as error:
                self.loaded[path] = error
        loaded = self.loaded[path]
        if issubclass(type(loaded), BaseException):
            raise loaded
        return loaded

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Under plain pytest, give the same feedback as anywhere else, and count a skip as a failure."""
        report = yield
        if call.excinfo and item.get_closest_marker("step"):
            report.outcome = "failed"
            report.longrepr = explain(call.excinfo.value, str(self.answer_for(item.path))).message
        return report
