"""A scripted provider: it refuses what a real one refuses, and replies in OpenAI's chat format."""

import re
from collections.abc import Iterator
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.output_parsers.openai_tools import make_invalid_tool_call, parse_tool_call

from toolcourse.kit.script import Conversation, Script, next_step

TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


class RequestRejected(Exception):
    """A request to which a provider answers HTTP 400."""


def reply_to(seen: Conversation, script: Script) -> dict[str, Any]:
    """The assistant message, in wire format, that the script gives for this request."""
    require_valid(seen)
    step = next_step(script, seen)
    reply: dict[str, Any] = {"role": "assistant", "content": step.text or None}
    if step.calls:
        earlier = sum(len(_call_ids(message)) for message in seen.messages)
        reply["tool_calls"] = [
            {"id": f"call_{n}", "type": "function", "function": {"name": c.name, "arguments": c.arguments}}
            for n, c in enumerate(step.calls, start=earlier + 1)
        ]
    return reply


def require_valid(seen: Conversation) -> None:
    _require_legal_tools(seen)
    _require_paired_calls(seen.messages)


def deltas(reply: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A reply as a stream: text word by word, and each call's arguments in pieces."""
    yield {"role": "assistant", "content": ""}
    for word in re.findall(r"\S+\s*|\s+", reply["content"] or ""):
        yield {"content": word}
    for index, made in enumerate(reply.get("tool_calls", [])):
        yield {"tool_calls": [{**made, "index": index, "function": {**made["function"], "arguments": ""}}]}
        for piece in re.findall(r".{1,12}", made["function"]["arguments"], flags=re.DOTALL):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}


def to_ai_message(reply: dict[str, Any]) -> AIMessage:
    """Parse a wire-format reply as `ChatOpenAI` does: bad JSON goes to `invalid_tool_calls`."""
    valid, invalid = [], []
    for made in reply.get("tool_calls") or []:
        try:
            valid.append(parse_tool_call(made, return_id=True))
        except ValueError as error:
            invalid.append(make_invalid_tool_call(made, str(error)))
    return AIMessage(reply.get("content") or "", tool_calls=valid, invalid_tool_calls=invalid)


def _call_ids(message: BaseMessage) -> list[str | None]:
    if not isinstance(message, AIMessage):
        return []
    return [made["id"] for made in message.tool_calls] + [made["id"] for made in message.invalid_tool_calls]


def _require_legal_tools(seen: Conversation) -> None:
    names = seen.tool_names
    for name in names:
        if not TOOL_NAME.fullmatch(name):
            raise RequestRejected(f"Invalid tool name {name!r}: it must match {TOOL_NAME.pattern}.")
        if names.count(name) > 1:
            raise RequestRejected(f"Tool names must be unique, and {name!r} is offered more than once.")


def _require_paired_calls(messages: list[BaseMessage]) -> None:
    waiting: list[str | None] = []
    for message in messages:
        if isinstance(message, ToolMessage):
            if message.tool_call_id not in waiting:
                raise RequestRejected(
                    f"The tool message with id {message.tool_call_id!r} answers no open tool call "
                    "in the assistant message before it."
                )
            waiting.remove(message.tool_call_id)
        elif waiting:
            break
        else:
            waiting = _call_ids(message)
    if waiting:
        raise RequestRejected(
            "An assistant message with tool calls must be followed by a tool message for each call. "
            f"Unanswered: {', '.join(map(str, waiting))}."
        )
