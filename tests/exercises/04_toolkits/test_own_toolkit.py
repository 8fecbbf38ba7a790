import sqlite3
from contextlib import closing

import pytest

from toolcourse.kit.checks import attempt, invoke, spec, step, whole_call
from toolcourse.kit.database import write_timetable
from toolcourse.kit.display import format_call


@pytest.fixture
def path(tmp_path):
    path = write_timetable(tmp_path / "timetable.db")
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executemany(
            "INSERT INTO orders VALUES (?, ?, 'G1', '2027-04-01', 'paid')",
            [("E7", "王芳"), ("E8", "O'Neill")],
        )
    return path


def tools_of(answer, path, **fields):
    return attempt(
        f"{format_call('OrdersToolkit', fields)}.get_tools()",
        lambda: {each.name: each for each in answer.OrdersToolkit(path=path, **fields).get_tools()},
    )


def tool_of(answer, path, name, **fields):
    return tools_of(answer, path, **fields).part(f"a tool named {name}", lambda tools: tools[name]).value


def cancel(tool, order_id):
    tool_call = whole_call(tool.name, {"order_id": order_id})
    return attempt(f"cancel_order({order_id!r}) for 王芳", lambda: tool.invoke(tool_call))


def cancelled(path):
    with closing(sqlite3.connect(path)) as connection:
        ids = [row[0] for row in connection.execute("SELECT id FROM orders WHERE status = 'cancelled'")]
    return attempt("cancel_order, then a look at the database", lambda: ids).part("cancelled orders", list)


@step(1)
def test_each_toolkit_lists_its_own_passengers_orders(answer, path):
    orders = {"王芳": {"E1003": "refunded", "E7": "paid"}, "O'Neill": {"E8": "paid"}, "Li": {}}
    tools = {name: tool_of(answer, path, "my_orders", passenger=name) for name in orders}
    for name, expected in orders.items():
        invoke(tools[name]).part(f"orders of {name}", lambda got: got).equals(
            expected,
            tip="Select by `self.passenger`, passed as the value of a `?` and not pasted into the SQL.",
        )
    spec(tools["Li"]).part("arguments", lambda told: list(told["parameters"]["properties"])).equals(
        [], tip="If the model can name the passenger, it can name any passenger."
    )


@step(2)
def test_cancelling_is_off_unless_asked_for(answer, path):
    for fields, names in [({}, ["my_orders"]), ({"can_cancel": True}, ["cancel_order", "my_orders"])]:
        tools_of(answer, path, passenger="Li Wei", **fields).part("tools", sorted).equals(
            names,
            tip="Declare `can_cancel` as a field with a type and a default, and build the list from it.",
        )


@step(2)
def test_cancels_one_order(answer, path):
    tools = tools_of(answer, path, passenger="王芳", can_cancel=True)
    cancel_order, my_orders = tools.part("both tools", lambda t: (t["cancel_order"], t["my_orders"])).value
    cancel(cancel_order, "E7").contains("E7", tip="Confirm with the order's id.")
    cancelled(path).equals(["E7"], tip="Update the one order with that id.")
    invoke(my_orders).equals(
        {"E1003": "refunded", "E7": "cancelled"}, tip="Read the orders when the tool is called, not before."
    )


@step(3)
def test_refuses_other_orders(answer, path):
    cancel_order = tool_of(answer, path, "cancel_order", passenger="王芳", can_cancel=True)
    for order_id in ["E1001", "E9999"]:
        outcome = cancel(cancel_order, order_id)
        outcome.part("status", lambda message: message.status).equals(
            "error", tip="Is the order this passenger's? If not, raise `ToolException`, and have it handled."
        )
        outcome.contains(order_id, tip="Say which id was refused.")
    cancelled(path).equals([], tip="Check whose order it is before you change it.")
