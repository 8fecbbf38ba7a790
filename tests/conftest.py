import os
import subprocess
import sys

import pytest

from toolcourse import catalog


@pytest.fixture(scope="session")
def runner():
    from toolcourse.grading.runner import Runner

    with Runner() as warm:
        yield warm


@pytest.fixture(scope="session")
def first_tool():
    return catalog.select(["first_tool"], catalog.exercises())[0]


@pytest.fixture
def folder(tmp_path):
    """A fresh work folder, at a path such as people really have."""
    from toolcourse.student import handout

    path = tmp_path / "我的 course (1)"
    list(handout.init(path))
    return path


@pytest.fixture
def course(folder):
    """Runs the real command in the work folder."""

    def run(*arguments, cwd=folder, **environment):
        return subprocess.run(
            [sys.executable, "-m", "toolcourse", *map(str, arguments)],
            cwd=cwd,
            env={**os.environ, **environment},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )

    return run
