"""Checks on how a tool fails. They run it as an agent would, without the cost of building one."""

from typing import Any

from langchain_core.tools import BaseTool

from toolcourse.kit.checks import Outcome, attempt, invoke, spec
from toolcourse.kit.display import format_call


def refused(tool: BaseTool, arguments: dict[str, Any], tip: str = "") -> Outcome:
    """Expect a call to be answered with an error result. What is returned has that result's text."""
    name = spec(tool).value["name"]
    whole_call = {"type": "tool_call", "id": "call_1", "name": name, "args": arguments}
    return (
        attempt(format_call(name, arguments), lambda: tool.invoke(whole_call))
        .satisfies(lambda message: message.status == "error", 'a ToolMessage with status "error"', tip)
        .part("text", lambda message: message.text)
    )


def unhandled(tool: BaseTool, /, **arguments: Any) -> Outcome:
    """Invoke a copy of a tool with `handle_tool_error` off, to see what its body raises."""
    if isinstance(tool, BaseTool):  # `invoke` explains anything else
        tool = tool.model_copy(update={"handle_tool_error": False})
    return invoke(tool, **arguments)
