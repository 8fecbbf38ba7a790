"""Write a toolkit for one passenger's orders.

A signed-in passenger gets narrow tools, with no SQL for the model to write and no name for it to choose.
The table is `orders(id, passenger, train, date, status)`.

1. `get_tools` gives `my_orders`, which takes no arguments and returns a dict from the id of each of this
   passenger's orders to its status.
2. Add a field `can_cancel`, False by default. When it is true there is also `cancel_order(order_id)`, which
   sets that order's status to "cancelled" and confirms with its id.
3. For an order that is someone else's or does not exist, `cancel_order` changes nothing, and the model gets
   an error result with the id in it. The model writes the id, so it may be any text, even SQL.

    [my_orders] = OrdersToolkit(path=path, passenger="Li Wei").get_tools()
    my_orders.invoke({})  ->  {"E1001": "paid"}
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from langchain.tools import BaseTool, ToolException, tool
from langchain_core.tools import BaseToolkit


def execute(path: Path, sql: str, *values: str) -> list[tuple]:
    """Run a statement, with a value for each `?` in it: execute(path, "... WHERE id = ?", "E1001")."""
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql, values).fetchall()


class OrdersToolkit(BaseToolkit):
    path: Path
    passenger: str
    # --- answer
    can_cancel: bool = False

    def get_tools(self) -> list[BaseTool]:
        def statuses() -> dict[str, str]:
            return dict(
                execute(self.path, "SELECT id, status FROM orders WHERE passenger = ?", self.passenger)
            )

        @tool
        def my_orders() -> dict[str, str]:
            """List the traveller's orders, with the status of each."""
            return statuses()

        @tool
        def cancel_order(order_id: str) -> str:
            """Cancel one of the traveller's orders, by its id."""
            if order_id not in statuses():
                raise ToolException(f"The traveller has no order {order_id}. Call my_orders for their ids.")
            execute(self.path, "UPDATE orders SET status = 'cancelled' WHERE id = ?", order_id)
            return f"Cancelled {order_id}."

        cancel_order.handle_tool_error = True
        return [my_orders, cancel_order] if self.can_cancel else [my_orders]

    # --- stub
    #
    # def get_tools(self) -> list[BaseTool]:
    #     return []
    # --- end
