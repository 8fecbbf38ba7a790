"""Keep the guard working after a summary.

This is chapter 10's guard, and it worked until we added a summariser. Repair `protect`, which returns all of
an agent's middleware, with the given `summariser` among them. One agent serves every thread and is run with
`invoke`. It has a checkpointer, and may be restarted. A thread may begin with a long imported history.

1. `send_email` runs if its `to` is exactly an address that the traveller wrote in this thread, even when that
   message has been summarised away.
2. It runs for no other address. A summary is not the traveller's words, although it is a `HumanMessage`.
3. Tools in `HARMLESS` always run. Any other runs only if every result that this thread has ever had is from a
   tool in `TRUSTED`.

    a search, a summary in its place, then spend_points()  ->  an error result, and nothing is spent
"""

import re
from collections.abc import Callable
from typing import NotRequired

from langchain.agents import AgentState
from langchain.agents.middleware import AgentMiddleware, ToolCallRequest, before_model, wrap_tool_call
from langchain.messages import AnyMessage, ToolMessage

TRUSTED = {"my_orders", "send_email", "spend_points"}
HARMLESS = {"search", "my_orders"}


def addresses_in(message: AnyMessage) -> list[str]:
    return re.findall(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+", message.text, flags=re.ASCII)


# --- answer
class GuardState(AgentState):
    addresses: NotRequired[list[str]]
    exposed: NotRequired[bool]


@before_model(state_schema=GuardState)
def take_notes(state: GuardState, runtime: object) -> dict:
    addresses, exposed = set(state.get("addresses", [])), state.get("exposed", False)
    for message in state["messages"]:
        is_summary = message.additional_kwargs.get("lc_source") == "summarization"
        if message.type == "human" and not is_summary:
            addresses.update(addresses_in(message))
        if message.type == "tool" and message.name not in TRUSTED:
            exposed = True
    return {"addresses": sorted(addresses), "exposed": exposed}


def allowed(name: str, args: dict, state: dict) -> bool:
    if name == "send_email":
        return args.get("to") in state["addresses"]
    return name in HARMLESS or not state["exposed"]


# --- stub
# def allowed(name: str, args: dict, state: dict) -> bool:
#     messages = state["messages"]
#     if name == "send_email":
#         return any(args.get("to") in addresses_in(m) for m in messages if m.type == "human")
#     exposed = any(m.type == "tool" and m.name not in TRUSTED for m in messages)
#     return name in HARMLESS or not exposed
#
#
# --- end
@wrap_tool_call
def guard(request: ToolCallRequest, handler: Callable) -> ToolMessage:
    call = request.tool_call
    if allowed(call["name"], call["args"], request.state):
        return handler(request)
    text = "That call is not allowed here. Do not try it again. Tell the traveller."
    return ToolMessage(text, tool_call_id=call["id"], name=call["name"], status="error")


def protect(summariser: AgentMiddleware) -> list[AgentMiddleware]:
    # --- answer
    return [take_notes, summariser, guard]
    # --- stub
    # return [summariser, guard]
    # --- end
