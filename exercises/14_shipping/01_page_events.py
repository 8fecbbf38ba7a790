"""Decide what the page hears.

The stream carries things that were never meant for a traveller. Make `events` run the agent once, and yield:

1. {"type": "token", "text": ...} for each piece of text from the agent's own model, as it arrives. No empty
   pieces, no tool results, and nothing from a model that a tool or a `before_agent` hook asks.
2. {"type": "progress", "text": ...} for whatever a tool writes to the custom stream, unchanged and in order.
3. If the run raises any `Exception`, the events so far and then `FAILED`, which gives no details.
   A run that is cancelled has not failed: let the cancellation through.

    [event async for event in events(agent, "Hello")]  ->  [{"type": "token", "text": "Hello."}]
"""

from collections.abc import AsyncIterator

from langgraph.graph.state import CompiledStateGraph

FAILED = {"type": "error", "text": "Something went wrong."}


async def events(agent: CompiledStateGraph, text: str) -> AsyncIterator[dict]:
    request = {"messages": [("user", text)]}
    async for piece, _origin in agent.astream(request, stream_mode="messages"):
        yield {"type": "token", "text": piece.text}
