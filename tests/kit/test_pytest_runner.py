import os
import subprocess
import sys

import pytest

from toolcourse.errors import CourseError
from toolcourse.kit.pytest_runner import run_pytest

TESTS = """
from fares import FARE

def test_fare():
    assert FARE == 73
"""
EDIT_AND_RUN = """
from pathlib import Path
from toolcourse.kit.pytest_runner import run_pytest

for fare in (72, 73):
    Path("fares.py").write_text(f"FARE = {fare}")
    run_pytest("test_fares.py")
"""


def test_each_run_reports_on_the_files_as_they_are_then(tmp_path):
    (tmp_path / "test_fares.py").write_text(TESTS)
    # In a process of its own, as in a notebook: this suite's settings must not reach the inner run.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    done = subprocess.run(
        [sys.executable, "-c", EDIT_AND_RUN], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.stdout.splitlines() == ["FAILED test_fare", "       assert 72 == 73", "PASSED test_fare"]
    assert sorted(each.name for each in tmp_path.iterdir()) == ["fares.py", "test_fares.py"]


def test_a_file_that_cannot_be_run_is_explained(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CourseError, match="not found: test_missing.py"):
        run_pytest("test_missing.py")
