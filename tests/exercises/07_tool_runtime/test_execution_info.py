from uuid import UUID

from langchain.agents import create_agent
from langchain.agents.middleware import ToolRetryMiddleware
from langchain.tools import ToolRuntime

from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, question, run, step

PAY = call("pay", yuan=118)


class PaymentService:
    """Records every request, and loses its reply to the first few."""

    def __init__(self, replies_lost=0):
        self.requests, self.replies_lost = [], replies_lost

    def charge(self, yuan, key, reference):
        self.requests.append({"yuan": yuan, "key": key, "reference": reference})
        if len(self.requests) <= self.replies_lost:
            raise TimeoutError

    def distinct_keys(self):
        return len({request["key"] for request in self.requests})


def paying(answer, service, first_reply, configs, called):
    def converse():
        retry = ToolRetryMiddleware(initial_delay=0)
        model = ScriptedModel([first_reply, say("Done.")])
        agent = create_agent(model, [answer.make_pay(service.charge)], middleware=[retry])
        for config in configs:
            agent.invoke(question("Pay."), config)
        return service

    return attempt(called, converse)


def thread(name):
    return {"configurable": {"thread_id": name}}


@step(1)
def test_a_retry_sends_the_same_key(answer):
    paying(answer, PaymentService(2), PAY, [thread("a")], "pay(yuan=118), retried twice").part(
        "requests, and different keys", lambda service: (len(service.requests), service.distinct_keys())
    ).equals((3, 1), tip="Which field of `runtime.execution_info` stays the same through a retry?")


@step(1)
def test_every_other_call_has_its_own_key(answer):
    called = "pay(yuan=118) twice in one reply, in each of two runs"
    paying(answer, PaymentService(), together(PAY, PAY), [{}, {}], called).part(
        "different keys", PaymentService.distinct_keys
    ).equals(4, tip="The service would skip a real payment. Call ids can repeat from one run to another.")


@step(2)
def test_the_reference_names_the_thread_and_the_run(answer):
    run_id = UUID(int=42)
    called = f"pay(yuan=118) on thread 'maya-3' with no run id, then on no thread in run {run_id}"
    paying(answer, PaymentService(), PAY, [thread("maya-3"), {"run_id": run_id}], called).part(
        "amounts and references",
        lambda service: [(each["yuan"], each["reference"]) for each in service.requests],
    ).equals(
        [(118, "maya-3/-"), (118, f"-/{run_id}")], tip="`execution_info` has None for an id that is missing."
    )


@step(3)
def test_a_runtime_by_hand(answer):
    made = run(answer.runtime_for, "task-9", "wang-2", "run-5")
    made.satisfies(lambda got: isinstance(got, ToolRuntime), "a ToolRuntime", tip="Six fields are required.")
    made.part("execution_info's task, thread and run", ids).equals(
        ("task-9", "wang-2", "run-5"), tip="Pass an `ExecutionInfo` as `execution_info`."
    )
    attempt(
        'pay.invoke({"yuan": 40, "runtime": runtime_for("task-9", "wang-2", "run-5")})',
        lambda: answer.make_pay(PaymentService().charge).invoke({"yuan": 40, "runtime": made.value}),
    ).equals(
        "Paid 40 yuan.",
        tip="The runtime is validated: `state` and `config` are dicts, the writer a function.",
    )


def ids(runtime):
    info = runtime.execution_info
    return info.task_id, info.thread_id, info.run_id
