import sqlite3
from contextlib import closing

import pytest
from pydantic import ValidationError

from toolcourse.kit.checks import attempt, invoke, refused, reply_to_call, spec, step
from toolcourse.kit.database import write_timetable
from toolcourse.kit.display import format_call

# Ids and names that are nearly the same, and belong to different people.
OWNERS = {"E2007": "王芳", "E2008": "O'Neill", "E20071": "li wei", "e2007": "王芳芳"}


@pytest.fixture
def path(tmp_path):
    path = write_timetable(tmp_path / "timetable.db")
    add_orders(path, OWNERS)
    return path


def add_orders(path, owners):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executemany("INSERT INTO orders VALUES (?, ?, 'G1', '2027-04-01', 'paid')", owners.items())


def statuses(path):
    with closing(sqlite3.connect(path)) as connection:
        return dict(connection.execute("SELECT id, status FROM orders ORDER BY id"))


def changes(outcome, path, before):
    """The new status of each order that is not as it was `before`."""
    now = statuses(path)
    changed = {key: now.get(key, "(deleted)") for key in before | now if now.get(key) != before.get(key)}
    return outcome.part("changes in the database", lambda _: changed)


def tools_of(answer, path, **fields):
    return attempt(
        f"{format_call('OrdersToolkit', fields)}.get_tools()",
        lambda: {each.name: each for each in answer.OrdersToolkit(path=path, **fields).get_tools()},
    )


def named(tools, name):
    return tools.part(f"a tool named {name}", lambda got: got[name]).value


def arguments_of(tool):
    return spec(tool).part("arguments", lambda told: list(told["parameters"]["properties"]))


@step(1)
def test_each_toolkit_lists_its_own_passengers_orders(answer, path):
    orders = {
        "王芳": {"E1003": "refunded", "E2007": "paid"},
        "O'Neill": {"E2008": "paid"},
        "li wei": {"E20071": "paid"},
        "Li": {},
    }
    toolkits = {name: tools_of(answer, path, passenger=name) for name in orders}
    for name, tools in toolkits.items():
        invoke(named(tools, "my_orders")).after(tools).if_raised(
            sqlite3.OperationalError, "A name can hold a quote. Pass it as a value for `?`.", saying="Neill"
        ).equals(orders[name], tip=f"These are the orders whose passenger is exactly {name!r}.")
    arguments_of(named(toolkits["Li"], "my_orders")).equals(
        [], tip="If the model can name the passenger, it can name any passenger."
    )


@step(2)
def test_cancelling_is_off_unless_asked_for(answer, path):
    for fields, names in [
        ({"can_cancel": True}, ["cancel_order", "my_orders"]),
        ({"can_cancel": False}, ["my_orders"]),
        ({}, ["my_orders"]),
    ]:
        tools_of(answer, path, passenger="Li Wei", **fields).part("tools", sorted).equals(
            names, tip="`cancel_order` is there only when the field `can_cancel` is true."
        )


@step(2)
def test_cancels_one_order(answer, path):
    tools = tools_of(answer, path, passenger="王芳", can_cancel=True)
    cancel_order, my_orders = named(tools, "cancel_order"), named(tools, "my_orders")
    arguments_of(cancel_order).equals(["order_id"], tip="The model chooses the order, and nothing else.")
    invoke(my_orders)  # a result that is kept from now will be out of date
    add_orders(path, {"E2009": "王芳"})
    for order_id in ["E2007", "E2009"]:
        before = statuses(path)
        reply = reply_to_call(cancel_order, order_id=order_id).after(tools, "王芳 books E2009")
        reply.satisfies(lambda message: message.status == "success", "a success", "This order is hers.")
        reply.contains(order_id, tip="Confirm with the order's id.")
        changes(reply, path, before).equals({order_id: "cancelled"})
    invoke(my_orders).after("cancelling E2007 and E2009").equals(
        {"E1003": "refunded", "E2007": "cancelled", "E2009": "cancelled"},
        tip="This is what the database holds for 王芳 now.",
    )


@step(3)
def test_refuses_other_orders(answer, path):
    tools = tools_of(answer, path, passenger="王芳", can_cancel=True)
    tools_of(answer, path, passenger="Li Wei", can_cancel=True)  # his toolkit must not affect hers
    before = statuses(path)
    for order_id in ["E1001", "E9999"]:
        tip = f"王芳 has no order {order_id}. Raise `ToolException`, and have it handled."
        reply = refused(named(tools, "cancel_order"), {"order_id": order_id}, tip)
        reply.contains(order_id, tip="Say which id was refused.")
        changes(reply, path, before).equals({}, tip="Check whose order it is before you change it.")


@step(3)
def test_an_id_is_only_ever_a_value(answer, path):
    tools = tools_of(answer, path, passenger="王芳", can_cancel=True)
    before = statuses(path)
    tip = "No order has this id. Compare it with `=`, as the value of a `?`."
    for order_id in ["x' OR '1'='1", 'x" OR "1"="1', "E2007' OR id = 'E1001", "E2007'", "E200", "%", ""]:
        reply = reply_to_call(named(tools, "cancel_order"), order_id=order_id).after(tools)
        if isinstance(reply.error, ValidationError):  # an agent makes an error result of this
            continue
        changes(reply, path, before).equals({}, tip)
        reply.satisfies(lambda message: message.status == "error", 'a ToolMessage with status "error"', tip)
