"""A conversation with an agent, in which each call and each result is shown as it happens."""

import itertools
from pathlib import Path
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware
from langchain.agents.middleware.model_call_limit import ModelCallLimitExceededError
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore

from toolcourse.errors import CourseError
from toolcourse.kit.display import lines_of
from toolcourse.student.screen import console
from toolcourse.student.trying.loading import Equipment, described

STYLES = {"model": "bold", "call": "yellow", "tool": "green", "error": "red"}


class Conversation:
    _thread: str
    _first_state: dict[str, Any]  # given with a thread's first question alone

    def __init__(self, model: BaseChatModel, equipment: Equipment, file: Path, limit: int) -> None:
        self._equipment, self._file, self._limit = equipment, file, limit
        self._agent: Any = create_agent(
            model,
            equipment.tools,
            middleware=[ModelCallLimitMiddleware(run_limit=limit, exit_behavior="error")],
            state_schema=equipment.state_schema,
            checkpointer=InMemorySaver(),
            store=InMemoryStore(),
        )
        self._threads = itertools.count(1)
        self._start_afresh()

    async def ask(self, question: str) -> bool:
        """Returns whether the agent came to an answer."""
        config: RunnableConfig = {"configurable": {"thread_id": self._thread}}
        given = {**self._first_state, "messages": [("user", question)]}
        self._first_state = {}
        try:
            async for update in self._agent.astream(
                given, config, context=self._equipment.context, stream_mode="updates"
            ):
                _show(update)
        except CourseError:
            raise
        except ModelCallLimitExceededError:
            console.print(f"Stopped at the limit of {self._limit} model calls for a question.", style="red")
        except (Exception, SystemExit) as error:
            console.print(f"The run ended with an error.\n{described(error, self._file)}", style="red")
        else:
            return True
        self._start_afresh()  # a call may be left without its result, and no provider takes that
        return False

    def _start_afresh(self) -> None:
        self._thread = f"try-{next(self._threads)}"
        self._first_state = self._equipment.state or {}


def _show(update: dict[str, Any]) -> None:
    for added in update.values():
        for change in added if isinstance(added, list) else [added]:  # a list where tools return commands
            messages = change.get("messages", []) if isinstance(change, dict) else []
            for message in messages:
                if isinstance(message, BaseMessage):
                    _print(message)


def _print(message: BaseMessage) -> None:
    for line in lines_of(message):
        # A tool's result may come from anywhere, and a terminal obeys control characters.
        text = "".join(each if each.isprintable() or each == "\n" else " " for each in str(line))
        console.print(text, style=STYLES.get(line.kind))
