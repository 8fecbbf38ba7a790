"""Guard the Approve button.

`Desk` stands between requests and an agent. For now, anyone can approve anything, any number of times.

1. `thread` gives each pair of user and chat a thread of its own, whatever characters the names hold, and the
   same one after a restart.
2. `approve` resumes that question with its own value and returns True. If the question is not waiting on
   that thread, it runs nothing and returns False. Approvals on one thread take turns, so of a double click
   only one resumes. Other threads do not wait for them. A run that raises can be approved again if its
   question is still waiting.

    await desk.approve("li", "trip", question)  ->  True, and False the second time
"""

import asyncio
import json

from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command


class Desk:
    def __init__(self, agent: CompiledStateGraph) -> None:
        self.agent = agent
        self.locks: dict[str, asyncio.Lock] = {}

    def thread(self, user: str, chat: str) -> dict:
        # --- answer
        return {"configurable": {"thread_id": json.dumps([user, chat])}}
        # --- stub
        # return {"configurable": {"thread_id": chat}}
        # --- end

    async def approve(self, user: str, chat: str, question: str) -> bool:
        thread = self.thread(user, chat)
        # --- answer
        async with self.locks.setdefault(thread["configurable"]["thread_id"], asyncio.Lock()):
            waiting = {pause.id: pause.value for pause in (await self.agent.aget_state(thread)).interrupts}
            if question not in waiting:
                return False
            await self.agent.ainvoke(Command(resume={question: waiting[question]}), thread)
        # --- stub
        # await self.agent.ainvoke(Command(resume={question: True}), thread)
        # --- end
        return True
