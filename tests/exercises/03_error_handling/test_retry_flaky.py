import random
import time
from contextlib import suppress

import pytest
from langchain.agents import create_agent
from langchain.tools import ToolException, tool

from toolcourse.kit import ScriptedModel, call
from toolcourse.kit.checks import attempt, question, step, tool_messages

# What the service does, and what was seen of it, in the current run. The tools are built only once.
failures, attempts, waits = [], [], []


class ProxyError(Exception):
    """Not a ServiceError, although it has a status."""

    status = 503


def service_tool(name):
    @tool(name, return_direct=True)  # ending the run on the result saves a request
    def use_the_service() -> str:
        """Use the ticket service."""
        attempts.append(name)
        if failures:
            raise failures.pop(0)
        return "done"

    return use_the_service


TOOLS = [service_tool(name) for name in ("timetable", "refund_rules", "refund")]
READS = TOOLS[:2]


@pytest.fixture(autouse=True)
def record_waits_instead_of_sleeping(monkeypatch):
    monkeypatch.setattr(time, "sleep", waits.append)
    monkeypatch.setattr(random, "uniform", lambda low, high: (low + high) / 2)  # so that luck decides nothing


class Trial:
    """An agent with the answer's policy. Its model calls whichever tool the question names."""

    def __init__(self, answer, reads=READS):
        def build():
            model = ScriptedModel([lambda seen: call(seen.question)])
            return create_agent(model, TOOLS, middleware=answer.failure_policy(list(reads)))

        self.answer = answer
        self.policy = f"failure_policy([{', '.join(each.name for each in reads)}])"
        self.agent = attempt(f"an agent with {self.policy}", build).value

    def meets(self, name, *faults, may_end_the_run=False):
        """Have a tool fail with each status or exception in turn, and then work."""
        answer, agent = self.answer, self.agent

        def result():
            failures[:] = [answer.ServiceError(each) if isinstance(each, int) else each for each in faults]
            with suppress(answer.ServiceError if may_end_the_run else ()):
                return tool_messages(agent.invoke(question(name))["messages"])[-1]

        attempts.clear()
        waits.clear()
        return attempt(f"{name}, which fails with {list(faults)}, under {self.policy}", result)

    def tries(self, name, *statuses):
        """The number of attempts. Whether the last ServiceError ends the run is a matter for step 3."""
        return self.meets(name, *statuses, may_end_the_run=True).part("attempts", lambda _: len(attempts))


@step(1)
def test_a_read_is_retried_with_growing_waits(answer):
    trial = Trial(answer)
    for name, statuses in [("timetable", [429, 500, 503]), ("refund_rules", [501, 599, 520, 502, 502])]:
        tried = trial.tries(name, *statuses).satisfies(
            lambda got: got > 1,
            "a retry",
            tip=f"This is a read, and {statuses[0]} may pass. A retry needs to see the exception itself.",
        )
        tried.equals(4, tip="All of these statuses may pass. `max_retries` leaves out the first attempt.")
        tried.part("waits", lambda _: list(waits)).satisfies(
            lambda got: got == pytest.approx([0.5, 1, 2], rel=0.26),
            "waits within a quarter of 0.5, 1 and 2 seconds",
            tip="The first wait is `initial_delay`. Each later one is `backoff_factor` times the last.",
        )
    recovered = trial.meets("timetable", 504)
    recovered.part("result and attempts", lambda message: (message.text, len(attempts))).equals(("done", 2))


@step(2)
def test_anything_else_runs_once(answer):
    trial = Trial(answer)
    for status in (503, 429):
        trial.tries("refund", status).equals(1, tip="refund is not in `reads`, and may have gone through.")
    for status in (400, 404, 408, 430, 499):
        trial.tries("timetable", status).equals(
            1, tip=f"{status} is neither 429 nor 500 and above. `retry_on` can be a function."
        )


@step(2)
def test_with_no_reads_nothing_is_retried(answer):
    Trial(answer, reads=[]).tries("timetable", 503).equals(1, tip="This time, no tool is safe to run twice.")


@step(3)
def test_the_model_gets_a_safe_message(answer):
    trial = Trial(answer)
    tip = "Which middleware turns an exception into a message, for every tool and every status?"
    for name, status in [("timetable", 504), ("refund_rules", 404), ("refund", 409), ("refund", 500)]:
        trial.meets(name, *[status] * 5).if_raised(answer.ServiceError, tip).satisfies(
            lambda message: message.status == "error", 'a ToolMessage with status "error"'
        ).lacks(
            "SAMPLE-KEY",
            "tickets.example",
            tip="Write your own text. By default, the retries quote the exception when they give up.",
        ).contains(name, str(status))


@step(4)
def test_any_other_exception_ends_the_run(answer):
    trial = Trial(answer)
    tip = "This is no `ServiceError`. Test the exception's type in both layers, before you read its status."
    for name, error in [
        ("timetable", KeyError("fare")),
        ("timetable", ConnectionError("reset")),
        ("timetable", TimeoutError("no reply")),
        ("timetable", ProxyError("HTTP 503")),
        ("refund", ToolException("not handled")),
    ]:
        outcome = trial.meets(name, error).if_raised(AttributeError, tip, saying="'status'")
        outcome.raises(type(error), tip=tip).part("attempts", lambda _: len(attempts)).equals(1, tip=tip)


@step(3)
def test_failures_are_reported_when_there_are_no_reads(answer):
    Trial(answer, reads=[]).meets("refund", *[503] * 5).if_raised(
        answer.ServiceError, "With no reads there is nothing to retry, but a failure is still reported."
    ).contains("refund", "503")
