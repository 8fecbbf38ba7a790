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

from toolcourse.kit.checks.calls import is_async_only, name_of, use_tool
from toolcourse.kit.checks.outcome import Outcome
from toolcourse.kit.checks.probes import probe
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
    given = "".join(f", from {key}={value!r}" for key, value in (state or {}).items() if key != "messages")
    return probe(
        f"{calls_in(steps)} inside an agent{given}", _converse, tools, steps, state or {}, agent_options
    )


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
        "stream_writer": _discard,
        "tool_call_id": "call_1",
        "store": None,
    }
    called = f"{format_call(name_of(tool), arguments)} {note}"
    return probe(called, _use_with_runtime, tool, arguments, blank | fields)


def _use_with_runtime(tool: BaseTool, arguments: Mapping[str, Any], fields: dict[str, Any]) -> Any:
    runtime: ToolRuntime[Any, Any] = ToolRuntime(**fields)
    # `get_stream_writer`, `get_store` and `get_runtime` look in the config, as they do inside an agent.
    ambient = Runtime(context=runtime.context, store=runtime.store, stream_writer=runtime.stream_writer)
    return use_tool(tool, {**arguments, "runtime": runtime}, {"configurable": {CONFIG_KEY_RUNTIME: ambient}})


def _converse(
    tools: Sequence[BaseTool], steps: Sequence[Step], state: Mapping[str, Any], options: dict[str, Any]
) -> Any:
    agent = create_agent(ScriptedModel([*steps, say("Done.")]), tools, **options)
    start: Any = {**question("Go ahead."), **state}
    return agent.ainvoke(start) if any(map(is_async_only, tools)) else agent.invoke(start)


def _discard(_: Any) -> None:
    """A stream writer that nobody listens to."""
