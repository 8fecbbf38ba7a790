"""The checks of `confined_reader` say when links cannot be made, and their `resolve` is true to Python's."""

import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from toolcourse.course import catalog
from toolcourse.kit.checks import CannotCheck

[EXERCISE] = catalog.select(["confined_reader"], catalog.exercises())
CHECKS = SimpleNamespace(**runpy.run_path(str(EXERCISE.root / EXERCISE.checks)))


@pytest.fixture
def home(tmp_path, make):
    return make.folder(tmp_path.resolve(), CHECKS.FILES)


def as_on_windows(*_, **__):
    raise OSError("A required privilege is not held by the client")


def as_under_wine(*_, **__):
    """Reports success, and makes nothing."""


@pytest.mark.parametrize("symlink_to", [as_on_windows, as_under_wine])
def test_without_links_the_step_is_unchecked(home, monkeypatch, symlink_to):
    monkeypatch.setattr(Path, "symlink_to", symlink_to)
    with pytest.raises(CannotCheck, match="symbolic links"):
        CHECKS.make_links(home)


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in follows POSIX's rules")
@pytest.mark.parametrize("strict", [True, False])
def test_the_stand_in_resolves_as_this_python_does(home, monkeypatch, strict):
    def resolved(name):
        try:
            return (home / "notices" / name).resolve(strict=strict)
        except (OSError, RuntimeError) as error:
            return type(error)

    CHECKS.make_links(home)
    names = [*CHECKS.LINKS, "loop.txt/../out.txt", "up/notices/luggage.txt", "shared/../key.txt", "x/../y"]
    real = {name: resolved(name) for name in names}
    CHECKS.treat_loops_as("3.11" if sys.version_info < (3, 13) else "3.13", monkeypatch)
    assert {name: resolved(name) for name in names} == real
