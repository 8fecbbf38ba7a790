"""Let each caller do only what their rank allows.

The assistant trusts a system prompt to keep guests away from refunds. Replace the trust with two pieces of
middleware. A caller may use a tool if their role stands at or after the tool's `LOWEST_ROLE` in `ROLES`.
A role that is not in `ROLES` may use nothing, and a tool that is not in `LOWEST_ROLE` is for nobody.

1. `offer` shows the model only the tools that the caller may use.
2. `enforce` answers a call to any other tool with an error result that names the tool, and does not run it.
3. `enforce` also lets a traveller `refund` only an `order` whose passenger in `rail.ORDERS` has the caller's
   name. Refuse someone else's order and an unknown one in the same words. Higher roles may refund any.
   The arguments have not been validated: an `order` that is missing, null or a list must not end the run.
   (Names are unique in our sample data. A real system would compare ids, as in chapter 7.)

    Caller("Li Wei", "traveller"):  refund(order="E1001") runs, refund(order="E1002") is refused
"""

from collections.abc import Callable
from dataclasses import dataclass

from langchain.agents.middleware import (
    ModelRequest,
    ModelResponse,
    ToolCallRequest,
    wrap_model_call,
    wrap_tool_call,
)
from langchain.messages import ToolMessage

from toolcourse.kit import rail

ROLES = ["guest", "traveller", "clerk", "manager"]
LOWEST_ROLE = {"departures": "guest", "refund": "traveller", "set_fare": "manager"}


@dataclass
class Caller:
    """The agent's context."""

    name: str
    role: str


@wrap_model_call
def offer(request: ModelRequest, handler: Callable) -> ModelResponse:
    return handler(request)


@wrap_tool_call
def enforce(request: ToolCallRequest, handler: Callable) -> ToolMessage:
    return handler(request)
