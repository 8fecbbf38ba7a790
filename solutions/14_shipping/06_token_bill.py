"""Add up what each conversation costs.

One `Bill` is passed as a callback to every run. A model call's start has `metadata["thread_id"]`.

1. `tokens` maps each thread to the sum of its replies' `total_tokens`, even when calls overlap. A reply with
   no usage counts as 0. `running` holds only the calls that have not ended.
2. `failures` maps a thread to the number of its model calls that failed. Threads with none are left out.
   A failed call has ended, and does not put its thread in `tokens`.

    bill.tokens  ->  {"li": 420, "maya": 95}
"""

from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.outputs import LLMResult


class Bill(BaseCallbackHandler):
    def __init__(self) -> None:
        self.tokens: dict[str, int] = {}
        self.failures: dict[str, int] = {}
        self.running: dict[UUID, str] = {}

    # --- answer
    def on_chat_model_start(self, serialized: dict, messages: list, *, run_id: UUID, **more: Any) -> None:
        self.running[run_id] = more["metadata"]["thread_id"]

    def on_llm_end(self, response: LLMResult, *, run_id: UUID, **more: Any) -> None:
        thread = self.running.pop(run_id)
        usage = response.generations[0][0].message.usage_metadata or {}
        self.tokens[thread] = self.tokens.get(thread, 0) + usage.get("total_tokens", 0)

    def on_llm_error(self, error: BaseException, *, run_id: UUID, **more: Any) -> None:
        thread = self.running.pop(run_id)
        self.failures[thread] = self.failures.get(thread, 0) + 1

    # --- stub
    # # Add the methods that LangChain calls when a model call starts, ends and fails.
    # --- end
