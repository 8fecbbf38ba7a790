"""Show travellers their own orders, and nobody else's.

The lesson's lookup showed any order to anyone who could guess its number. This one is made for one traveller.

1. Finish `MyOrders`, a tool named `my_orders` that is built with two fields, `orders` and `passenger`. The
   model's only argument is `order_id`, which has a description. Any text will do, and anything else fails
   validation. For an order in `orders`, return its `summary`, under `invoke` and `ainvoke` alike.
2. For an order that does not exist, return "You have no order E9.", with the number that was asked for.
   Say exactly the same of another passenger's order, so that nobody can tell which numbers are real.
   Here and below, names and ids match only when they are exactly the same.
3. `make_chat` serves whoever is signed in, but it forgets every turn. Its `chat` is finished: repair
   `agent_for`, so that each thread remembers its own earlier turns. Travellers choose their own thread ids,
   and two who choose the same one must never share a conversation or a tool, whatever their names are.

    mine = MyOrders(orders=rail.ORDERS, passenger="Li Wei")
    mine.invoke({"order_id": "E1001"})  ->  "G7502 on 2027-03-15, paid."
"""

from collections.abc import Awaitable, Callable

from langchain.agents import create_agent
from langchain.chat_models import BaseChatModel
from langchain.messages import HumanMessage
from langchain.tools import BaseTool
from langchain_core.runnables import Runnable
from langgraph.checkpoint.memory import InMemorySaver
from pydantic import BaseModel, Field

from toolcourse.kit import rail


def summary(order: rail.Order) -> str:
    return f"{order['train']} on {order['date']}, {order['status']}."


# --- answer
class OrderInput(BaseModel):
    order_id: str = Field(description="The order number from the confirmation, such as E1001.")


class MyOrders(BaseTool):
    name: str = "my_orders"
    description: str = "Look up the train, date and status of one of this traveller's orders."
    args_schema: type[BaseModel] = OrderInput

    orders: dict[str, dict]
    passenger: str

    def _run(self, order_id: str) -> str:
        order = self.orders.get(order_id)
        if order is None or order["passenger"] != self.passenger:
            return f"You have no order {order_id}."
        return summary(order)


# --- stub
# class MyOrders(BaseTool):
#     orders: dict[str, dict]  # by order number, like rail.ORDERS
#
#     def _run(self) -> str:
#         raise NotImplementedError
#
#
# --- end
def make_chat(model: BaseChatModel, lookup_for: Callable[[str], BaseTool]) -> Callable[..., Awaitable[str]]:
    """`lookup_for(passenger)` makes that passenger's tool."""
    agents = {}  # lasts from one turn to the next

    def agent_for(passenger: str) -> Runnable:
        # --- answer
        if passenger not in agents:
            # With a checkpointer each, no thread id can reach another passenger's conversation.
            agents[passenger] = create_agent(model, [lookup_for(passenger)], checkpointer=InMemorySaver())
        return agents[passenger]
        # --- stub
        # return create_agent(model, [lookup_for(passenger)])
        # --- end

    async def chat(passenger: str, thread_id: str, text: str) -> str:
        """Give the text of the agent's answer. It is awaited, since the tool may be async."""
        config = {"configurable": {"thread_id": thread_id}}
        result = await agent_for(passenger).ainvoke({"messages": [HumanMessage(text)]}, config)
        return result["messages"][-1].text

    return chat
