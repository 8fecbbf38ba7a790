"""For checks of tools that use `ToolRuntime`: a whole run with state or context, or a runtime with no run."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from langchain.agents import create_agent
from langchain.tools import ToolRuntime
from langchain_core.tools import BaseTool

from toolcourse.kit.checks import Outcome, attempt, question, tool_messages
from toolcourse.kit.display import format_call
from toolcourse.kit.script import Step, say
from toolcourse.kit.scripted import ScriptedModel


def calls_in(steps: Sequence[Step]) -> str:
    """What a script asks for, as feedback shows it."""
    replies = (
        " together with ".join(format_call(made.name, json.loads(made.arguments)) for made in step.calls)
        for step in steps
    )
    return ", then ".join(replies)


def agent_run(
    tools: Sequence[BaseTool], *steps: Step, state: Mapping[str, Any] | None = None, **agent_options: Any
) -> Outcome:
    """Have a scripted model take these steps, starting from `state`. The result is the final state."""

    def converse() -> Any:
        agent = create_agent(ScriptedModel([*steps, say("Done.")]), tools, **agent_options)
        return agent.invoke({**question("Go ahead."), **(state or {})})

    given = "".join(f", from {key}={value!r}" for key, value in (state or {}).items() if key != "messages")
    return attempt(f"{calls_in(steps)} inside an agent{given}", converse)


def results(state: Mapping[str, Any]) -> list[str]:
    """The text of every tool result in an agent's state."""
    return [str(message.text) for message in tool_messages(state["messages"])]


def with_runtime(tool: BaseTool, arguments: Mapping[str, Any], note: str, **fields: Any) -> Outcome:
    """Invoke a tool with a runtime that has these fields. `note` tells the student what was in it."""
    blank: dict[str, Any] = {
        "state": {"messages": []},
        "context": None,
        "config": {},
        "stream_writer": lambda _: None,
        "tool_call_id": "call_1",
        "store": None,
    }
    runtime: ToolRuntime[Any, Any] = ToolRuntime(**(blank | fields))
    called = f"{format_call(tool.name, arguments)} {note}"
    return attempt(called, lambda: tool.invoke({**arguments, "runtime": runtime}))
