"""Repair a refund that asks too late.

`refund` pays first and asks afterwards. The page approves by resuming with the offer that it was shown.

1. Pay nothing until the run is resumed with the offer. On any other reply, or if the amount has changed since
   the traveller was asked, pay nothing and say "Not refunded".
2. Give `pay` a key that is the same when one call is approved twice at once, even on two servers, and
   different for every other call. A later reply may use the same call ids, another thread may use the same
   call ids and message ids, and old messages may have been removed.

    refund(order="E1") pauses with {"order": "E1", "yuan": 73}, and on approval calls pay(key, 73)
"""

from collections.abc import Callable

from langchain.tools import BaseTool, ToolRuntime, tool
from langgraph.types import interrupt


def make_refund(amount_for: Callable[[str], int], pay: Callable[[str, int], None]) -> BaseTool:
    @tool
    def refund(order: str, runtime: ToolRuntime) -> str:
        """Refund an order."""
        offer = {"order": order, "yuan": amount_for(order)}
        # --- answer
        if interrupt(offer) != offer:
            return "Not refunded."
        replies = [message for message in runtime.state["messages"] if message.type == "ai"]
        key = f"{runtime.execution_info.thread_id}/{replies[-1].id}/{runtime.tool_call_id}"
        pay(key, offer["yuan"])
        # --- stub
        # pay(order, offer["yuan"])
        # interrupt(offer)
        # --- end
        return "Refunded."

    return refund
