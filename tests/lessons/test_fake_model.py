"""The fake model that readers copy runs a tool once, however the agent is run."""

import asyncio
import json

import pytest
from langchain.agents import create_agent
from langchain.messages import AIMessage
from langchain.tools import tool

from toolcourse.course.catalog import course_root

HEADER = "%%writefile fake_model.py\n"


def taught_in(lesson):
    cells = json.loads((course_root() / "chapters" / lesson).read_bytes())["cells"]
    [source] = [text for cell in cells if (text := "".join(cell["source"])).startswith(HEADER)]
    return source.removeprefix(HEADER).strip()


SOURCE = taught_in("11_testing_tools/01_tests_for_tools.ipynb")


async def astream(agent, question):
    return [item async for item in agent.astream(question, stream_mode="messages")]


WAYS = {
    "invoke": lambda agent, question: agent.invoke(question),
    "messages": lambda agent, question: list(agent.stream(question, stream_mode="messages")),
    "tools": lambda agent, question: list(agent.stream(question, stream_mode="tools")),
    "async": lambda agent, question: asyncio.run(astream(agent, question)),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("words", ["", "Let me check"])
def test_each_call_runs_once(way, words):
    names, runs = {}, []
    exec(SOURCE, names)

    @tool
    def ping(station: str) -> str:
        """Answer."""
        runs.append(station)
        return "pong"

    calls = [{"name": "ping", "args": {"station": each}, "id": each} for each in ("Suzhou", "杭州")]
    model = names["FakeModel"](messages=iter([AIMessage(words, tool_calls=calls), "Done."]))
    WAYS[way](create_agent(model, [ping]), {"messages": ["Go"]})
    assert sorted(runs) == ["Suzhou", "杭州"]


def test_every_copy_is_the_same():
    example = course_root() / "examples/rail_assistant/tests/fake_model.py"
    assert taught_in("14_shipping/05_testing_without_the_kit.ipynb") == SOURCE
    assert example.read_text(encoding="utf-8").strip() == SOURCE
