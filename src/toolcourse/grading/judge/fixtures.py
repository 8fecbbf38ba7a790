"""pytest's fixtures as the judge provides them, so that each has its usual effect on the answer."""

import pkgutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from toolcourse.grading.answer.arrivals import itself
from toolcourse.grading.judge.link import Link


class BothSides(pytest.MonkeyPatch):  # type: ignore[misc]
    """Each process has its own modules and classes, so one of those is patched in both."""

    link: Link

    def setattr(self, target: Any, name: Any, *value: Any, **options: Any) -> None:
        if type(target) is str:
            owner, _, attribute = target.rpartition(".")
            target, name, value = pkgutil.resolve_name(owner), attribute, (name,)
        if issubclass(type(target), ModuleType | type):
            super().setattr(self.link.ask(itself, target), name, *value, **options)
        super().setattr(target, name, *value, **options)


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
