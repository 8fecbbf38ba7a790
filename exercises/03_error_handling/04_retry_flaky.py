"""Retry what may pass, and nothing else.

The ticket service fails with an HTTP status. With the default retries the assistant has booked one seat three
times, kept asking for a train that does not exist, and shown a traveller our key. Repair `failure_policy`,
which returns the middleware for an agent that is run with `invoke`. `reads` are those of the agent's tools
that are safe to run twice. There may be none.

1. When one of `reads` raises a `ServiceError` with status 429, or 500 and above, try again: four attempts in
   all, after waits of about 0.5, 1 and 2 seconds. Leave the waiting to `ToolRetryMiddleware`.
2. Run anything else only once: a tool that is not in `reads`, or one that fails with another status.
3. When any tool ends in a `ServiceError`, give the model an error result with the tool's name and the status,
   and none of the exception's text.
4. Let any other exception end the run, with no retry.

    create_agent(model, [seats_left, book], middleware=failure_policy([seats_left]))
    # If `book` raises ServiceError(503), the model reads: "book failed with status 503."
"""

from langchain.agents.middleware import (
    AgentMiddleware,
    ToolCallRequest,
    ToolErrorMiddleware,
    ToolRetryMiddleware,
)
from langchain.tools import BaseTool


class ServiceError(Exception):
    def __init__(self, status: int) -> None:
        super().__init__(f"HTTP {status} from https://tickets.example/?key=SAMPLE-KEY")
        self.status = status


def failure_policy(reads: list[BaseTool]) -> list[AgentMiddleware]:
    return [ToolRetryMiddleware()]
