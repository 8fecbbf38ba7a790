"""`pytest tests/exercises` grades the work in exercises/, with the plugin that `course check` uses."""

from pathlib import Path

from toolcourse.course.environment import go_offline

go_offline()  # before the kit or FastMCP is imported, since each would read `.env`

from toolcourse.grading.plugin import CheckPlugin  # noqa: E402
from toolcourse.student.workspace import Workspace  # noqa: E402


def pytest_configure(config):
    workspace = Workspace.find(Path(__file__).parent)
    answers = {exercise.checks.name: workspace.file(exercise) for exercise in workspace.exercises}
    config.pluginmanager.register(CheckPlugin(lambda check_file: answers[check_file.name]))
