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

# --- answer
from collections.abc import Callable

# --- stub
# from collections.abc import Callable
# from uuid import uuid4
#
# --- end
from langchain.messages import AIMessage
from langchain.tools import BaseTool, ToolRuntime, tool
from langgraph.runtime import ExecutionInfo


def make_pay(charge: Callable[..., None]) -> BaseTool:
    """The tool, around `charge`, which is the request to the payment service."""

    @tool
    def pay(yuan: int, runtime: ToolRuntime) -> str:
        """Charge the traveller's card."""
        # --- answer
        info = runtime.execution_info
        replies = [message for message in runtime.state["messages"] if message.type == "ai"]
        key = f"{info.thread_id}/{replies[-1].id}/{runtime.tool_call_id}"
        charge(yuan, key=key, reference=f"{info.thread_id or '-'}/{info.run_id or '-'}")
        # --- stub
        # charge(yuan, key=str(uuid4()), reference="")
        # --- end
        return f"Paid {yuan} yuan."

    return pay


def runtime_for(task_id: str, thread_id: str | None, run_id: str | None) -> ToolRuntime:
    # `ExecutionInfo` also requires a `checkpoint_id` and a `checkpoint_ns`. Any text will do for those.
    # --- answer
    info = ExecutionInfo(
        checkpoint_id="", checkpoint_ns="", task_id=task_id, thread_id=thread_id, run_id=run_id
    )
    return ToolRuntime(
        state={"messages": [AIMessage("", id="reply-1")]},
        context=None,
        config={},
        stream_writer=print,
        tool_call_id="call_1",
        store=None,
        execution_info=info,
    )
    # --- stub
    # raise NotImplementedError
    # --- end
