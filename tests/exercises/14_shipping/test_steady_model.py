import time
from dataclasses import replace

from langchain.agents import create_agent
from langchain_core.exceptions import (
    ModelAuthenticationError,
    ModelError,
    ModelRateLimitError,
    ModelTimeoutError,
)

from toolcourse.kit import ScriptedModel, say
from toolcourse.kit.checks import attempt, step


class Overloaded(ModelError):
    is_retryable = True


class OutOfCredit(ModelRateLimitError):
    is_retryable = False


class NotFromAModel(Exception):
    is_retryable = True


def outages(answer, *runs, delay=0):
    """Ask one agent a question for each run, whose requests raise that run's errors in turn."""

    def converse():
        logs, faults = [], []

        def model(name):
            def reply(seen):
                logs[-1].append(name)
                if faults:
                    raise faults.pop(0)("down")
                return say("Hello.")

            return ScriptedModel(reply)

        agent = create_agent(model("main"), middleware=answer.steady(model("spare"), delay))
        for errors in runs:
            logs.append([])
            faults[:] = errors
            try:
                logs[-1].append(agent.invoke({"messages": ["Hi."]})["messages"][-1].text)
            except tuple(errors) as error:
                logs[-1].append(f"raised {type(error).__name__}")
        return logs

    return attempt("a run whose first request times out", converse)


def expect(answer, *cases):
    got = outages(answer, *(errors for errors, _, _ in cases))
    for n, (errors, log, tip) in enumerate(cases):
        names = ", ".join(error.__name__ for error in errors)
        run = replace(got, called=f"run {n + 1} of one agent, whose requests raise {names}")
        run.part("who was asked, and the end", lambda logs, n=n: logs[n]).equals(log, tip=tip)


@step(1)
def test_retries_and_then_falls_back(answer):
    main, spare = ["main"] * 3, ["spare"] * 3
    expect(
        answer,
        ([ModelRateLimitError] * 3, [*main, "spare", "Hello."], ""),
        ([ModelTimeoutError] * 2, [*main, "Hello."], "Every new request starts with the main model."),
        ([Overloaded] * 5, [*main, *spare, "Hello."], "This is a `ModelError` whose `is_retryable` is true."),
        ([ModelTimeoutError] * 6, [*main, *spare, "raised ModelTimeoutError"], ""),
    )


@step(1)
def test_waits_as_long_as_it_is_told(answer, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", lambda seconds: waits.append(seconds))
    monkeypatch.setattr(answer, "sleep", lambda seconds: waits.append(seconds), raising=False)
    got = outages(answer, [ModelTimeoutError], delay=40.0)
    # The retry middleware varies each wait by up to a quarter.
    got.part(
        "with delay=40, the seconds waited before the second try", lambda _: round(sum(waits))
    ).satisfies(
        lambda seconds: 30 <= seconds <= 50, "about 40", tip="`delay` is the retry's `initial_delay`."
    )


@step(2)
def test_other_errors_end_the_run(answer):
    tip = "Retry, and fall back, only on an error that is a `ModelError` and has a true `is_retryable`."
    others = [ModelAuthenticationError, OutOfCredit, NotFromAModel, TimeoutError, ConnectionError, KeyError]
    expect(
        answer,
        *(([error], ["main", f"raised {error.__name__}"], tip) for error in others),
        ([ModelTimeoutError, OutOfCredit], ["main", "main", "raised OutOfCredit"], tip),
        ([*[ModelTimeoutError] * 3, OutOfCredit], [*["main"] * 3, "spare", "raised OutOfCredit"], ""),
    )
