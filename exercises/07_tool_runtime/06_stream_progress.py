"""Show a slow search as it goes.

Comparing fares takes one slow request for each train, and the screen stays blank until the last.

1. After each request, and before the next, have `cheapest` write {"done": 1, "total": 3, "best": "G1"} to the
   custom stream: how many trains are done, out of how many, and the cheapest so far. Its result is unchanged.
2. Make `follow` yield a line such as "1/3 best so far G1" for each of those events, at the time that it
   arrives. Other tools write other things to the same stream: pass over whatever is not a dict with "done".
3. Have `follow` end by yielding the model's final answer, and nothing else that the model or the tools said.
   It runs the agent only once.

    list(follow(agent, "G1 or G15?"))  ->  ["1/2 best so far G1", "2/2 best so far G15", "Take G15."]
"""

from collections.abc import Callable, Iterator
from typing import Annotated

from langchain.tools import BaseTool, ToolRuntime, tool
from langgraph.graph.state import CompiledStateGraph
from pydantic import Field


def make_cheapest(fare_of: Callable[[str], int]) -> BaseTool:
    """The tool, around `fare_of`, which is the slow request."""

    @tool
    def cheapest(trains: Annotated[list[str], Field(min_length=1)], runtime: ToolRuntime) -> str:
        """Find the cheapest of several trains."""
        fares = {}
        for train in trains:
            fares[train] = fare_of(train)
        best = min(fares, key=fares.get)
        return f"{best}, at {fares[best]} yuan"

    return cheapest


def follow(agent: CompiledStateGraph, text: str) -> Iterator[str]:
    """Ask the agent, and yield the lines to put on the screen."""
    for update in agent.stream({"messages": [("user", text)]}, stream_mode="updates"):
        yield str(update)
