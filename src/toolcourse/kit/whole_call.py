"""For checks of what a tool sends back, which do not need the cost of an agent."""

from typing import Any

from toolcourse.kit.checks import Outcome, attempt, spec
from toolcourse.kit.display import format_call


def reply_to_call(tool: Any, /, **arguments: Any) -> Outcome:
    """Invoke a tool with a whole tool call. The result is its `ToolMessage`, artifact included."""
    name = spec(tool).value["name"]
    tool_call = {"type": "tool_call", "id": "call_1", "name": name, "args": arguments}
    return attempt(f"{format_call(name, arguments)} as a tool call", lambda: tool.invoke(tool_call))
