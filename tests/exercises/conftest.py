"""`pytest tests/exercises` grades the work in exercises/, with the plugin that `course check` uses."""

import os
from pathlib import Path

from toolcourse.grading.plugin import CheckPlugin
from toolcourse.student.workspace import Workspace

os.environ["LANGSMITH_TRACING_V2"] = "false"


def pytest_configure(config):
    workspace = Workspace.find(Path(__file__).parent)
    answers = {exercise.checks.name: workspace.file(exercise) for exercise in workspace.exercises}
    config.pluginmanager.register(CheckPlugin(lambda check_file: answers[check_file.name]))
