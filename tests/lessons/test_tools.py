"""The tools of chapters 5 and 6 are there to be copied, so their cells meet cases that no lesson shows."""

import time

import pytest
from langchain.tools import tool
from langchain_core.tools import StructuredTool
from pydantic import BaseModel, ValidationError

from toolcourse.authoring.cells import run_lesson
from toolcourse.kit import ScriptedModel, call, say


@pytest.mark.parametrize("target", ["", "USD,GBP", "USD\n"])
def test_convert_takes_exactly_one_currency(target):
    lesson = run_lesson("05_*/02_*.ipynb", "RATES_URL =", "def get_json(", "def make_convert(")
    with pytest.raises(ValidationError):
        lesson.make_convert(lesson.rate_client).invoke(lesson.fare | {"target": target})


def test_cached_passes_on_nested_arguments_and_return_direct():
    class Leg(BaseModel):
        origin: str

    asked = []

    @tool(return_direct=True)
    def start(leg: Leg) -> str:
        """Say where a leg starts."""
        asked.append(leg.origin)
        return leg.origin

    marks = "def report(", "class RecentSearch(", "def cached("
    lesson = run_lesson("06_*/02_*.ipynb", *marks, time=time, StructuredTool=StructuredTool)
    thrifty = lesson.cached(start, seconds=60, clock=lambda: 0)
    cities = ["杭州", "Suzhou", "杭州"]
    assert [thrifty.invoke({"leg": {"origin": city}}) for city in cities] == cities
    assert asked == ["杭州", "Suzhou"]
    assert thrifty.return_direct


def test_a_chat_returns_only_the_latest_turn_when_the_words_repeat():
    lesson = run_lesson("06_*/03_*.ipynb", "def make_reader(", "class Chat:")
    chat = lesson.Chat(ScriptedModel([say("Noted.")]), None, [])
    for text in ["yes", "other", "yes"]:
        assert [message.text for message in chat.send(text)] == [text, "Noted."]


def test_a_planner_that_reaches_its_limit_gives_an_error_result():
    def never_finish(seen):
        return call("departures", station="Suzhou")

    models = iter([ScriptedModel(never_finish), ScriptedModel([say("Hello.")])])
    lesson = run_lesson(
        "06_*/03_*.ipynb",
        *("def make_reader(", "class Chat:", "planner = ", "def plan_journey("),
        chat_model=lambda script: next(models),
        call=call,
        say=say,
        show=print,
    )
    reply = lesson.plan_journey.invoke(
        {"type": "tool_call", "id": "call_1", "name": "plan_journey", "args": {"request": "Everywhere"}}
    )
    assert (reply.status, reply.text) == ("error", "The planner did not finish. Try a simpler request.")
