"""Forget old turns without orphaning a call.

To save tokens we keep only the last few messages, and now and then the provider refuses the request. Repair
`recent` and `send_recent`. A turn is a human message and everything up to the next one.

1. `recent` returns the latest whole turns, as many as fit in `limit` messages, with no turn skipped between
   them. It leaves the list that it was given as it is.
2. The last turn is always kept whole, even if it is longer than `limit`. So is a system message at the very
   start, which does not count towards `limit`.
3. The middleware from `send_recent` applies `recent` to every request, and the agent's state keeps every
   message. The agent is run with `invoke`.

    recent([human, call, result, answer, human, answer, human], limit=5)  ->  [human, answer, human]
"""

from collections.abc import Callable

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse, wrap_model_call
from langchain.messages import AnyMessage


def recent(messages: list[AnyMessage], limit: int) -> list[AnyMessage]:
    return messages[-limit:]


def send_recent(limit: int) -> AgentMiddleware:
    @wrap_model_call
    def shorten(request: ModelRequest, handler: Callable) -> ModelResponse:
        request.override(messages=recent(request.messages, limit))
        return handler(request)

    return shorten
