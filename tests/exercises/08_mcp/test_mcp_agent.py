from contextlib import asynccontextmanager
from functools import cache

from fastmcp import FastMCP
from fastmcp.exceptions import ToolError
from langchain.tools import tool

import toolcourse.kit.checks.mcp  # noqa: F401  (loads FastMCP once, and quietens its log)
from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import attempt, step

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


@cache  # one run serves every check
def one_run(answer):
    events = []

    @asynccontextmanager
    async def lifespan(server):
        events.append("connect")
        try:
            yield
        finally:
            events.append("disconnect")

    model = ScriptedModel(
        [
            together(call("fare", train="G7502"), call("seats", train="G0"), call("seats", train="G7502")),
            lambda seen: call("double", amount=int(seen.results[0])),
            say("一共 {result} 元。"),
        ]
    )

    async def converse():
        server = FastMCP("tickets", tools=[double, seats], lifespan=lifespan)
        reply = await answer.ask(model, server, [fare], QUESTION)
        return {"reply": reply, "events": list(events), "asked": model.requests[0].question}

    return attempt("await ask(model, server with double and seats, [fare], question)", converse)


@step(1)
def test_answers_with_both_kinds_of_tool(answer):
    tip = "Put both kinds of tool in one list. MCP tools are async only, so await `ainvoke`."
    one_run(answer).part("text", lambda run: run["reply"].text).equals("一共 146 元。", tip=tip)
    one_run(answer).part("question", lambda run: run["asked"]).equals(QUESTION, tip="Pass the question on.")


@step(2)
def test_connects_once(answer):
    one_run(answer).part("what the server saw", lambda run: run["events"]).equals(
        ["connect", "disconnect"], tip="Outside an `async with` block, every call makes its own connection."
    )


@step(3)
def test_collects_the_servers_data(answer):
    one_run(answer).part("data", lambda run: run["reply"].data).equals(
        [{"train": "G7502", "free": 120}, {"result": 146}],
        tip="Look in each tool message's artifact. A failed call has none, and a local tool can have one.",
    )
