"""Find the file, show its tools, choose the model, and take the questions."""

import asyncio
import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import chdir
from pathlib import Path

from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool

from toolcourse.course.catalog import Exercise
from toolcourse.course.environment import is_offline, load_settings
from toolcourse.course.keys import without_whole_secrets
from toolcourse.errors import CourseError
from toolcourse.kit.live import LiveSettings, live_model, live_settings
from toolcourse.local_model import choice, store
from toolcourse.student.screen import console
from toolcourse.student.trying.conversation import Conversation
from toolcourse.student.trying.loading import described, load
from toolcourse.student.workspace import Workspace

NO_TOOLS_IN_EXERCISE = (
    "{name} has no tools for a model to try: they are not written yet, or the exercise is about the code "
    "around tools. `course check {name}` grades it."
)
NO_TOOLS_IN_FILE = (
    "{name} has no tool at its top level. Make one with @tool, or call your factory there: "
    "tools = make_tools()"
)
NO_MODEL = (
    "To talk to an agent that has these tools, you need a model. `course model` gets a small one for this "
    "machine, or set COURSE_MODEL in .env to a provider's."
)


def try_tools(target: str, question: str | None, limit: int) -> bool:
    """Returns False if the one `question` that was given came to no answer."""
    load_settings()  # the file's tools may need a key from there
    file, exercise = _find(target)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        equipment = load(file, exercise.settings.try_with if exercise else None, Path(scratch))
        if not equipment.tools and exercise:
            raise CourseError(NO_TOOLS_IN_EXERCISE.format(name=exercise.id))
        if not equipment.tools:
            raise CourseError(NO_TOOLS_IN_FILE.format(name=file.name))
        _show_specs(equipment.tools, file)
        settings = _model_settings()
        conversation = Conversation(live_model(settings), equipment, file, limit)
        console.print(
            f"Live model: {without_whole_secrets(settings.model)}, for at most {limit} calls a question.\n"
            "The tools that it asks for will run for real, with your permissions and without asking you.",
            style="yellow",
        )
        # An unfinished exercise may not yet confine its file tools, and a model mostly names relative paths.
        with chdir(scratch if exercise else Path.cwd()), asyncio.Runner() as loop:
            if question is not None:
                return loop.run(conversation.ask(question))
            for typed in _questions():
                if not loop.run(conversation.ask(typed)):
                    console.print("The next question starts a new conversation.", style="dim")
    return True


def _find(target: str) -> tuple[Path, Exercise | None]:
    """The file to run, and the exercise that it answers, if any."""
    path = Path(target).expanduser()
    if path.is_file():
        if path.suffix.lower() != ".py":
            raise CourseError(f"{target} is not a Python file. Put the tools in a .py file, and name that.")
        return path.resolve(), _exercise_at(path.resolve())
    workspace = _workspace_for(target)
    exercises = workspace.select([target])
    if len(exercises) != 1:
        raise CourseError(f"'{target}' means {len(exercises)} exercises. Name one, such as 1.1.")
    [exercise] = exercises
    if not workspace.file(exercise).is_file():
        raise CourseError(f"There is no file for {exercise.id}. `course reset {exercise.id}` brings it back.")
    return workspace.file(exercise), exercise


def _workspace_for(target: str) -> Workspace:
    try:
        return Workspace.find()
    except CourseError as error:
        raise CourseError(f"There is no file {target}.\n{error}") from None


def _exercise_at(file: Path) -> Exercise | None:
    try:
        workspace = Workspace.find(file.parent)
    except CourseError:
        return None
    for exercise in workspace.exercises:
        if file in (workspace.file(exercise), workspace.root / exercise.solution):
            return exercise
    return None


def _show_specs(tools: Sequence[BaseTool], file: Path) -> None:
    console.print(f"All that a model is told about the tools in {file.name}:\n", style="bold")
    for tool in tools:
        try:
            spec = convert_to_openai_tool(tool)["function"]
        except Exception as error:
            problem = described(error, file)
            raise CourseError(f"'{tool.name}' cannot be described to a model.\n{problem}") from None
        console.print(spec["name"], style="bold cyan")
        console.print(f"  {spec.get('description') or '(no description)'}".replace("\n", "\n  "))
        parameters = spec.get("parameters", {})
        for name, schema in parameters.get("properties", {}).items():
            need = "required" if name in parameters.get("required", []) else "optional"
            console.print(f"  - {name} ({need}): {json.dumps(schema, ensure_ascii=False, default=str)}")
        console.print()


def _model_settings() -> LiveSettings:
    """With no model set, the local one if it is here: it costs nothing, and the reader asked for one."""
    if settings := live_settings():
        return settings
    if is_offline():
        raise CourseError("COURSE_OFFLINE is set, so no model is asked.")
    if store.weights().is_file():
        return LiveSettings(choice.LOCAL, None, None)
    raise CourseError(NO_MODEL)


def _questions() -> Iterator[str]:
    console.print("Ask something. An empty line ends the conversation.", style="dim")
    while True:
        try:
            typed = input("\nyou: ").strip()
        except EOFError:
            return
        if not typed:
            return
        if not sys.stdin.isatty():
            console.print(typed)
        yield typed
