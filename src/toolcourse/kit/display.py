"""Show conversations, JSON and errors in a lesson, the same way on every run."""

import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage, convert_to_messages

LONGEST_SHOWN = 1200
HELP_LINK = r"\n\s*For (further information|troubleshooting),? visit.*"  # libraries add it to their errors
# Translucent backgrounds read well on a light or a dark page. Notebooks can only carry inline styles.
COLOURS = {"user": "#3b82f6", "model": "#8b5cf6", "call": "#d97706", "tool": "#059669", "error": "#dc2626"}


@dataclass(frozen=True)
class Line:
    kind: str
    speaker: str
    text: str

    def __str__(self) -> str:
        return f"{self.speaker}: {self.text}".replace("\n", "\n    ")


@dataclass(frozen=True, repr=False)
class Trace:
    """A conversation that draws itself as text in a terminal and as HTML in a notebook."""

    lines: list[Line]

    def __repr__(self) -> str:
        return "\n".join(map(str, self.lines))

    def _repr_html_(self) -> str:
        return f'<div class="trace">{"".join(map(_bubble, self.lines))}</div>'


def show(conversation: BaseMessage | Sequence[Any] | Mapping[str, Any]) -> None:
    """Show a message, a list of messages, or the result of an agent."""
    if isinstance(conversation, Mapping):
        conversation = conversation["messages"]
    messages = [conversation] if isinstance(conversation, BaseMessage) else convert_to_messages(conversation)
    trace = Trace([line for message in messages for line in lines_of(message)])
    if (ipython := sys.modules.get("IPython")) and ipython.get_ipython():
        from IPython.display import display

        display(trace)  # type: ignore[no-untyped-call]
    else:
        print(trace)


def show_json(value: Any) -> None:
    """Print a value as indented JSON."""
    print(json.dumps(value, indent=2, ensure_ascii=False, default=str))


@contextmanager
def show_error() -> Iterator[None]:
    """Run a block that is meant to fail, and print the last line of its traceback in place of the whole."""
    try:
        yield
    except Exception as error:
        body = getattr(error, "body", None)  # an HTTP error from the openai package
        said = body["message"] if isinstance(body, dict) and "message" in body else str(error)
        said = re.sub(HELP_LINK, "", said)
        print(f"{type(error).__name__}: {said}".rstrip())
    else:
        print("No error was raised.")


def format_call(name: str, arguments: Mapping[str, Any]) -> str:
    """A tool call written as a function call."""
    pairs = (f"{key}={json.dumps(v, ensure_ascii=False, default=repr)}" for key, v in arguments.items())
    return f"{name}({', '.join(pairs)})"


def lines_of(message: BaseMessage) -> Iterator[Line]:
    text = _text(message)
    if isinstance(message, ToolMessage):
        failed = message.status == "error"
        speaker = f"{message.name or 'tool'} {'fails' if failed else 'returns'} [{message.tool_call_id}]"
        yield Line("error" if failed else "tool", speaker, text)
    elif isinstance(message, AIMessage):
        if text or not (message.tool_calls or message.invalid_tool_calls):
            yield Line("model", "model", text or "(empty)")
        for made in message.tool_calls:
            yield Line("call", f"model asks [{made['id']}]", format_call(made["name"], made["args"]))
        for bad in message.invalid_tool_calls:
            yield Line("error", f"model asks, not in JSON [{bad['id']}]", f"{bad['name']} {bad['args']}")
    else:
        role = "user" if message.type == "human" else message.type
        yield Line(role, role, text)


def _text(message: BaseMessage) -> str:
    pictures = sum(block["type"] == "image" for block in message.content_blocks)
    text = str(message.text) + " [image]" * pictures
    if len(text) > LONGEST_SHOWN:
        return f"{text[:LONGEST_SHOWN]}... ({len(text):,} characters in all)"
    return text


def _bubble(line: Line) -> str:
    colour = COLOURS.get(line.kind, "#6b7280")
    spoken = line.kind in ("user", "model", "system")
    box = f"margin:.3em 0 .3em {0 if spoken else 1.5}em;padding:.3em .7em;border-left:3px solid {colour}"
    font = "" if spoken else ";font-family:monospace"
    return (
        f'<div class="trace-{line.kind}" style="{box};background:{colour}1a">'
        f'<small style="opacity:.8">{escape(line.speaker)}</small>'
        f'<div style="white-space:pre-wrap;overflow-wrap:anywhere{font}">{escape(line.text)}</div></div>'
    )
