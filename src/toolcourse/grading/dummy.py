"""An answer to no exercise, which uses what answers commonly do. Running it warms a process for real ones."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from langchain.agents import AgentState, create_agent
from langchain.agents.middleware import wrap_model_call, wrap_tool_call
from langchain.messages import ToolMessage
from langchain.tools import ToolRuntime, tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command
from pydantic import Field

from toolcourse.kit import ScriptedModel, call, say, together


@dataclass
class Caller:
    name: str


class Echoes(AgentState[Any]):
    last: str


@tool(parse_docstring=True)
def echo(text: str, times: Annotated[int, Field(ge=1)] = 1, case: Literal["upper"] | None = None) -> str:
    """Repeat the text.

    Args:
        text: What to repeat.
    """
    return text * times


@tool
def remember(text: str, runtime: ToolRuntime[Caller, Any]) -> Command[Any]:
    """Keep the text."""
    return Command(update={"last": text, "messages": [ToolMessage(text, tool_call_id=runtime.tool_call_id)]})


def build() -> Any:
    hooks: list[Any] = [
        wrap_tool_call(name="around_tools")(lambda request, handler: handler(request)),
        wrap_model_call(name="around_the_model")(lambda request, handler: handler(request)),
    ]
    script = [together(call("echo", text="a"), call("remember", text="b"), call("echo")), say("Done.")]
    kept: Any = {"checkpointer": InMemorySaver(), "store": InMemoryStore(), "state_schema": Echoes}
    return create_agent(
        ScriptedModel(script), [echo, remember], middleware=hooks, context_schema=Caller, **kept
    )
