import ast
import asyncio
import inspect
import io
import linecache
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import NamedTuple

import hypothesis
import pytest

from toolcourse.course import catalog

# Every run tries the same examples, and a busy machine fails none.
hypothesis.settings.register_profile("repeatable", derandomize=True, database=None, deadline=None)
hypothesis.settings.load_profile("repeatable")

GOLDEN = Path(__file__).with_name("golden")
OWN_SOLUTION = '''"""Greet a traveller.

1. `greet` returns "Hello, " and the name.
"""


def greet(name):
    # --- answer
    return "Hello, " + name  # THE-OWN-SOLUTION
    # --- stub
    # raise NotImplementedError
    # --- end
'''
OWN_CHECKS = """from toolcourse.kit.checks import run, step

@step(1)
def test_greets(answer):
    run(answer.greet, "Li").equals("Hello, Li")
"""


def _zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def _write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


@pytest.fixture(scope="session")
def make():
    return SimpleNamespace(zip=_zip, folder=_write)


@pytest.fixture(scope="session")
def golden():
    """`golden(name, text)` holds a promised format to tests/golden/NAME. `UPDATE_GOLDEN=1` rewrites it."""

    def compare(name, text):
        text = text.replace("\r\n", "\n")  # Git may change the line endings of a checkout
        if os.environ.get("UPDATE_GOLDEN"):
            _write(GOLDEN, {name: text})
        assert text == (GOLDEN / name).read_text(encoding="utf-8")

    return compare


@pytest.fixture
def homework(tmp_path):
    """An instructor's folder: one exercise of the course, one of their own, and a private check for that."""
    return _write(
        tmp_path / "homework",
        {
            "assignment.toml": 'title = "作业 \\"1\\""\nexercises = ["first_tool"]\n',
            "solutions/20_ours/01_greet.py": OWN_SOLUTION,
            "tests/exercises/20_ours/01_greet.toml": 'steps = ["greets"]\n',
            "tests/exercises/20_ours/test_greet.py": OWN_CHECKS,
            "private/test_greet.py": OWN_CHECKS.replace("Li", "PRIVATE-NAME"),
        },
    )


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


class Outcome(NamedTuple):
    error: Exception | None
    shown: str  # to someone who runs the program
    got: str  # as the grader's feedback would have it


@pytest.fixture
def run_example(monkeypatch, tmp_path, capsys):
    """Runs a program after the error index's shared cell, as a file or as a notebook does."""
    from toolcourse.grading.diagnosis import diagnose, tidy

    page = (catalog.course_root() / "site" / "reference" / "errors.md").read_text(encoding="utf-8")
    shared_cell = re.findall(r"```python\n(.*?)```", page, flags=re.DOTALL)[0]
    monkeypatch.chdir(tmp_path)
    module = ModuleType("page")
    monkeypatch.setitem(sys.modules, "page", module)
    exec(compile(shared_cell, "shared cell", "exec"), vars(module))
    path = tmp_path / "01_answer.py"

    async def as_cell(source):
        pending = eval(compile(source, path, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), vars(module))
        if inspect.iscoroutine(pending):
            await pending

    def run_program(source, in_file):
        path.write_text(source, encoding="utf-8")
        linecache.checkcache(str(path))
        try:
            exec(compile(source, path, "exec"), vars(module)) if in_file else asyncio.run(as_cell(source))
        except Exception as error:
            return Outcome(error, f"{type(error).__name__}: {error}", diagnose(error, str(path)).got)
        printed = capsys.readouterr().out
        return Outcome(None, printed, tidy(printed))

    return run_program
