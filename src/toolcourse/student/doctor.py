"""`course doctor`: find what would stop the course from working here, and say what to do about it."""

import platform
import shutil
import sys
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from toolcourse.course import catalog
from toolcourse.course.environment import settle_tracing
from toolcourse.course.installing import command_line, install_command
from toolcourse.errors import CourseError
from toolcourse.grading.runner import Runner
from toolcourse.student.screen import console
from toolcourse.student.workspace import Workspace

LIVE_TIMEOUT = 60


def examine() -> bool:
    """Print a line for each finding. Returns whether all is well."""
    with Runner() as runner:  # it warms up while the others are looked at
        findings: dict[str, Callable[[], str]] = {
            "python": lambda: f"{platform.python_version()} on {platform.system()}",
            "packages": _packages,
            "kernel": _kernel,
            "folder": _folder,
            "grader": lambda: _grader(runner),
            "tracing": _tracing,
            "model": _model,
        }
        return all([_report(name, find) for name, find in findings.items()])  # noqa: C419 (report every one)


def _report(name: str, find: Callable[[], str]) -> bool:
    try:
        console.print(f"✓ {name:9}{find()}")
    except CourseError as problem:
        console.print(f"✗ {name:9}{problem}", style="red")
        return False
    return True


def _packages() -> str:
    pins = [Requirement(line) for line in metadata.requires("toolcourse") or []]
    pins = [pin for pin in pins if not pin.marker or pin.marker.evaluate()]
    if unmet := [pin for pin in pins if not _met(pin)]:
        found = ", ".join(f"{pin.name} ({_version(pin.name)})" for pin in unmet)
        command = install_command(*(f"{pin.name}{pin.specifier}" for pin in unmet))
        raise CourseError(f"These are not at their pinned versions: {found}. To mend that, run: {command}")
    return f"all {len(pins)} at their pinned versions, with langchain {_version('langchain')}"


def _version(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "missing"


def _met(pin: Requirement) -> bool:
    version = _version(pin.name)
    return version != "missing" and pin.specifier.contains(version, prereleases=True)


def _kernel() -> str:
    from jupyter_client.kernelspec import KernelSpecManager

    # `course lab` prefers this environment's kernels, so look where it will.
    manager = KernelSpecManager(kernel_dirs=[str(Path(sys.prefix, "share", "jupyter", "kernels"))])
    command = command_line(sys.executable, "-m", "ipykernel", "install", "--sys-prefix")
    if "python3" not in manager.find_kernel_specs():
        raise CourseError(f"Jupyter has no python3 kernel. To add it, run: {command}")
    program = manager.get_kernel_spec("python3").argv[0]
    if Path(program).is_absolute() and not shutil.which(program):
        raise CourseError(f"The python3 kernel runs {program}, which is gone. To mend that, run: {command}")
    return "python3, from this environment"


def _folder() -> str:
    workspace = Workspace.find()
    if missing := [exercise.id for exercise in workspace.exercises if not workspace.file(exercise).is_file()]:
        raise CourseError(f"No file for {', '.join(missing[:5])}. `course reset ID` brings a stub back.")
    return f"{workspace.root}, with {len(workspace.exercises)} exercises"


def _grader(runner: Runner) -> str:
    exercise = catalog.exercises()[0]
    result = runner.grade(exercise, b"")
    if not all(check.failure and check.failure.kind == "missing" for check in result.checks):
        raise CourseError(f"An empty answer to {exercise.id} gave an unexpected result: {result.to_json()}")
    return f"works, by {runner.method}, with confinement: {runner.confinement}"


def _tracing() -> str:
    if settle_tracing():
        return "on, by COURSE_TRACING: lessons send their runs to LangSmith"
    return "off"


def _model() -> str:
    from langchain_core.tools import tool

    from toolcourse.kit.live import live_model, live_settings
    from toolcourse.kit.model.failures import failed_call

    @tool
    def departures(station: str) -> str:
        """List the trains that leave a station."""
        return station

    settings = live_settings()
    if not settings:
        return "recorded and scripted, offline. `course model` gets a live one for this machine"
    model = live_model(settings, timeout=LIVE_TIMEOUT, max_retries=0)
    question = "Which trains leave Hangzhou? Use the departures tool."
    try:
        reply = model.bind_tools([departures]).invoke(question)
        if not reply.tool_calls:  # forcing comes second because some providers refuse it
            reply = model.bind_tools([departures], tool_choice="required").invoke(question)
    except CourseError:
        raise
    except Exception as error:
        raise CourseError(failed_call(error, settings.model)) from None
    if not reply.tool_calls:
        raise CourseError(
            f"{settings.model} answered, but made no tool call. Choose a model trained for tools."
        )
    return f"{settings.model} is live and called {reply.tool_calls[0]['name']}"
