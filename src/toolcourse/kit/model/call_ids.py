"""Give a real model's tool calls the ids that a script's would have: call_1, call_2 and so on.

The server draws ids at random, and the model never sees them. Numbered, they are the same on every run.
"""

import copy
from typing import Any

Json = dict[str, Any]


def with_numbered_calls(reply: Json, request: Json) -> Json:
    """A copy of a completion, or of one chunk of a streamed one."""
    earlier = sum(len(message.get("tool_calls") or []) for message in request["messages"])
    reply = copy.deepcopy(reply)
    for choice in reply["choices"]:
        message = choice.get("message") or choice.get("delta") or {}
        for position, made in enumerate(message.get("tool_calls") or []):
            if "id" in made:
                made["id"] = f"call_{earlier + made.get('index', position) + 1}"
    return reply
