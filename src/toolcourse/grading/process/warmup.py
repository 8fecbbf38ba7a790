"""Pay LangChain's one-off costs before any answer runs. Only a dummy is used: children inherit memory."""

import contextlib
import importlib
import sys
from typing import Any

from langchain_core.tools import tool

from toolcourse.course.mistakes import recognise
from toolcourse.errors import CourseError
from toolcourse.grading.process.job import Job
from toolcourse.grading.session import CheckSession, step_of
from toolcourse.kit.checks import ainvoke, in_agent, spec


def warm_up() -> None:
    @tool(parse_docstring=True)
    def echo(text: str) -> str:
        """Repeat the text.

        Args:
            text: What to repeat.
        """
        return text

    recognise("")  # reads the error index and compiles its patterns
    spec(echo)
    ainvoke(echo, text="warm")
    in_agent(echo, {"text": "warm"})
    in_agent(echo, {})


def prepare(session: CheckSession, job: Job) -> dict[str, Any]:
    """Import and collect what a job needs. Returns the checks that will run, or why none can."""
    with contextlib.redirect_stdout(sys.stderr):  # standard output is the line to the runner
        for statement in job.imports:
            module, _, name = statement.partition(":")
            # If this fails, the answer's own import will too, and that is where it is explained.
            with contextlib.suppress(Exception):
                getattr(importlib.import_module(module), name, None)  # packages load some names lazily
        try:
            return {"plan": [[item.name, step_of(item)] for item in session.collect(job.checks)]}
        except CourseError as error:
            return {"error": str(error)}
