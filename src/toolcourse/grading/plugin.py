"""The pytest plugin behind every check: the `step` marker and the `answer` fixture."""

import linecache
import sys
from collections.abc import Callable, Generator
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from toolcourse.grading.diagnosis import MissingName
from toolcourse.grading.explain import explain
from toolcourse.grading.portable import compile_answer


class Answer:
    """The student's module as a check sees it. Asking for a name that it lacks is explained as such."""

    def __init__(self, module: ModuleType) -> None:
        self.__dict__ = module.__dict__  # shared, so that `monkeypatch.setattr(answer, ...)` reaches the code

    def __getattr__(self, name: str) -> Any:
        raise MissingName(name)


def load_answer(path: Path) -> Answer:
    """Run a file as a fresh module. Python decodes it, and no cached bytecode can go stale."""
    module = sys.modules["answer"] = ModuleType("answer")
    module.__file__ = str(path)
    linecache.cache.pop(str(path), None)
    exec(compile_answer(path.read_bytes(), str(path)), module.__dict__)
    return Answer(module)


class CheckPlugin:
    """`answer_for` says which file is the answer to the check file at a given path."""

    def __init__(self, answer_for: Callable[[Path], Path]) -> None:
        self.answer_for = answer_for
        self.loaded: dict[Path, Answer | BaseException] = {}

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "step(number): the step of the task that this check belongs to")

    @pytest.fixture
    def answer(self, request: pytest.FixtureRequest) -> Answer:
        """The answer under test, loaded once for all of an exercise's checks."""
        path = self.answer_for(request.path)
        if path not in self.loaded:
            try:
                self.loaded[path] = load_answer(path)
            except BaseException as error:
                self.loaded[path] = error
        loaded = self.loaded[path]
        if isinstance(loaded, BaseException):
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
