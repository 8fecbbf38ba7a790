"""Hand a conversation over to a clerk.

When the assistant gives up, it writes a note for a human clerk. At present the model retypes what the
traveller said and which order it was about, and sometimes gets both wrong. The state has the truth.

1. Ask the model for `reason` alone, and take the rest from a `runtime` parameter.
2. After the reason, quote the traveller's last three messages (or fewer, if that is all), oldest first, each
   on a line that starts with "> ". Quote nobody else.
3. End with the state's `order_id`, or with "Order: none" if the state has no such key.

    print(note)
    Reason: wants a refund
    > My train was cancelled.
    > I want my money back.
    Order: E1001
"""

from typing import NotRequired

from langchain.agents import AgentState
from langchain.messages import HumanMessage
from langchain.tools import ToolRuntime, tool


class DeskState(AgentState):
    order_id: NotRequired[str]


def note(reason: str, said: list[str], order_id: str) -> str:
    return "\n".join([f"Reason: {reason}", *(f"> {text}" for text in said), f"Order: {order_id}"])


@tool
def hand_over(reason: str, said: list[str], order_id: str) -> str:
    """Pass the conversation to a human clerk, when you cannot help."""
    return note(reason, said, order_id)
