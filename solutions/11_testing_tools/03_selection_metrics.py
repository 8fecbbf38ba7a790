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
    # --- answer
    reply = model.bind_tools(tools).invoke(question)
    return {made["name"] for made in [*reply.tool_calls, *reply.invalid_tool_calls]}
    # --- stub
    # raise NotImplementedError
    # --- end


def per_tool(labels: Choices, choices: Choices) -> dict[str, tuple[float | None, float | None]]:
    # --- answer
    scores = {}
    for name in set().union(*labels.values(), *choices.values()):
        needed = {question for question in labels if name in labels[question]}
        picked = {question for question in choices if name in choices[question]}
        hits = len(needed & picked)
        scores[name] = (hits / len(picked) if picked else None, hits / len(needed) if needed else None)
    return scores
    # --- stub
    # raise NotImplementedError
    # --- end


def compare(labels: Choices, before: Choices, after: Choices) -> tuple[list[str], list[str]]:
    # --- answer
    fixed = [question for question, label in labels.items() if before[question] != label == after[question]]
    broken = [question for question, label in labels.items() if before[question] == label != after[question]]
    return fixed, broken
    # --- stub
    # raise NotImplementedError
    # --- end
