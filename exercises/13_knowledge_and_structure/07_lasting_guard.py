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


def allowed(name: str, args: dict, state: dict) -> bool:
    messages = state["messages"]
    if name == "send_email":
        return any(args.get("to") in addresses_in(m) for m in messages if m.type == "human")
    exposed = any(m.type == "tool" and m.name not in TRUSTED for m in messages)
    return name in HARMLESS or not exposed


@wrap_tool_call
def guard(request: ToolCallRequest, handler: Callable) -> ToolMessage:
    call = request.tool_call
    if allowed(call["name"], call["args"], request.state):
        return handler(request)
    text = "That call is not allowed here. Do not try it again. Tell the traveller."
    return ToolMessage(text, tool_call_id=call["id"], name=call["name"], status="error")


def protect(summariser: AgentMiddleware) -> list[AgentMiddleware]:
    return [summariser, guard]
