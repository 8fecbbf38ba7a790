import time

import pytest
from langchain.agents import create_agent
from langchain.tools import tool

from toolcourse.kit import ScriptedModel, call, say
from toolcourse.kit.checks import attempt, question, step, tool_messages

# What the service does, and what was seen of it, in the current run. The two tools are built only once.
failures, attempts, waits = [], [], []


def serve():
    attempts.append("tried")
    if failures:
        raise failures.pop(0)
    return "done"


@tool
def timetable() -> str:
    """Read the timetable."""
    return serve()


@tool
def refund() -> str:
    """Refund a ticket."""
    return serve()


@pytest.fixture(autouse=True)
def record_waits_instead_of_sleeping(monkeypatch):
    monkeypatch.setattr(time, "sleep", waits.append)


def meets(answer, name, *statuses, bug=None):
    """Run an agent in which this tool fails with each status in turn, and then works."""
    failures[:] = [bug] if bug else [answer.ServiceError(status) for status in statuses]
    attempts.clear()
    waits.clear()

    def result():
        model = ScriptedModel([call(name), say("{result}")])
        agent = create_agent(model, [timetable, refund], middleware=answer.failure_policy([timetable]))
        return tool_messages(agent.invoke(question("Go ahead."))["messages"])[-1]

    kind = "a read" if name == "timetable" else "not in `reads`"
    return attempt(f"{name} ({kind}), which fails with {repr(bug) if bug else list(statuses)}", result)


def tried(outcome):
    """The number of attempts, however the run ended."""
    return attempt(outcome.called, lambda: attempts).part("attempts", len)


@step(1)
def test_a_read_is_retried_with_growing_waits(answer):
    outcome = meets(answer, "timetable", 429, 500, 503)
    tried(outcome).equals(4, tip="All three statuses may pass. `max_retries` leaves out the first attempt.")
    outcome.part("waits", lambda _: [round(wait, 3) for wait in waits]).satisfies(
        lambda got: got == pytest.approx([0.5, 1, 2], rel=0.26),
        "waits within a quarter of 0.5, 1 and 2 seconds",
        tip="Set the first wait. Each later one is `backoff_factor` times the last.",
    )


@step(1)
def test_four_attempts_at_most(answer):
    tried(meets(answer, "timetable", *[502] * 5)).equals(
        4, tip="The first attempt counts as one of the four."
    )


@step(2)
def test_a_write_runs_once(answer):
    tried(meets(answer, "refund", 503)).equals(1, tip="It may have gone through. Say which tools to retry.")


@step(2)
def test_other_statuses_are_not_retried(answer):
    for status in (404, 499):
        tried(meets(answer, "timetable", status)).equals(
            1, tip="Waiting will not cure this. `retry_on` can be a function that looks at the status."
        )


@step(3)
def test_the_model_gets_a_safe_message(answer):
    for name, statuses in [("timetable", [504] * 5), ("refund", [409])]:
        meets(answer, name, *statuses).satisfies(
            lambda message: message.status == "error",
            'a ToolMessage with status "error"',
            tip="Which middleware turns an exception into a message, for every tool?",
        ).lacks(
            "SAMPLE-KEY",
            "tickets.example",
            tip="Write your own text. By default, the retries quote the exception when they give up.",
        ).contains(name, str(statuses[0]))


@step(4)
def test_a_bug_ends_the_run(answer):
    outcome = meets(answer, "timetable", bug=KeyError("fare"))
    outcome.raises(KeyError, tip="Test the exception's type in both layers, before you read its status.")
    tried(outcome).equals(1)
