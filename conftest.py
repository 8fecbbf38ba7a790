"""Settings for every test and lesson: offline and untraced, whatever the environment says."""

import os

import pytest

from toolcourse.course.environment import go_offline

go_offline()
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each kernel would compile LangChain anew

collect_ignore_glob = ["chapters/*/[!0-9]*.ipynb", "chapters/[!0-9]*.ipynb"]  # a student's own notebooks


def pytest_addoption(parser):
    parser.addoption("--live", action="store_true", help="also run the tests that call the configured model")


def pytest_runtest_setup(item):
    if item.get_closest_marker("live") and not item.config.getoption("--live"):
        pytest.skip("calls a live model: set COURSE_MODEL and pass --live")
