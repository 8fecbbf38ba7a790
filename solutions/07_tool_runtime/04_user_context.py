"""Keep travellers out of each other's business.

This assistant leaks in two ways. `order_status` believes the model about who is asking. And every browser
calls its first chat "chat-1", so strangers end up on one thread.

1. Have the model supply `order_id` alone. `order_status` takes the traveller from the run's context, and
   gives the status of an order that `OWNERS` lists under their id. A name is not enough, since two people can
   share one.
2. For somebody else's order, give exactly the reply that a missing order gets, so that nobody can find out
   which numbers exist.
3. Make `ask` run the agent as `traveller`. Each traveller's chat continues from turn to turn, even after the
   program restarts, and shares no history with their other chats or with anyone else's, even a namesake's.
   Ids hold only letters and digits, and u1 and U1 are different people.

    ask(agent, Traveller("u1", "Li Wei"), "chat-1", "Is E1002 paid?")  ->  "You have no order E1002."
"""

from dataclasses import dataclass

from langchain.tools import ToolException, ToolRuntime, tool
from langgraph.graph.state import CompiledStateGraph

from toolcourse.kit import rail

OWNERS = {"E1001": "u1", "E1002": "u2", "E1003": "u3"}


@dataclass(frozen=True)
class Traveller:
    id: str
    name: str


# --- answer
@tool
def order_status(order_id: str, runtime: ToolRuntime[Traveller]) -> str:
    """Give the status of one of the traveller's orders."""
    if OWNERS.get(order_id) != runtime.context.id:
        raise ToolException(f"You have no order {order_id}.")
    return f"{order_id} is {rail.ORDERS[order_id]['status']}."


order_status.handle_tool_error = True


# --- stub
# @tool
# def order_status(order_id: str, passenger: str) -> str:
#     """Give the status of one of the traveller's orders."""
#     order = rail.ORDERS.get(order_id)
#     if order is None:
#         return f"You have no order {order_id}."
#     if order["passenger"] != passenger:
#         return f"{order_id} belongs to {order['passenger']}."
#     return f"{order_id} is {order['status']}."
#
#
# --- end
def ask(agent: CompiledStateGraph, traveller: Traveller, chat: str, text: str) -> str:
    """Send one message to an agent that has a checkpointer, and return its answer."""
    # --- answer
    config = {"configurable": {"thread_id": f"{traveller.id}/{chat}"}}
    result = agent.invoke({"messages": [("user", text)]}, config, context=traveller)
    # --- stub
    # config = {"configurable": {"thread_id": chat}}
    # result = agent.invoke({"messages": [("user", text)]}, config)
    # --- end
    return result["messages"][-1].text
