"""The agent: its prompt, its limits, and what it does when a model or a tool fails."""

from collections.abc import Callable, Sequence

from langchain.agents import create_agent
from langchain.agents.middleware import (
    ModelCallLimitMiddleware,
    ModelFallbackMiddleware,
    ModelRequest,
    ModelResponse,
    ModelRetryMiddleware,
    ToolErrorMiddleware,
    wrap_model_call,
)
from langchain.chat_models import BaseChatModel
from langchain.messages import ToolMessage
from langchain.tools import ToolException
from langchain_core.exceptions import ModelError
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph.state import CompiledStateGraph

from assistant.identity import Traveller
from assistant.stations import Stations
from assistant.tickets import TicketOffice
from assistant.tools import make_tools

PROMPT = "You are a rail travel assistant. Take every train and fare from a tool. Reply briefly."
CUT_SHORT = "This call was cut short, and may or may not have taken effect. Check before you repeat it."


def may_pass(error: Exception) -> bool:
    """Whether the provider is busy or out of reach, as opposed to our request being wrong."""
    return isinstance(error, ModelError) and error.is_retryable


@wrap_model_call
async def close_open_calls(request: ModelRequest, handler: Callable) -> ModelResponse:
    """A crash or a closed page can leave a call with no result, which a provider would refuse."""
    messages, missing = [], {}
    for message in request.messages:
        if message.type == "tool":
            missing.pop(message.tool_call_id, None)
        else:
            messages += missing.values()
            ids = [call["id"] for call in message.tool_calls] if message.type == "ai" else []
            missing = {each: ToolMessage(CUT_SHORT, tool_call_id=each, status="error") for each in ids}
        messages.append(message)
    return await handler(request.override(messages=messages))


async def build_agent(
    models: Sequence[BaseChatModel],
    office: TicketOffice,
    stations: Stations,
    checkpointer: BaseCheckpointSaver,
) -> CompiledStateGraph:
    """The first of `models` answers. The others take over, in order, when it is down."""
    model, *spares = models
    fallback = [ModelFallbackMiddleware(*spares, fallback_on=may_pass)] if spares else []
    return create_agent(
        model,
        [*make_tools(office), *await stations.tools()],
        system_prompt=PROMPT,
        middleware=[
            ModelCallLimitMiddleware(run_limit=8),
            close_open_calls,
            *fallback,
            ModelRetryMiddleware(max_retries=2, retry_on=may_pass, on_failure="error", initial_delay=0.5),
            ToolErrorMiddleware(lambda error, _: str(error) if isinstance(error, ToolException) else None),
            stations.middleware(),
        ],
        context_schema=Traveller,
        checkpointer=checkpointer,
    )
