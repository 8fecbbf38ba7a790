"""The live path with the real model. Run `course model`, then `pytest --local-model tests/local_model`."""

import os
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from toolcourse.course import catalog

pytestmark = pytest.mark.local_model
LIVE = {"COURSE_OFFLINE": "", "COURSE_MODEL": "local"}
ROOT = catalog.course_root()
LESSONS = [each.root / each.path for chapter in catalog.chapters() for each in chapter.lessons]
GO_LIVE = [
    path for path in LESSONS if any(name in path.read_bytes() for name in (b"chat_model(", b"live_model("))
]


def run_live(lesson, path):
    NotebookClient(lesson, timeout=600).execute(cwd=path.parent, env=os.environ | LIVE)


def test_doctor(course):
    assert "local is live and called departures" in course("doctor", **LIVE).stdout


def test_try(course):
    file = ROOT / "solutions/03_error_handling/01_unknown_station.py"
    result = course("try", file, "--ask", "Which trains leave Suzhou?", **LIVE)
    assert result.returncode == 0 and "departures returns [call_1]: G7214" in result.stdout, result


def test_the_capstone(tmp_path):
    program = ROOT / "solutions/12_capstone/03_personal_assistant.py"
    result = subprocess.run(
        [sys.executable, program, "--name", "Li", "--memory", tmp_path / "memory.db"],
        input="Which trains go from Suzhou to Shanghai?\n",
        env=os.environ | LIVE,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert result.returncode == 0 and "G7214" in result.stdout, result


def test_a_changed_request_goes_from_the_recording_to_the_model():
    path = ROOT / "chapters/01_tool_concepts/03_from_loop_to_agent.ipynb"
    lesson = nbformat.read(path, as_version=4)
    changed = "show(model.bind_tools([first_train]).invoke('Which is the first train from Chengdu?'))"
    lesson.cells.append(nbformat.v4.new_code_cell(changed))
    run_live(lesson, path)
    notice, reply = (output.data["text/plain"] for output in lesson.cells[-1].outputs)
    assert "Live model" in notice and 'first_train(station="Chengdu")' in reply


@pytest.mark.parametrize("path", GO_LIVE, ids=lambda path: path.stem)
def test_a_lesson_that_goes_live_runs_without_an_error(path):
    lesson = nbformat.read(path, as_version=4)
    run_live(lesson, path)
    assert all(cell.execution_count for cell in lesson.cells if cell.cell_type == "code" and cell.source)
