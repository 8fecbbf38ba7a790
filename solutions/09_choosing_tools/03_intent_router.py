"""Route a question that has several intents.

"Cancel E1001 and tell me what it costs" needs more than one group. And now that a tool can cancel an order,
the fallback and the argument check both have to be stricter than the lesson's.

1. `tools_for(intents)` lists the tools of those groups in the order given, each tool only the first time.
2. `route(model, question)` asks the model for a `Route` and returns its tools. If that raises, or gives no
   `Route`, or one with no intents, return every tool but `cancel_order`, each once, in any order.
3. `named_just_now` lets `cancel_order` run only on an order that the traveller's latest message names in
   full, in capitals or not. An order number is E and digits: "退掉e1001吧" names E1001 and not E100, and
   "phone1001" names none. Answer any other `cancel_order` call, even one whose `order` is missing or is not
   text, with an error message that names the order. Other tools run as usual.

This stops an invented number, not a misread wish: "Don't cancel E1001" names it too. Chapter 10 asks first.

    tools_for(["change", "database"])  ->  [get_order, cancel_order, list_departures]
"""

import re
from collections.abc import Callable
from typing import Literal

from langchain.agents.middleware import ToolCallRequest, wrap_tool_call
from langchain.chat_models import BaseChatModel
from langchain.messages import ToolMessage
from langchain.tools import BaseTool, ToolException, tool
from pydantic import BaseModel, Field

from toolcourse.kit import rail


@tool
def read_conditions() -> str:
    """Read the conditions of carriage."""
    return "(sample) Cancelling costs 5% of the fare."


@tool
def get_order(order: str) -> str:
    """Give the status of an order."""
    if order not in rail.ORDERS:
        raise ToolException(f"There is no order {order}.")
    return rail.ORDERS[order]["status"]


get_order.handle_tool_error = True


@tool
def list_departures(station: str) -> str:
    """List the trains that leave a station."""
    return "\n".join(map(rail.describe, rail.trains_from(station))) or f"No trains leave {station}."


@tool
def cancel_order(order: str) -> str:
    """Cancel an order."""
    return f"(sample) Cancelled {order}."


GROUPS = {
    "pdf": [read_conditions],
    "database": [get_order, list_departures],
    "change": [get_order, cancel_order],
    "none": [],
}


class Route(BaseModel):
    """Say which kinds of help the traveller needs."""

    intents: list[Literal["pdf", "database", "change", "none"]] = Field(
        description="pdf: rules. database: orders and the timetable. change: cancelling. none: anything else."
    )


def tools_for(intents: list[str]) -> list[BaseTool]:
    # --- answer
    return list({each.name: each for intent in intents for each in GROUPS[intent]}.values())
    # --- stub
    # return GROUPS[intents[0]]
    # --- end


def route(model: BaseChatModel, question: str) -> list[BaseTool]:
    # --- answer
    try:
        found = model.with_structured_output(Route, method="function_calling").invoke(question)
    except Exception:
        found = None
    if found and found.intents:
        return tools_for(found.intents)
    return [each for each in tools_for(list(GROUPS)) if each is not cancel_order]
    # --- stub
    # raise NotImplementedError
    # --- end


@wrap_tool_call
def named_just_now(
    request: ToolCallRequest, handler: Callable[[ToolCallRequest], ToolMessage]
) -> ToolMessage:
    # --- answer
    made = request.tool_call
    if made["name"] == "cancel_order":
        latest = [message for message in request.state["messages"] if message.type == "human"][-1]
        order = str(made["args"].get("order"))
        if order.upper() not in re.findall(r"\bE\d+\b", latest.text.upper(), flags=re.ASCII):
            problem = f"The traveller did not name {order} just now. Ask which order to cancel."
            return ToolMessage(problem, tool_call_id=made["id"], status="error")
    # --- end
    return handler(request)
