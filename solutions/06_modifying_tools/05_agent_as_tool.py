"""Turn an agent into a tool.

The assistant is getting specialists for planning, refunds and lost property. Write the adapter once, for
agents that have no checkpointer and need only `messages`.

1. `as_tool` returns a tool with the given name and description, and one argument, `request`. It gives the
   request to the agent as a new conversation, and the calling model gets only the text of the last message.
2. For our logs, the tool's artifact is a list of the names of the tools that the agent called, in order.
3. We did not write these agents, and cannot add middleware to them. Run each with a `recursion_limit` of
   `MAX_STEPS`. If it gets that far, or raises `ModelCallLimitExceededError` at a limit of its own, give an
   error result that asks for a "simpler" request. Catch no other exception.

    as_tool(planner, "plan_journey", "Plan a rail journey.").invoke({"request": "Suzhou to Hangzhou"})
      ->  "Take G7214, then D3125."
"""

from langchain.agents.middleware.model_call_limit import ModelCallLimitExceededError
from langchain.messages import AIMessage, HumanMessage
from langchain.tools import BaseTool, ToolException, tool
from langchain_core.runnables import Runnable
from langgraph.errors import GraphRecursionError

MAX_STEPS = 40  # a round of tool calls takes two steps, or four with a model call limit


def as_tool(agent: Runnable, name: str, description: str) -> BaseTool:
    # --- answer
    @tool(name, description=description, response_format="content_and_artifact")
    def delegate(request: str) -> tuple[str, list[str]]:
        try:
            result = agent.invoke({"messages": [HumanMessage(request)]}, {"recursion_limit": MAX_STEPS})
        except (GraphRecursionError, ModelCallLimitExceededError) as error:
            raise ToolException("The specialist did not finish. Try a simpler request.") from error
        replies = [message for message in result["messages"] if isinstance(message, AIMessage)]
        return result["messages"][-1].text, [made["name"] for reply in replies for made in reply.tool_calls]

    delegate.handle_tool_error = True
    return delegate
    # --- stub
    # @tool
    # def delegate(request: str) -> str:
    #     """Ask a specialist."""
    #     return request
    #
    # return delegate
    # --- end
