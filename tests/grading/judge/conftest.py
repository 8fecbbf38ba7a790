import itertools
import textwrap

import pytest

PREAMBLE = """
import asyncio, datetime, os, time
import pytest
from langchain.agents import create_agent
from langchain.tools import ToolException, tool
from toolcourse.kit import ScriptedModel, call, rail, say
from toolcourse.kit.checks import *
"""


@pytest.fixture
def check_file(tmp_path):
    """Writes a check file. Given only a check's body, it makes the function around it."""
    numbers = itertools.count()

    def write(text):
        text = textwrap.dedent(text)
        if "def test_" not in text:
            header = "@step(1)\ndef test_it(answer, monkeypatch, tmp_path, capsys):\n"
            text = header + textwrap.indent(text, "    ")
        path = tmp_path / f"test_{next(numbers)}.py"
        path.write_text(PREAMBLE + text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def judged(runner, first_tool):
    """The first failure that the judge finds in an answer, or None."""

    def judge(path, answer):
        checks = runner.run_checks(first_tool, textwrap.dedent(answer).encode(), path)
        assert checks
        return next((check.failure for check in checks if check.failure), None)

    return judge
