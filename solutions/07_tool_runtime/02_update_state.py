"""Make the chosen train stick.

The assistant says "Chose G1", and a moment later it has no idea which train was chosen. There is more than
one reason.

1. Make `choose_train` set `train` in the state, and answer the call with `rail.describe` of that train. The
   agent from `build_agent` must still have the choice on the thread's next turn.
2. A `seat` belongs to one train. Set it to None when the train changes, and leave it when the same train is
   chosen again.
3. For a train that is unknown or has no seats left, change nothing, and tell the model "No train G9." or
   "G15 is sold out."

Assume one call in each reply. Two at once would both write `train`, which raises `InvalidUpdateError`. The
next exercise, parallel_updates, deals with that.

    choose_train(train="G2") with train="G1", seat="12A" in the state  ->  train="G2", seat=None
"""

from typing import NotRequired

from langchain.agents import AgentState, create_agent
from langchain.chat_models import BaseChatModel
from langchain.messages import ToolMessage
from langchain.tools import ToolException, ToolRuntime, tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command

from toolcourse.kit import rail

TRAINS = {train["number"]: train for train in rail.TRAINS}


class BookingState(AgentState):
    train: NotRequired[str]
    seat: NotRequired[str | None]


@tool
def choose_train(train: str, runtime: ToolRuntime) -> Command | str:
    """Choose the train to book, by its number."""
    # --- answer
    if train not in TRAINS:
        raise ToolException(f"No train {train}.")
    if not TRAINS[train]["seats"]:
        raise ToolException(f"{train} is sold out.")
    reply = ToolMessage(rail.describe(TRAINS[train]), tool_call_id=runtime.tool_call_id)
    update = {"train": train, "messages": [reply]}
    if train != runtime.state.get("train"):
        update["seat"] = None
    return Command(update=update)
    # --- stub
    # runtime.state["train"] = train
    # return f"Chose {train}."
    # --- end


choose_train.handle_tool_error = True


def build_agent(model: BaseChatModel) -> CompiledStateGraph:
    # --- answer
    return create_agent(model, [choose_train], state_schema=BookingState, checkpointer=InMemorySaver())
    # --- stub
    # return create_agent(model, [choose_train])
    # --- end
