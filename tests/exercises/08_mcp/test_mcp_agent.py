from contextlib import asynccontextmanager
from functools import cache

from fastmcp import FastMCP
from fastmcp.exceptions import ToolError
from langchain.tools import tool

import toolcourse.kit.checks.mcp  # noqa: F401  (loads FastMCP once, and quietens its log)
from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import Outcome, attempt, step

QUESTION = "杭州到上海，两个人多少钱？"


@tool(response_format="content_and_artifact")
def fare(train: str) -> tuple[str, dict]:
    """Give the fare on a train."""
    return "73", {"source": "the local timetable"}


def double(amount: int) -> int:
    """Double an amount."""
    return amount * 2


def seats(train: str) -> dict:
    """Count the free seats on a train."""
    if train != "G7502":
        raise ToolError(f"No train {train}.")
    return {"train": train, "free": 120}


@tool("fare", response_format="content_and_artifact")
def tidy_fare(train: str) -> tuple[str, dict]:
    """Give the fare on a train."""
    return "73", {"structured_content": {"result": 73}}


@cache  # one run serves every check
def one_run(answer, tidy=False):
    """The outcome of `ask`, with the model and what the server saw. In a tidy run, every result has data."""
    events, by_the_end = [], []

    @asynccontextmanager
    async def lifespan(server):
        events.append("connect")
        try:
            yield
        finally:
            events.append("disconnect")

    failing = [] if tidy else [call("seats", train="G0")]
    model = ScriptedModel(
        [
            together(call("fare", train="G7502"), *failing, call("seats", train="G7502")),
            lambda seen: call("double", amount=int(seen.results[0])),
            say("一共 {result} 元。"),
        ]
    )

    async def converse():
        server = FastMCP("tickets", tools=[double, seats], lifespan=lifespan)
        try:
            return await answer.ask(model, server, [tidy_fare if tidy else fare], QUESTION)
        finally:
            by_the_end.extend(events)  # closing the event loop would disconnect too

    outcome = attempt("await ask(model, server with double and seats, [fare], question)", converse)
    return outcome, model, by_the_end


def finished(model):
    return len(model.requests) == 3


@step(1)
def test_answers_with_both_kinds_of_tool(answer):
    outcome, model, _ = one_run(answer)
    tip = "Put both kinds of tool in one list. MCP tools are async only, so await `ainvoke`."
    if outcome.error and finished(model):  # a slip in collecting the data is step 3's to report
        outcome, model, _ = one_run(answer, tidy=True)
        tip = "The agent finished, so look at what `ask` does next. Only a `ToolMessage` has an artifact."
    outcome.part("text", lambda reply: reply.text).equals("一共 146 元。", tip=tip)
    outcome.part("question", lambda _: model.requests[0].question).equals(QUESTION, "Pass the question on.")


@step(2)
def test_connects_once(answer):
    outcome, model, events = one_run(answer)
    outcome = Outcome(outcome.called, events, label="what the server saw") if finished(model) else outcome
    outcome.equals(
        ["connect", "disconnect"],
        tip="Await the agent inside an `async with` block, or every call connects anew.",
    )


@step(3)
def test_collects_the_servers_data(answer):
    outcome, _, _ = one_run(answer)
    outcome.part("data", lambda reply: reply.data).equals(
        [{"train": "G7502", "free": 120}, {"result": 146}],
        tip="Look in each tool message's artifact. A failed call has none, and a local tool's is different.",
    )
