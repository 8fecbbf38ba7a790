import asyncio
from uuid import UUID

from langchain.agents import create_agent
from langchain.agents.middleware import ToolRetryMiddleware
from langchain.tools import ToolRuntime

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, question, step

PAY = call("pay", yuan=118)
SCRIPT = {"once": [PAY, say("Done.")], "twice": [together(PAY, PAY), say("Done.")]}


class PaymentService:
    """Records every request, and loses its reply to the first few."""

    def __init__(self, replies_lost=0):
        self.requests, self.replies_lost = [], replies_lost

    def charge(self, yuan, key, reference):
        self.requests.append({"yuan": yuan, "key": key, "reference": reference})
        if len(self.requests) <= self.replies_lost:
            raise TimeoutError


def paying(answer, called, runs, replies_lost=0):
    """Give one agent each (question, config) of `runs`. The result has each run's requests to the service."""

    def converse():
        service, by_run = PaymentService(replies_lost), []
        pay = answer.make_pay(service.charge)
        # Any other error must end the run, so that the feedback can show it.
        retry = ToolRetryMiddleware(retry_on=(TimeoutError,), initial_delay=0)
        agent = create_agent(ScriptedModel(SCRIPT), [pay], middleware=[retry])
        for text, config in runs:
            before = len(service.requests)
            send(agent, question(text), config, awaited=pay.coroutine)
            by_run.append(service.requests[before:])
        return by_run

    return attempt(called, converse)


def send(runnable, *given, awaited):
    return asyncio.run(runnable.ainvoke(*given)) if awaited else runnable.invoke(*given)


def thread(name):
    return {"configurable": {"thread_id": name}}


def count_keys(requests):
    return len({request["key"] for request in requests})


@step(1)
def test_each_call_has_one_key_of_its_own(answer):
    called = "pay(yuan=118), retried twice, then two such calls in one reply of a second run on that thread"
    runs = paying(answer, called, [("once", thread("a")), ("twice", thread("a"))], replies_lost=2)
    runs.part("requests in each run", lambda got: [len(each) for each in got]).equals(
        [3, 2], tip="`pay` makes one request, and lets a timeout escape so that the middleware can retry."
    )
    runs.part("different keys in the first run", lambda got: count_keys(got[0])).equals(
        1, tip="Make the key only from things that stay the same through a retry."
    )
    runs.part("different keys in the second run", lambda got: count_keys(got[1])).equals(
        2, tip="The service would skip a real payment. Calls in one reply share a run and a checkpoint."
    )
    runs.part("different keys in all", lambda got: count_keys(got[0] + got[1])).equals(
        3, tip="The service would skip a real payment. Call ids can repeat from one run to another."
    )


@step(2)
def test_the_reference_names_the_thread_and_the_run(answer):
    run_id = UUID(int=42)
    configs = [thread("Maya-3"), {"run_id": run_id}, thread("li-1") | {"run_id": run_id}]
    called = (
        f"pay(yuan=118) on thread 'Maya-3', then on no thread in run {run_id}, then on 'li-1' in that run"
    )
    runs = paying(answer, called, [("once", config) for config in configs])
    runs.part("references", lambda got: [requests[0]["reference"] for requests in got]).equals(
        ["Maya-3/-", f"-/{run_id}", f"li-1/{run_id}"],
        tip="`execution_info` has both ids, with None for one that is missing.",
    )
    runs.part("the amount", lambda got: got[0][0]["yuan"]).equals(118)


@step(3)
def test_a_runtime_by_hand(answer):
    for given in [("task-9", "wang-2", "run-5"), ("task-4", None, None)]:
        made = attempt(f"runtime_for{given}", lambda given=given: fields(answer.runtime_for(*given)))
        made.part("is a ToolRuntime", lambda got: got[0]).equals(True)
        made.part("execution_info's task, thread and run", lambda got: got[1]).equals(
            given, tip="Pass an `ExecutionInfo` with the ids, as they were given, as `execution_info`."
        )

    def pay_by_hand():
        pay = answer.make_pay(PaymentService().charge)
        runtime = answer.runtime_for("task-9", "wang-2", "run-5")
        return send(pay, {"yuan": 40, "runtime": runtime}, awaited=pay.coroutine)

    called = 'pay.invoke({"yuan": 40, "runtime": runtime_for("task-9", "wang-2", "run-5")})'
    tip = "The runtime is validated: `state` and `config` are dicts, and the writer is a function."
    attempt(called, pay_by_hand).if_raised(ValueError, tip, saying="\nruntime.").equals("Paid 40 yuan.")


def fields(runtime):
    info = getattr(runtime, "execution_info", None)
    return isinstance(runtime, ToolRuntime), info and (info.task_id, info.thread_id, info.run_id)
