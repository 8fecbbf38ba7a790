"""Put limits on an assistant.

One night the assistant went round in circles, booked forty seats and read out the whole timetable. Give it
limits that hold whatever the model does. It is run with `invoke` and keeps many conversations, so mind what
each limit counts.

1. Ask the model at most three times for each question, then end the run without an exception. The next
   question in the conversation gets three of its own.
2. Run the tool named `book` at most twice in a whole conversation. Refuse later calls with an error result,
   and let the run go on. Other tools have no such limit.
3. Cut any tool result of more than five lines to its first five, and add a sixth that counts the rest, as
   below. Leave shorter results as they are, and keep each result's status. A result's lines are those of
   `text.splitlines()`, whether its content is a string or a list of blocks.

    a result of 16 lines  ->  its first five lines, and then "[11 more not shown]"
"""

from collections.abc import Callable

from langchain.agents import create_agent
from langchain.agents.middleware import (
    ModelCallLimitMiddleware,
    ToolCallLimitMiddleware,
    ToolCallRequest,
    wrap_tool_call,
)
from langchain.chat_models import BaseChatModel
from langchain.messages import ToolMessage
from langchain.tools import BaseTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph.state import CompiledStateGraph


# --- answer
@wrap_tool_call
def first_lines(request: ToolCallRequest, handler: Callable) -> ToolMessage:
    result = handler(request)
    if not isinstance(result, ToolMessage):
        return result
    lines = result.text.splitlines()
    if len(lines) > 5:
        result.content = "\n".join([*lines[:5], f"[{len(lines) - 5} more not shown]"])
    return result


# --- end
def build_agent(model: BaseChatModel, tools: list[BaseTool]) -> CompiledStateGraph:
    # --- answer
    middleware = [
        ModelCallLimitMiddleware(run_limit=3),
        ToolCallLimitMiddleware(tool_name="book", thread_limit=2),
        first_lines,
    ]
    # --- stub
    # middleware = []
    # --- end
    return create_agent(model, tools, middleware=middleware, checkpointer=InMemorySaver())
