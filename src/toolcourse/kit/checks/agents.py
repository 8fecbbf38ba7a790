"""Ways to try tools as an agent runs them: in a scripted conversation, or with a runtime made by hand."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from langchain.agents import create_agent
from langchain.tools import ToolRuntime
from langchain_core.messages import BaseMessage, ToolMessage
from langchain_core.tools import BaseTool
from langgraph._internal._constants import CONFIG_KEY_RUNTIME
from langgraph.runtime import Runtime

from toolcourse.kit.checks.calls import name_of
from toolcourse.kit.checks.outcome import Outcome, attempt
from toolcourse.kit.display import format_call
from toolcourse.kit.model.in_process import ScriptedModel
from toolcourse.kit.script import Step, call, say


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


def in_agent(tool: Any, arguments: dict[str, Any], **agent_options: Any) -> Outcome:
    """Have a scripted model call one tool inside `create_agent`. The result is the tool's `ToolMessage`."""
    run = agent_run([tool], call(name_of(tool), **arguments), **agent_options)
    return run.part("", lambda state: tool_messages(state["messages"])[-1])


def question(text: str) -> Any:
    """The input for an agent."""
    return {"messages": [{"role": "user", "content": text}]}


def tool_messages(messages: Sequence[BaseMessage]) -> list[ToolMessage]:
    return [message for message in messages if isinstance(message, ToolMessage)]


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
    # `get_stream_writer`, `get_store` and `get_runtime` look in the config, as they do inside an agent.
    ambient = Runtime(context=runtime.context, store=runtime.store, stream_writer=runtime.stream_writer)
    config: Any = {"configurable": {CONFIG_KEY_RUNTIME: ambient}}
    return attempt(called, lambda: tool.invoke({**arguments, "runtime": runtime}, config))
