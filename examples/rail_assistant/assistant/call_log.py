"""One line of JSON for each call of a model or a tool. It holds nothing that anybody said."""

import json
import logging
import time
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.outputs import LLMResult
from langgraph.errors import GraphInterrupt

logger = logging.getLogger(__name__)


class CallLog(BaseCallbackHandler):
    def __init__(self) -> None:
        self.running: dict[UUID, tuple[dict, float]] = {}

    def on_chat_model_start(self, serialized: dict, messages: list, *, run_id: UUID, **more: Any) -> None:
        self.start(run_id, more["metadata"].get("ls_model_name", "model"), more["metadata"])

    def on_tool_start(self, serialized: dict, input_str: str, *, run_id: UUID, **more: Any) -> None:
        self.start(run_id, serialized["name"], more["metadata"])

    def on_llm_end(self, response: LLMResult, *, run_id: UUID, **more: Any) -> None:
        usage = response.generations[0][0].message.usage_metadata or {}
        self.finish(
            run_id, "success", tokens_in=usage.get("input_tokens"), tokens_out=usage.get("output_tokens")
        )

    def on_tool_end(self, output: Any, *, run_id: UUID, **more: Any) -> None:
        self.finish(run_id, getattr(output, "status", "success"))

    def on_llm_error(self, error: BaseException, *, run_id: UUID, **more: Any) -> None:
        self.finish(run_id, type(error).__name__)

    def on_tool_error(self, error: BaseException, *, run_id: UUID, **more: Any) -> None:
        self.finish(run_id, "paused" if isinstance(error, GraphInterrupt) else type(error).__name__)

    def start(self, run_id: UUID, name: str, metadata: dict) -> None:
        self.running[run_id] = {"thread": metadata.get("thread_id"), "name": name}, time.monotonic()

    def finish(self, run_id: UUID, outcome: str, **tokens: int | None) -> None:
        entry, began = self.running.pop(run_id)
        seconds = round(time.monotonic() - began, 3)
        logger.info(json.dumps({**entry, "outcome": outcome, "seconds": seconds, **tokens}))
