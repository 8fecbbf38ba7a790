"""Conversations: whose they are, what they are waiting for, and a run as events for the page."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator
from typing import Any, Literal
from weakref import WeakValueDictionary

from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command
from pydantic import BaseModel

from assistant.call_log import CallLog
from assistant.identity import Traveller

logger = logging.getLogger(__name__)
Event = dict[str, Any]


class Response(BaseModel):
    """The answer to one question from an MCP server."""

    action: Literal["accept", "decline", "cancel"]
    content: dict[str, str | int | float | bool | list[str]] | None = None


class Decision(BaseModel):
    """The traveller's reply to one interrupt: `approve` for a booking, `responses` for a server."""

    id: str
    approve: bool = False
    responses: dict[str, Response] = {}

    def resume_value(self, question: dict) -> Any:
        if question["type"] == "approval":
            return question if self.approve else False
        declined = Response(action="decline")
        keys = [asked["key"] for asked in question["requests"]]
        return {"responses": {key: self.responses.get(key, declined).model_dump() for key in keys}}


class Chat:
    """One conversation of one traveller."""

    # One run at a time on a thread. This holds within a process: see the README before you start several.
    locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def __init__(self, agent: CompiledStateGraph, traveller: Traveller, name: str) -> None:
        self.agent, self.traveller = agent, traveller
        thread_id = json.dumps([traveller.id, name])  # so that nobody can name another's thread
        self.config = {"configurable": {"thread_id": thread_id}, "callbacks": [CallLog()]}
        self.lock = self.locks.setdefault(thread_id, asyncio.Lock())

    async def view(self) -> Event:
        """What the page should show: the words so far, and the questions that are waiting, by id."""
        state = await self.agent.aget_state(self.config)
        spoken = [each for each in state.values.get("messages", []) if each.type != "tool" and each.text]
        return {
            "type": "view",
            "messages": [{"from": each.type, "text": each.text} for each in spoken],
            "questions": {pause.id: pause.value for pause in state.interrupts},
        }

    async def say(self, text: str) -> AsyncIterator[Event]:
        async with self.lock:
            if (await self.view())["questions"]:
                yield {"type": "error", "text": "Please answer the question first."}
            else:
                async for event in self._run({"messages": [("user", text)]}):
                    yield event
            yield await self.view()

    async def decide(self, decision: Decision) -> AsyncIterator[Event]:
        async with self.lock:
            # The second click of a double click finds nothing waiting, and is only shown the result.
            if question := (await self.view())["questions"].get(decision.id):
                async for event in self._run(Command(resume={decision.id: decision.resume_value(question)})):
                    yield event
            yield await self.view()

    async def _run(self, request: dict | Command) -> AsyncIterator[Event]:
        modes = ["messages", "tools", "custom"]
        try:
            async for mode, data in self.agent.astream(
                request, self.config, context=self.traveller, stream_mode=modes, durability="sync"
            ):
                if mode == "custom":
                    yield {"type": "progress", "text": data}
                elif mode == "tools" and data["event"] == "tool-started":
                    yield {"type": "progress", "text": f"Running {data['tool_name']}"}
                elif mode == "messages" and data[1]["langgraph_node"] == "model" and data[0].text:
                    yield {"type": "token", "text": data[0].text}
        except Exception:
            logger.exception("A run failed.")  # the details may hold secrets, so they stay here
            yield {
                "type": "error",
                "text": "Something went wrong. If you were booking, ask for your tickets.",
            }
