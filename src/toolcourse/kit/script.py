"""Scripts: the replies of a scripted model, written down in advance.

A script is one of:

- a list of steps, which answers any question, one step for each reply;
- a dict from words of a question to such a list, for a conversation with several turns;
- a function from the `Conversation` to the next step, for a model that never runs out.

A step in a list may also be such a function. A script keeps no position: the next step follows from the
number of replies since the last human message, so a cell gives the same result each time it is run.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage


class ScriptError(Exception):
    """The conversation has gone somewhere that the script does not cover."""

    def __init__(self, problem: str) -> None:
        self.problem = f"The script does not fit this conversation: {problem}"
        super().__init__(
            f"{self.problem}\n"
            "A scripted model cannot improvise. Edit the script, or set COURSE_MODEL in .env to use a live "
            'model (see "Using a live model" on the site).'
        )


@dataclass(frozen=True)
class Call:
    name: str
    arguments: str  # JSON text, as on the wire, so that a script can also send text that is not JSON
    must_be_offered: bool = True


@dataclass(frozen=True)
class Step:
    text: str = ""
    calls: tuple[Call, ...] = ()


@dataclass(frozen=True)
class Conversation:
    """One request, as the model received it."""

    messages: list[BaseMessage]
    tools: list[dict[str, Any]] = field(default_factory=list)
    tool_choice: Any = None

    @property
    def tool_names(self) -> list[str]:
        return [spec["function"]["name"] for spec in self.tools if "function" in spec]

    @property
    def turn(self) -> list[BaseMessage]:
        """The last human message and everything after it."""
        asked = [i for i, message in enumerate(self.messages) if isinstance(message, HumanMessage)]
        return self.messages[asked[-1] if asked else 0 :]

    @property
    def question(self) -> str:
        return next((str(m.text) for m in self.turn if isinstance(m, HumanMessage)), "")

    @property
    def results(self) -> list[str]:
        """The text of each tool result since the question."""
        return [str(m.text) for m in self.turn if isinstance(m, ToolMessage)]


Improvise = Callable[[Conversation], Step]
Steps = Sequence[Step | Improvise]
Script = Steps | Mapping[str, Steps] | Improvise


def call(name: str, /, **arguments: Any) -> Step:
    """Ask for a tool."""
    return raw_call(name, json.dumps(arguments, ensure_ascii=False))


def raw_call(name: str, arguments: str) -> Step:
    """Ask for a tool with this exact text as its arguments, whether or not it is JSON."""
    return Step(calls=(Call(name, arguments),))


def rogue_call(name: str, /, **arguments: Any) -> Step:
    """Ask for a tool even if it was never offered, as a confused or misled model can."""
    return Step(calls=(Call(name, json.dumps(arguments, ensure_ascii=False), must_be_offered=False),))


def together(*steps: Step) -> Step:
    """Make several calls, and any text, in one reply."""
    return Step("".join(step.text for step in steps), tuple(c for step in steps for c in step.calls))


def say(text: str) -> Step:
    """Answer in words. `{result}` is the latest tool result; `{results}` is all of this turn's."""
    return Step(text=text)


def next_step(script: Script, seen: Conversation) -> Step:
    """The step that answers this request, with the tool results filled in."""
    step = script if callable(script) else _step_due(script, seen)
    if callable(step):
        step = step(seen)
    _require_fit(step, seen)
    return Step(_fill(step.text, seen.results), step.calls)


def _step_due(script: Steps | Mapping[str, Steps], seen: Conversation) -> Step | Improvise:
    if isinstance(script, Mapping):
        words = next((key for key in script if key.casefold() in seen.question.casefold()), None)
        if words is None:
            raise ScriptError(f"it knows questions that mention {list(script)}, not {seen.question!r}.")
        script = script[words]
    replies = sum(isinstance(message, AIMessage) for message in seen.turn)
    if replies >= len(script):
        raise ScriptError(f"the model was asked for reply {replies + 1}, and the script has {len(script)}.")
    return script[replies]


def _require_fit(step: Step, seen: Conversation) -> None:
    for wanted in step.calls:
        if wanted.must_be_offered and wanted.name not in seen.tool_names:
            offered = ", ".join(seen.tool_names) or "no tools"
            raise ScriptError(f"it calls {wanted.name}, but the model was offered {offered}.")
    names = {wanted.name for wanted in step.calls}
    choice = seen.tool_choice
    forced = choice.get("function", {}).get("name") if isinstance(choice, dict) else None
    if (choice == "none" and names) or (choice == "required" and not names) or (forced and names != {forced}):
        raise ScriptError(f"its next step disobeys tool_choice={forced or choice!r}.")


def _fill(text: str, results: list[str]) -> str:
    if not results and ("{result}" in text or "{results}" in text):
        raise ScriptError("its answer quotes a tool result, and the model has received none.")
    # Split first, so that a result which itself contains a placeholder stays as it is.
    parts = [part.replace("{result}", results[-1]) if results else part for part in text.split("{results}")]
    return "\n".join(results).join(parts)
