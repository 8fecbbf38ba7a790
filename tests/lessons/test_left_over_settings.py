"""Lessons on a machine that other work has set up: tracing on, a proxy, a `.env` from PowerShell."""

import json
import os
import re
import subprocess
import sys

import httpx
import nbformat
import pytest
from nbclient import NotebookClient

from toolcourse.course import catalog
from toolcourse.kit.standins import serve

LESSONS = [lesson.root / lesson.path for chapter in catalog.chapters() for lesson in chapter.lessons]
TRACING = ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"]
IMPORTS_THE_KIT = re.compile(r"^from toolcourse\.kit\b", re.MULTILINE)
NEEDS_THE_KIT_FIRST = re.compile(
    r"\.a?(invoke|run|stream|batch)\w*\(|^(from|import) (fastmcp|langchain\.mcp)", re.M
)
FLUSH = "from langchain_core.tracers.langchain import wait_for_all_tracers; wait_for_all_tracers()"
A_RUN = f"from toolcourse.kit import ScriptedModel, say; ScriptedModel([say('Hi')]).invoke('?'); {FLUSH}"


@pytest.fixture
def received():
    return []


@pytest.fixture
def machine(received):
    """The environment of such a machine. One stand-in is both its LangSmith and its proxy."""

    def record(request):
        received.append(f"{request.method} {request.url.path}")
        return httpx.Response(200, json={})

    ours = re.compile(r"COURSE_|LANGSMITH_|LANGCHAIN_|FASTMCP_|.*_PROXY$", re.IGNORECASE)
    clean = {name: value for name, value in os.environ.items() if not ours.match(name)}
    with serve(record) as address:
        left_over = {"LANGSMITH_ENDPOINT": address, "LANGSMITH_API_KEY": "made-up", "LANGCHAIN_HANDLER": "x"}
        yield clean | left_over | dict.fromkeys(TRACING, "true")


def python(*arguments, cwd, env):
    return subprocess.run([sys.executable, *arguments], cwd=cwd, env=env, capture_output=True, text=True)


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_imports_the_kit_before_it_runs_anything(path):
    """That import turns tracing off, and keeps FastMCP from reading `.env`."""
    cells = [
        "".join(cell["source"])
        for cell in json.loads(path.read_bytes())["cells"]
        if cell["cell_type"] == "code"
    ]
    code = "\n".join(cell for cell in cells if not cell.startswith("%%writefile"))
    before_the_kit, _ = IMPORTS_THE_KIT.split(code, maxsplit=1)
    top_level = re.sub(r"^(def|async def|class) .*\n(([ )].*)?\n)*", "", before_the_kit, flags=re.MULTILINE)
    assert not NEEDS_THE_KIT_FIRST.search(top_level)


def test_the_lesson_with_real_servers_works_and_sends_nothing(machine, received, tmp_path):
    (tmp_path / ".env").write_text("LANGSMITH_TRACING=true\n", encoding="utf-16")
    proxy = machine["LANGSMITH_ENDPOINT"]
    machine |= {"HTTP_PROXY": proxy, "ALL_PROXY": proxy.replace("http", "socks")}
    lesson = nbformat.read(next(path for path in LESSONS if path.stem.endswith("real_servers")), as_version=4)
    lesson.cells.append(nbformat.v4.new_code_cell(FLUSH))
    NotebookClient(lesson, timeout=180).execute(cwd=tmp_path, env=machine)
    outputs = [output for cell in lesson.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert received == []


def test_a_reader_can_opt_in(machine, received, tmp_path):
    (tmp_path / ".env").write_text("COURSE_TRACING=1\n")
    done = python("-c", A_RUN, cwd=tmp_path, env=machine | dict.fromkeys(TRACING, "false"))
    assert any(request.startswith("POST /runs") for request in received), done.stderr


def test_plain_pytest_sends_nothing_even_then(machine, received, folder, first_tool):
    (folder / ".env").write_text("COURSE_TRACING=1\n", encoding="utf-16")
    (folder / first_tool.stub).write_text(first_tool.answer_source, encoding="utf-8")
    done = python("-m", "pytest", str(first_tool.checks), cwd=folder, env=machine | {"COURSE_TRACING": "1"})
    assert done.returncode == 0, done.stdout
    assert received == []
