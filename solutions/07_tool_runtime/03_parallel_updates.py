"""Hold and release seats, several at a time.

`seats` maps a train to the number of seats held on it. The tools work one call at a time, but "two seats out
and two back" crashes the agent. `operator.add` is no help: it cannot add dicts, or take anything away.

1. Write the reducer `merge_seats`. It adds the numbers in `change` to those in `current`, leaves out any
   train that ends at zero or below, and returns a new dict without altering either.
2. Attach it to `seats` and adapt `hold`, so that every hold counts once, in one reply or in several.
3. Adapt `release`, so that it gives up the seats that were held on one train and disturbs no other, even
   alongside a `hold`. Releasing a train with no seats held changes nothing.

    merge_seats({"G1": 2, "G2": 1}, {"G1": 1, "G2": -1})  ->  {"G1": 3}
"""

from typing import Annotated

from langchain.agents import AgentState
from langchain.messages import ToolMessage
from langchain.tools import ToolRuntime, tool
from langgraph.types import Command
from pydantic import PositiveInt


def merge_seats(current: dict[str, int], change: dict[str, int]) -> dict[str, int]:
    # --- answer
    totals = {train: current.get(train, 0) + change.get(train, 0) for train in current | change}
    return {train: count for train, count in totals.items() if count > 0}
    # --- stub
    # raise NotImplementedError
    # --- end


class SeatState(AgentState):
    # --- answer
    seats: Annotated[dict[str, int], merge_seats]
    # --- stub
    # seats: dict[str, int]
    # --- end


@tool
def hold(train: str, count: PositiveInt, runtime: ToolRuntime) -> Command:
    """Hold more seats on a train."""
    # --- answer
    seats = {train: count}
    # --- stub
    # held = runtime.state.get("seats", {})
    # seats = {**held, train: held.get(train, 0) + count}
    # --- end
    reply = ToolMessage(f"Held {count} more on {train}.", tool_call_id=runtime.tool_call_id)
    return Command(update={"seats": seats, "messages": [reply]})


@tool
def release(train: str, runtime: ToolRuntime) -> Command:
    """Give up all the seats held on a train."""
    # --- answer
    seats = {train: -runtime.state["seats"].get(train, 0)}
    # --- stub
    # seats = {other: count for other, count in runtime.state.get("seats", {}).items() if other != train}
    # --- end
    reply = ToolMessage(f"Released {train}.", tool_call_id=runtime.tool_call_id)
    return Command(update={"seats": seats, "messages": [reply]})
