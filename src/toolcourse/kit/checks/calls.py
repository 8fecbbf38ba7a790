"""Ways to try one tool, without the cost of an agent."""

from typing import Any

from langchain_core.tools import BaseTool, ToolException
from langchain_core.utils.function_calling import convert_to_openai_tool

from toolcourse.kit.checks.outcome import ErrorKinds, Mismatch, Outcome, attempt, describe
from toolcourse.kit.display import format_call


def invoke(tool: Any, /, **arguments: Any) -> Outcome:
    """Invoke a tool with arguments, which gives its bare result."""
    # In a list, so that `attempt` does not await a coroutine that the tool wrongly returned.
    outcome = attempt(format_call(name_of(tool), arguments), lambda: [tool.invoke(arguments)])
    return outcome.part("", lambda boxed: boxed[0])


def ainvoke(tool: Any, /, **arguments: Any) -> Outcome:
    """Invoke a tool through its async path."""
    return attempt(f"await {format_call(name_of(tool), arguments)}", lambda: tool.ainvoke(arguments))


def spec(tool: Any) -> Outcome:
    """What a model is told about a tool: a dict with `name`, `description` and `parameters`."""
    called = f"convert_to_openai_tool({name_of(tool)})"
    return attempt(called, lambda: convert_to_openai_tool(tool)["function"])


def reply_to_call(tool: Any, /, **arguments: Any) -> Outcome:
    """Invoke a tool with a whole call. The result is its `ToolMessage`, artifact included."""
    called = f"{format_call(name_of(tool), arguments)} as a tool call"
    return attempt(called, lambda: tool.invoke(whole_call(tool.name, arguments)))


def refused(tool: Any, arguments: dict[str, Any], tip: str = "", *, escapes: ErrorKinds = ()) -> Outcome:
    """Expect a call to be answered with an error result. What is returned has that result's text.

    `tip` is for a call that succeeded, or that raised one of the errors in `escapes`.
    """
    return (
        reply_to_call(tool, **arguments)
        .if_raised(ToolException, "Raising is half of it. What does a tool do with one by default?")
        .if_raised(escapes, tip)
        .satisfies(lambda message: message.status == "error", 'a ToolMessage with status "error"', tip)
        .part("text", lambda message: message.text)
    )


def unhandled(tool: Any, /, **arguments: Any) -> Outcome:
    """Invoke a copy of a tool with `handle_tool_error` off, to see what its body raises."""
    if isinstance(tool, BaseTool):  # `invoke` explains anything else
        tool = tool.model_copy(update={"handle_tool_error": False})
    return invoke(tool, **arguments)


def whole_call(name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    return {"type": "tool_call", "id": "call_1", "name": name, "args": arguments}


def name_of(tool: Any) -> str:
    if not isinstance(tool, BaseTool):
        raise Mismatch(
            "", describe(tool), "a LangChain tool", "A function is not a tool until it is made one."
        )
    return tool.name
