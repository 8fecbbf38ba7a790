"""Stop a retry from charging twice.

Sometimes the payment service takes the money and its reply is lost. `ToolRetryMiddleware` then runs `pay`
again, and the traveller pays twice. The service acts once for each key, but `pay` keeps inventing keys.

1. Send a key that is the same when a call is retried, and different for every other call, even one for the
   same amount or with the same call id in another run.
2. Send a reference of the form "thread id/run id", so that support can trace a charge. Write "-" in place of
   either when the run has none.
3. Write `runtime_for`, so that `pay` can be tried with no agent. It returns a `ToolRuntime` whose
   `execution_info` has the given ids. The other fields can be anything that lets `pay` run.

    pay.invoke({"yuan": 73, "runtime": runtime_for("task-1", "li-monday", None)})
    ->  calls charge(73, key=..., reference="li-monday/-")
"""

from collections.abc import Callable
from uuid import uuid4

from langchain.messages import AIMessage
from langchain.tools import BaseTool, ToolRuntime, tool
from langgraph.runtime import ExecutionInfo


def make_pay(charge: Callable[..., None]) -> BaseTool:
    """The tool, around `charge`, which is the request to the payment service."""

    @tool
    def pay(yuan: int, runtime: ToolRuntime) -> str:
        """Charge the traveller's card."""
        charge(yuan, key=str(uuid4()), reference="")
        return f"Paid {yuan} yuan."

    return pay


def runtime_for(task_id: str, thread_id: str | None, run_id: str | None) -> ToolRuntime:
    # `ExecutionInfo` also requires a `checkpoint_id` and a `checkpoint_ns`. Any text will do for those.
    raise NotImplementedError
