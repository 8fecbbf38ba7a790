"""Show travellers their own orders, and nobody else's.

The lesson's lookup showed any order to anyone who could guess its number. This one is made for one traveller.

1. Finish `MyOrders`, a tool named `my_orders` that is built with two fields, `orders` and `passenger`. The
   model's only argument is `order_id`, which has a description. Any text will do, and anything else fails
   validation. For an order in `orders`, return its `summary`, under `invoke` and `ainvoke` alike.
2. For an order that does not exist, return "You have no order E9.", with the number that was asked for.
   Say exactly the same of another passenger's order, so that nobody can tell which numbers are real.
   Here and below, names and ids match only when they are exactly the same.
3. `make_chat(model, lookup_for)` returns an async function `chat(passenger, thread_id, text)`. That runs an
   agent whose tool is `lookup_for(passenger)`, which may be async-only, and gives the text of its answer.
   Each thread remembers its own earlier turns. `passenger` is whoever is signed in, but travellers choose
   their own thread ids: two who choose the same one must never share a conversation or a tool. Names and
   ids can be any text, so take care if you join them: "Li-Wei" and "1" join as "Li" and "Wei-1" do.

    mine = MyOrders(orders=rail.ORDERS, passenger="Li Wei")
    mine.invoke({"order_id": "E1001"})  ->  "G7502 on 2027-03-15, paid."
"""

from collections.abc import Awaitable, Callable

from langchain.agents import create_agent
from langchain.chat_models import BaseChatModel
from langchain.messages import HumanMessage
from langchain.tools import BaseTool
from langgraph.checkpoint.memory import InMemorySaver
from pydantic import BaseModel, Field

from toolcourse.kit import rail


def summary(order: rail.Order) -> str:
    return f"{order['train']} on {order['date']}, {order['status']}."


class MyOrders(BaseTool):
    orders: dict[str, dict]  # by order number, like rail.ORDERS

    def _run(self) -> str:
        raise NotImplementedError


def make_chat(model: BaseChatModel, lookup_for: Callable[[str], BaseTool]) -> Callable[..., Awaitable[str]]:
    raise NotImplementedError
