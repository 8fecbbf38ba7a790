"""Ways to try one tool, without the cost of an agent."""

from typing import Any

from langchain_core.tools import BaseTool, ToolException
from langchain_core.utils.function_calling import convert_to_openai_tool

from toolcourse.kit.checks.outcome import ErrorKinds, Mismatch, Outcome, describe
from toolcourse.kit.checks.probes import probe, settled
from toolcourse.kit.display import format_call


def invoke(tool: Any, /, **arguments: Any) -> Outcome:
    """Invoke a tool with arguments, which gives its bare result."""
    outcome = probe(format_call(name_of(tool), arguments), _boxed_result, tool, arguments)
    return outcome.part("", lambda boxed: boxed[0])


def ainvoke(tool: Any, /, **arguments: Any) -> Outcome:
    """Invoke a tool through its async path."""
    return probe(f"await {format_call(name_of(tool), arguments)}", _awaitable_result, tool, arguments)


def spec(tool: Any) -> Outcome:
    """What a model is told about a tool: a dict with `name`, `description` and `parameters`."""
    called = f"convert_to_openai_tool({name_of(tool)})"
    return probe(called, convert_to_openai_tool, tool).part("", lambda seen: seen["function"])


def reply_to_call(tool: Any, /, **arguments: Any) -> Outcome:
    """Invoke a tool with a whole call. The result is its `ToolMessage`, artifact included."""
    name = name_of(tool)
    return probe(
        f"{format_call(name, arguments)} as a tool call", use_tool, tool, whole_call(name, arguments)
    )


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


def use_tool(tool: BaseTool, given: Any, config: Any = None) -> Any:
    """For an action: invoke a tool, by its async path if that is the only one that it has."""
    return settled(tool.ainvoke, given, config) if is_async_only(tool) else tool.invoke(given, config)


def is_async_only(tool: Any) -> bool:
    return bool(getattr(tool, "coroutine", None)) and getattr(tool, "func", None) is None


def _boxed_result(tool: BaseTool, arguments: dict[str, Any]) -> list[Any]:
    """In a list, so that a coroutine that the tool wrongly returned is shown, and not awaited."""
    return [use_tool(tool, arguments)]


def _awaitable_result(tool: BaseTool, arguments: dict[str, Any]) -> Any:
    return tool.ainvoke(arguments)


def whole_call(name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    return {"type": "tool_call", "id": "call_1", "name": name, "args": arguments}


def name_of(tool: Any) -> str:
    if not isinstance(tool, BaseTool):
        raise Mismatch(
            "", describe(tool), "a LangChain tool", "A function is not a tool until it is made one."
        )
    return tool.name
