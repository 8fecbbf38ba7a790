from contextlib import asynccontextmanager
from functools import cache

from fastmcp import FastMCP
from fastmcp.exceptions import ToolError
from langchain_core.tools import StructuredTool

import toolcourse.kit.checks.mcp  # noqa: F401  (the grader then warms FastMCP, and quietens its log)
from toolcourse.kit import ScriptedModel, call, say, together
from toolcourse.kit.checks import Outcome, attempt, step

QUESTION = "杭州到上海，两个人多少钱？"


def double(amount: int) -> int:
    """Double an amount."""
    return amount * 2


def seats(train: str) -> dict:
    """Count the free seats on a train."""
    if train == "G0":
        raise ToolError(f"No train {train}.")
    return {"train": train, "free": 120} if train == "G7502" else {}


def notice():
    """Read today's notice. With no return type, the server sends words and no data."""
    return "No delays."


def local_tool(name, artifact):
    return StructuredTool(
        name=name,
        description="Give a fare.",
        args_schema={"type": "object", "properties": {}},
        func=lambda: ("73", artifact),
        response_format="content_and_artifact",
    )


@cache  # one run serves every check
def one_run(answer, tidy=False):
    """The outcome of `ask`, and what was seen meanwhile. In a tidy run, every result has data."""
    seen = {}
    calls = [call("fare"), call("seats", train="G7502"), call("seats", train="G7502")]
    if not tidy:
        calls += [call("seats", train="G0"), call("notice"), call("seats", train="G15"), call("child_fare")]
    script = [
        together(*calls),
        lambda conversation: call("double", amount=int(conversation.results[0])),
        say("一共 {result} 元。"),
    ]

    async def converse():
        events = []

        @asynccontextmanager
        async def lifespan(server):
            events.append("connect")
            try:
                yield
            finally:
                events.append("disconnect")

        server = FastMCP("tickets", tools=[double, seats, notice], lifespan=lifespan)
        like_a_servers = {"structured_content": {"result": 73}}
        artifact = like_a_servers if tidy else {"source": "the local timetable"}
        local_tools = [local_tool("fare", artifact), local_tool("child_fare", like_a_servers)]
        model = ScriptedModel(script, output_version="v1")  # replies in content blocks
        try:
            reply = await answer.ask(model, server, local_tools, QUESTION)
            return {"text": reply.text, "data": reply.data}
        finally:
            seen["events"] = list(events)  # closing the event loop would disconnect too
            seen["local tools"] = [each.name for each in local_tools]
            seen["requests"] = [(each.question, sorted(each.tool_names)) for each in model.requests]

    called = "await ask(model, server with double, seats and notice, [fare, child_fare], question)"
    blocks = "An MCP result's `content` is a list of blocks. Its data is in the message's `artifact`."
    outcome = (
        attempt(called, converse)
        .if_raised(TypeError, blocks, saying="JSON object must be str, bytes or bytearray, not list")
        .if_raised(
            AttributeError,
            "Only a `ToolMessage` has an artifact.",
            saying="Message' object has no attribute 'artifact'",
        )
    )
    return outcome, seen


def finished(seen):
    return len(seen["requests"]) >= 3


@step(1)
def test_answers_with_both_kinds_of_tool(answer):
    outcome, seen = one_run(answer)
    if outcome.error and finished(seen):  # a slip in collecting the data is step 3's to report
        outcome, seen = one_run(answer, tidy=True)
    outcome.part("text", lambda reply: reply["text"]).equals(
        "一共 146 元。", tip="The final words are the `text` of the run's last message."
    )
    outcome.part("question", lambda _: seen["requests"][0][0]).equals(QUESTION, "Pass the question on.")
    outcome.part("tools offered", lambda _: seen["requests"][0][1]).equals(
        ["child_fare", "double", "fare", "notice", "seats"], tip="Put both kinds of tool in one list."
    )
    outcome.part("requests to the model", lambda _: len(seen["requests"])).equals(
        3, tip="One run makes three requests here. A second would repeat every tool call."
    )
    outcome.part("`local_tools` afterwards", lambda _: seen["local tools"]).equals(
        ["fare", "child_fare"], tip="The caller will use that list again. Make a new one."
    )


@step(2)
def test_connects_once(answer):
    outcome, seen = one_run(answer)
    if finished(seen):  # an error after that is shown by step 1 or 3
        outcome = Outcome(outcome.called)
    outcome.part("what the server saw", lambda _: seen["events"]).equals(
        ["connect", "disconnect"], tip="List the tools and await the agent inside one `async with` block."
    )


@step(3)
def test_collects_the_servers_data(answer):
    outcome, _ = one_run(answer)
    free = {"train": "G7502", "free": 120}
    outcome.part("data", lambda reply: list(reply["data"])).equals(
        [free, free, {}, {"result": 146}],
        tip="The server gave one result twice, an error, words with no data, an empty dict and a number. "
        "The local tools' results have artifacts too, and one looks like a server's.",
    )


@step(3)
def test_keeps_no_data_from_an_earlier_question(answer):
    earlier, _ = one_run(answer)

    async def greet():
        reply = await answer.ask(ScriptedModel([say("Hello.")]), FastMCP("empty"), [], "Hello.")
        return list(reply.data)

    outcome = attempt("another question, for which no tool is called", greet).after(earlier)
    outcome.part("data", list).equals([], tip="Each question has data of its own.")
