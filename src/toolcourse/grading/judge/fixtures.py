"""pytest's fixtures as the judge provides them, so that each has its usual effect on the answer."""

import functools
import operator
import pkgutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from toolcourse.grading.answer.arrivals import itself
from toolcourse.grading.judge.link import Link
from toolcourse.kit import rail


class BothSides(pytest.MonkeyPatch):  # type: ignore[misc]
    """Each process has its own modules, classes and course data, so one of those is patched in both."""

    link: Link

    def setattr(self, target: Any, name: Any, *value: Any, **options: Any) -> None:
        if type(target) is str:
            target, name, value = *self._owner_and_name(target), (name,)
        for copy in self._copies(target):
            super().setattr(copy, name, *value, **options)

    def delattr(self, target: Any, *name: Any, **options: Any) -> None:
        target, attribute = self._owner_and_name(target) if type(target) is str else (target, *name)
        for copy in self._copies(target):
            super().delattr(copy, attribute, **options)

    def setitem(self, dic: Any, name: Any, value: Any) -> None:
        for copy in self._copies(dic):
            super().setitem(copy, name, value)

    def delitem(self, dic: Any, name: Any, raising: bool = True) -> None:
        for copy in self._copies(dic):
            super().delitem(copy, name, raising)

    def _owner_and_name(self, dotted: str) -> tuple[Any, str]:
        owner, _, name = dotted.rpartition(".")
        if owner.partition(".")[0] == "answer":  # a module that only the other side has
            return self.link.ask(pkgutil.resolve_name, owner), name
        return pkgutil.resolve_name(owner), name

    def _copies(self, target: Any) -> list[Any]:
        if issubclass(type(target), ModuleType | type):
            return [self.link.ask(itself, target), target]
        data = {name: value for name, value in vars(rail).items() if name.isupper()}
        if path := _path_to(target, data):
            name, *keys = path
            return [functools.reduce(operator.getitem, keys, self.link.ask(getattr, rail, name)), target]
        return [target]


def _path_to(target: Any, data: Any) -> list[Any]:
    """The keys and indexes that lead to this very object, if it is somewhere inside the data."""
    entries = data.items() if type(data) is dict else enumerate(data) if type(data) is list else ()
    for key, value in entries:
        if value is target:
            return [key]
        if rest := _path_to(target, value):
            return [key, *rest]
    return []


class ScratchFolders:
    """In the answer's scratch folder, which is this process's temporary folder for as long as it runs."""

    def mktemp(self, basename: str, numbered: bool = True) -> Path:
        return Path(tempfile.mkdtemp(prefix=basename))


@pytest.fixture(scope="session")
def tmp_path_factory() -> ScratchFolders:
    return ScratchFolders()


@pytest.fixture
def tmp_path(tmp_path_factory: ScratchFolders) -> Path:
    return tmp_path_factory.mktemp("check")


@pytest.fixture
def monkeypatch() -> Iterator[pytest.MonkeyPatch]:
    with BothSides.context() as patch:
        yield patch
