"""Load tools for each request.

A search picks the tools for each question. That works until the traveller says "And tomorrow?", which matches
nothing, and the weather tool vanishes in the middle of the conversation.

`load_per_request(search, always)` returns middleware. `search` takes a text and returns tool names.

1. Offer only the tools named in `always` or found by searching for the traveller's latest message, in the
   order in which the agent has them. Ignore a name that the agent lacks: the search index may be out of date.
2. Also offer the tools that the model has called since the traveller's message before that one, if there is
   one. Tools that it called only before then drop out.
3. If `search` raises, offer every tool.

    "Weather in Suzhou?"  ->  get_weather (found), contact_support (always)
    "And tomorrow?"       ->  get_weather (called in the last turn), contact_support
"""

from collections.abc import Callable

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse, wrap_model_call
from langchain.messages import AIMessage, HumanMessage


def load_per_request(search: Callable[[str], list[str]], always: list[str]) -> AgentMiddleware:
    @wrap_model_call
    def load(request: ModelRequest, handler: Callable[[ModelRequest], ModelResponse]) -> ModelResponse:
        # --- answer
        messages = request.messages
        asked = [i for i, message in enumerate(messages) if isinstance(message, HumanMessage)]
        try:
            names = {*always, *search(messages[asked[-1]].text)}
        except Exception:
            return handler(request)
        for message in messages[min(asked[-2:]) :]:
            if isinstance(message, AIMessage):
                names.update(made["name"] for made in message.tool_calls)
        return handler(request.override(tools=[each for each in request.tools if each.name in names]))
        # --- stub
        # raise NotImplementedError
        # --- end

    return load
