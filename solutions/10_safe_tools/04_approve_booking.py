"""Ask before spending the traveller's money.

The assistant has three tools: `fare`, `book_ticket` and `cancel_order`. It was meant to ask before booking,
and it never has.

1. Repair `APPROVALS`. A person may approve, edit or reject `book_ticket`, and only approve or reject
   `cancel_order`. `fare` runs without asking.
2. Make such a slip loud: `build_agent` raises `ValueError`, naming the culprits, if `APPROVALS` has names
   that are not among its tools.
3. `converse` takes one question to its end, and returns the text of the last message. Whenever the run
   pauses, it passes each entry of `action_requests` to `review`, which returns the person's decision.

    converse(agent, "Book G2.", thread, review=lambda action: {"type": "approve"})  ->  "Booked G2."
"""

from collections.abc import Callable

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.chat_models import BaseChatModel
from langchain.messages import HumanMessage
from langchain.tools import BaseTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command

# --- answer
APPROVALS = {
    "book_ticket": {"allowed_decisions": ["approve", "edit", "reject"]},
    "cancel_order": {"allowed_decisions": ["approve", "reject"]},
}
# --- stub
# APPROVALS = {"book_tickets": True, "cancel_order": True}
# --- end


def build_agent(model: BaseChatModel, tools: list[BaseTool]) -> CompiledStateGraph:
    # --- answer
    if unknown := APPROVALS.keys() - {each.name for each in tools}:
        raise ValueError(f"APPROVALS names tools that the agent does not have: {sorted(unknown)}")
    # --- end
    approval = HumanInTheLoopMiddleware(interrupt_on=APPROVALS, interrupt_mode="batched")
    return create_agent(model, tools, middleware=[approval], checkpointer=InMemorySaver())


def converse(agent: CompiledStateGraph, question: str, thread: dict, review: Callable[[dict], dict]) -> str:
    result = agent.invoke({"messages": [HumanMessage(question)]}, thread)
    # --- answer
    while "__interrupt__" in result:
        actions = result["__interrupt__"][0].value["action_requests"]
        result = agent.invoke(Command(resume={"decisions": [review(action) for action in actions]}), thread)
    # --- end
    return result["messages"][-1].text
