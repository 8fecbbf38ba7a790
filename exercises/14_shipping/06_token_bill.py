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

    # Add the methods that LangChain calls when a model call starts, ends and fails.
