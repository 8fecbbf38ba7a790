"""Pay LangChain's one-off costs before any answer runs. Only a dummy is used: children inherit memory."""

import contextlib
import logging
import sys
from pathlib import Path

from toolcourse.grading.answer.loading import load_answer
from toolcourse.kit.checks import ainvoke, question, spec

DUMMY = Path(__file__).with_name("dummy.py")
_loaded: set[str] = set()


def warm_up() -> None:
    dummy = load_answer(DUMMY)
    spec(dummy.echo)
    ainvoke(dummy.echo, text="warm")
    dummy.build().invoke(question("Go."), {"configurable": {"thread_id": "warm"}}, context=dummy.Caller("Li"))
    del sys.modules[dummy.__name__]


def load_libraries(imports: list[str]) -> None:
    """Import each `module` or `module:name`, and use once those that do more on their first use."""
    for statement in imports:
        if statement in _loaded:
            continue
        _loaded.add(statement)
        module, _, name = statement.partition(":")
        # If this fails, the answer's own import will too, and that is where it is explained.
        with contextlib.suppress(Exception):
            __import__(module, fromlist=[name] if name else [])  # packages load some names lazily
            if first_use := FIRST_USES.pop(module, None):
                first_use()


def _use_mcp() -> None:
    from fastmcp import FastMCP

    from toolcourse.kit.checks.mcp import call_server

    def echo(text: str) -> str:
        """Repeat the text."""
        return text

    # Checks make tools fail on purpose, and FastMCP's log of each failure would bury the feedback.
    logging.getLogger("fastmcp").setLevel(logging.CRITICAL)
    call_server(FastMCP("warm-up", tools=[echo]), "echo", text="warm")


def _use_openai() -> None:
    from toolcourse.kit import say, scripted_model

    scripted_model([say("Warm.")]).invoke("Hello.")


FIRST_USES = {"toolcourse.kit.checks.mcp": _use_mcp, "langchain_openai": _use_openai}
