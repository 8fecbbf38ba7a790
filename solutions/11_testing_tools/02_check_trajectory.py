"""Check the path that an agent took.

The assistant said "Booked!", but did it look at the fare first, and did the booking go through? A live model
takes a slightly different path each time, so an exact list of calls is too strict. Write looser checks.

1. `succeeded(messages)` lists the calls whose result has status "success", as `(name, args)` pairs, in the
   order in which they were asked for. Results may come in another order, and a call may have none.
   A reply's results come straight after it, and a later reply may use the same ids again. Here and in
   step 3, a result belongs to its call by id: it may have no `name`.
2. `follows(calls, expected)` says whether the `expected` pairs occur among `calls` in that order. Other calls
   may come between, and a call may have more arguments than expected. One call matches one pair at most.
   An argument that is missing does not match one that is expected to be `None`.
3. `waited(messages, first, then)` says whether every call to the tool `then` was asked for after a successful
   result from the tool `first`. Two calls in one reply have not waited for each other.

    follows([("get_fare", {"train": "G1"}), ("book", {"train": "G1"})], [("book", {})])  ->  True
"""

from itertools import takewhile
from typing import Any

from langchain.messages import AIMessage, AnyMessage, ToolMessage

Call = tuple[str, dict[str, Any]]


def succeeded(messages: list[AnyMessage]) -> list[Call]:
    # --- answer
    calls = []
    for position, message in enumerate(messages):
        if isinstance(message, AIMessage):
            results = takewhile(lambda m: isinstance(m, ToolMessage), messages[position + 1 :])
            good = {result.tool_call_id for result in results if result.status == "success"}
            calls += [(made["name"], made["args"]) for made in message.tool_calls if made["id"] in good]
    return calls
    # --- stub
    # raise NotImplementedError
    # --- end


def follows(calls: list[Call], expected: list[Call]) -> bool:
    # --- answer
    remaining = iter(calls)  # each search goes on from where the last one stopped
    return all(
        any(name == wanted and needed.items() <= args.items() for name, args in remaining)
        for wanted, needed in expected
    )
    # --- stub
    # return calls == expected
    # --- end


def waited(messages: list[AnyMessage], first: str, then: str) -> bool:
    # --- answer
    for position, message in enumerate(messages):
        if isinstance(message, AIMessage) and any(made["name"] == then for made in message.tool_calls):
            return any(name == first for name, _ in succeeded(messages[:position]))
    return True
    # --- stub
    # raise NotImplementedError
    # --- end
