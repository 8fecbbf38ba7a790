"""Use a tool, or admit that there is none.

When a lookup fails, the assistant answers from memory. Forcing a call stops that, but then a question about
hotels gets a train fare.

1. `decline_tool(tools)` returns a tool named `no_suitable_tool` with one argument, `request`. Its result ends
   the run, and reads as below, with the names of `tools` in their order.
2. `until_a_result` forces the model to call some tool until a call has succeeded since the traveller's latest
   message. From then on it forces nothing. A result with status "error" is not a success.
3. `build_agent` gives an agent with the tools, `no_suitable_tool`, the middleware, and a system prompt that
   mentions `no_suitable_tool` by name. It leaves the list `tools` as it was. Forced calls may all fail, so
   a run stops, without raising, after 4 requests to the model.

    decline_tool([get_fare, get_delay]).invoke({"request": "hotels"})
    ->  "I can't help with hotels. I can use: get_fare, get_delay."
"""

from collections.abc import Callable

from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware, ModelRequest, ModelResponse, wrap_model_call
from langchain.chat_models import BaseChatModel
from langchain.messages import HumanMessage, ToolMessage
from langchain.tools import BaseTool, tool
from langchain_core.runnables import Runnable


def decline_tool(tools: list[BaseTool]) -> BaseTool:
    # --- answer
    @tool(return_direct=True)
    def no_suitable_tool(request: str) -> str:
        """Tell the traveller that you cannot help. Use it when no other tool fits their request."""
        return f"I can't help with {request}. I can use: {', '.join(each.name for each in tools)}."

    return no_suitable_tool
    # --- stub
    # raise NotImplementedError
    # --- end


@wrap_model_call
def until_a_result(request: ModelRequest, handler: Callable[[ModelRequest], ModelResponse]) -> ModelResponse:
    # --- answer
    for message in reversed(request.messages):
        if isinstance(message, HumanMessage):
            break
        if isinstance(message, ToolMessage) and message.status == "success":
            return handler(request)
    # --- end
    return handler(request.override(tool_choice="any"))


def build_agent(model: BaseChatModel, tools: list[BaseTool]) -> Runnable:
    # --- answer
    prompt = "You are a rail travel assistant. If no other tool fits the request, call no_suitable_tool."
    middleware = [until_a_result, ModelCallLimitMiddleware(run_limit=4)]
    return create_agent(model, [*tools, decline_tool(tools)], system_prompt=prompt, middleware=middleware)
    # --- stub
    # return create_agent(model, tools)
    # --- end
