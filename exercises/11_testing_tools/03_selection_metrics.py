"""Score replies that call several tools.

"Is the G1 late, and what does it cost?" needs two tools, and the lesson looked only at the first call. Here a
label and a choice are both sets of names, and the empty set means no tool. `labels`, `choices`, `before` and
`after` are dicts from the same questions to such sets.

1. `choose(model, tools, question)` offers the tools, asks once, and returns the set of names that the reply
   calls. A call whose arguments are not JSON was still a choice. No tool may run.
2. `per_tool(labels, choices)` maps each name that occurs in either to `(precision, recall)`, as unrounded
   fractions. Where there is nothing to divide by, give None: a tool that was never chosen has no precision.
3. `compare(labels, before, after)` returns two lists of questions, in the order of `labels`: those that the
   change fixed, and those that it broke. A choice is right only if it equals the label.

    per_tool({"Late?": {"get_delay"}}, {"Late?": {"get_delay", "book"}})
    ->  {"get_delay": (1.0, 1.0), "book": (0.0, None)}
"""

from langchain.chat_models import BaseChatModel
from langchain.tools import BaseTool

Choices = dict[str, set[str]]


def choose(model: BaseChatModel, tools: list[BaseTool], question: str) -> set[str]:
    raise NotImplementedError


def per_tool(labels: Choices, choices: Choices) -> dict[str, tuple[float | None, float | None]]:
    raise NotImplementedError


def compare(labels: Choices, before: Choices, after: Choices) -> tuple[list[str], list[str]]:
    raise NotImplementedError
