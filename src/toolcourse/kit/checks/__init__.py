"""The vocabulary of a check: try something, then say what should have come of it.

    invoke(answer.fare, train="G1").contains("662", tip="Look the train up by its number.")

An expectation that is not met raises `Mismatch`, which the grader shows as called, got, expected and the tip.
If the attempt raised, every expectation but `raises` fails, and the error is what was got. A tip is
about a wrong result: advice about an error goes in `if_raised`, so that a crash for another reason gets none.
"""

from typing import Any

from toolcourse.kit.checks.agents import (
    agent_run,
    calls_in,
    in_agent,
    question,
    results,
    tool_messages,
    with_runtime,
)
from toolcourse.kit.checks.calls import ainvoke, invoke, refused, reply_to_call, spec, unhandled, whole_call
from toolcourse.kit.checks.outcome import CannotCheck, Mismatch, Outcome, describe
from toolcourse.kit.checks.probes import attempt, run


def step(number: int) -> Any:
    """`@step(2)` ties a check to step 2 of the task."""
    import pytest  # here, since an answer's process loads this package and has no use for pytest

    return pytest.mark.step(number)


__all__ = [
    "CannotCheck",
    "Mismatch",
    "Outcome",
    "agent_run",
    "ainvoke",
    "attempt",
    "calls_in",
    "describe",
    "in_agent",
    "invoke",
    "question",
    "refused",
    "reply_to_call",
    "results",
    "run",
    "spec",
    "step",
    "tool_messages",
    "unhandled",
    "whole_call",
    "with_runtime",
]
