"""The finished assistant under pauses that its checks do not make: a double click, a server's questions."""

import asyncio
import runpy
from contextlib import asynccontextmanager

import pytest
from fastmcp import Context, FastMCP
from langgraph.types import Command
from mcp.types import ElicitRequest, ElicitRequestFormParams, ElicitRequestURLParams, InputRequiredResult

from toolcourse.course import catalog
from toolcourse.kit import ScriptedModel, call, rail, say, together
from toolcourse.kit.capstone import sample_web, station_server

[EXERCISE] = catalog.select(["personal_assistant"], catalog.exercises())
CAPSTONE = runpy.run_path(str(EXERCISE.root / EXERCISE.solution))
WHO = CAPSTONE["Traveller"]("u1", rail.TODAY)
BOOK = call("book", train="G7502", day="2027-03-15", seats=2)


@asynccontextmanager
async def assistant(step, server):
    with sample_web() as web:
        model = ScriptedModel([step, say("{results}")])
        async with CAPSTONE["open_assistant"](model, web, server, ":memory:") as agent:
            yield agent


@pytest.mark.parametrize("decisions", [["approve"], ["reject", "approve"], ["approve", "approve"]])
def test_two_approvals_at_once_store_each_ticket_once(decisions):
    async def double_click():
        thread = {"configurable": {"thread_id": "t"}}
        async with assistant(together(*[BOOK] * len(decisions)), station_server()) as agent:
            await agent.ainvoke({"messages": ["Book"]}, thread, context=WHO)
            resume = Command(resume={"decisions": [{"type": each} for each in decisions]})
            await asyncio.gather(*(agent.ainvoke(resume, thread, context=WHO) for _ in range(2)))
            return agent.store.search(WHO.namespace("tickets"))

    assert len(asyncio.run(double_click())) == decisions.count("approve")


def form(**fields):
    schema = {"type": "object", "properties": fields, "required": list(fields)}
    return ElicitRequestFormParams(message="About your bags.", requested_schema=schema)


@pytest.mark.parametrize(
    ("question", "typed", "heard"),
    [
        (form(size={"type": "string", "enum": ["small", "large"]}), ["huge", "large"], "{'size': 'large'}"),
        (form(bags={"type": "integer"}, wet={"type": "boolean"}), ["two", "2", "no"], "2, 'wet': False}"),
        (form(bags={"type": "integer"}), [""], "decline"),
        (form(), ["y"], "accept"),
        (ElicitRequestURLParams(message="Pay first.", url="https://pay.invalid/"), ["n"], "decline"),
    ],
)
def test_a_servers_questions_are_put_to_the_traveller(question, typed, heard):
    server = FastMCP("stations")

    @server.tool
    def find_lockers(station: str, ctx: Context) -> str | InputRequiredResult:
        """Find a locker."""
        if not ctx.input_responses:
            return InputRequiredResult(input_requests={"bags": ElicitRequest(params=question)})
        return f"{ctx.input_responses['bags'].action} {ctx.input_responses['bags'].content}"

    async def turn():
        lines = iter([*typed, *typed])
        both = together(call("find_lockers", station="Suzhou"), call("find_lockers", station="Beijing"))
        async with assistant(both, server) as agent:
            return await CAPSTONE["take_turn"](agent, WHO, "t", "Bags?", lambda _: next(lines), print)

    assert asyncio.run(turn()).count(heard) == 2
