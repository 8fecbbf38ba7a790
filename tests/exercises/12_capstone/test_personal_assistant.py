"""Each check holds a whole conversation with the assistant, through `open_assistant` and `take_turn`.

Starting the assistant costs more than a conversation, so the checks share one, on threads of their own.
"""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from datetime import date
from unittest.mock import patch
from uuid import uuid4

import pytest
from langchain.tools import ToolException, tool

import toolcourse.kit.checks.mcp  # noqa: F401 (loads FastMCP once, ahead of every check)
from toolcourse.kit import ScriptedModel, call, rail, rogue_call, say, together
from toolcourse.kit.capstone import sample_web, station_server
from toolcourse.kit.checks import attempt, calls_in, step, tool_messages
from toolcourse.kit.script import Conversation, Script, next_step

TODAY = date(2027, 4, 2)
STATIONS = station_server()
STATIONS.tool(lambda: "Emptied.", name="empty_lockers", description="A tool that is new on the server.")


@tool
def fail_on_purpose(failure: str) -> str:
    """Added to the web tools, so that step 3 does not wait for step 2."""
    raise {"expected": ToolException, "bug": KeyError}[failure]("The sky is closed.")


@dataclass
class Transcript:
    script: Script
    typed: list[str]
    requests: list[Conversation] = field(default_factory=list)
    web_requests: list = field(default_factory=list)
    answers: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    shown: list[tuple[str, int]] = field(default_factory=list)  # with the number of requests made by then

    def reply(self, seen):
        self.requests.append(seen)
        return next_step(self.script, seen)

    def read(self, question):
        self.questions.append(question)
        return self.typed.pop(0) if self.typed else "no"

    def show(self, line):
        self.shown.append((line, len(self.requests)))

    @property
    def results(self):
        return tool_messages(self.requests[-1].messages)

    def __repr__(self):
        return f"the answers {self.answers}"


class Assistant:
    """Starts when it is first spoken to. Its model follows the script of the current transcript."""

    def __init__(self, memory_file, runner):
        self.memory_file, self.runner = memory_file, runner
        self.held = AsyncExitStack()
        self.agent = self.transcript = None

    async def start(self, answer):
        model, web = ScriptedModel(lambda seen: self.transcript.reply(seen)), sample_web(TODAY)
        web.event_hooks["request"].append(lambda request: self.transcript.web_requests.append(request))
        make_web_tools = answer.make_web_tools
        with patch.object(answer, "make_web_tools", lambda web: [*make_web_tools(web), fail_on_purpose]):
            opening = answer.open_assistant(model, web, STATIONS, self.memory_file)
            self.agent = await self.held.enter_async_context(opening)

    def stop(self):
        self.agent = None
        self.runner.run(self.held.aclose())

    def converse(self, answer, transcript, who):
        self.transcript = transcript
        if self.agent is None:
            self.runner.run(self.start(answer))
        threads = {name: str(uuid4()) for name in who}
        for name in who:
            turn = (
                answer.Traveller(name, TODAY),
                threads[name],
                "Go ahead.",
                transcript.read,
                transcript.show,
            )
            transcript.answers.append(self.runner.run(answer.take_turn(self.agent, *turn)))
        return transcript


@pytest.fixture(scope="module")
def assistant(tmp_path_factory):
    with asyncio.Runner() as runner:
        assistant = Assistant(tmp_path_factory.mktemp("assistant") / "memory.db", runner)
        yield assistant
        assistant.stop()


@pytest.fixture
def talk(answer, assistant):
    """Sends a message from each traveller in `who`, in a new conversation."""

    def talk(*steps, script=None, who=("Li Wei",), typed=(), called=None):
        transcript = Transcript(script or [*steps, say("好的。")], list(typed))
        replies = f", and the traveller types {list(typed)}" if typed else ""
        called = called or f"a chat in which the model calls {calls_in(steps)}{replies}"
        return attempt(called, lambda: assistant.converse(answer, transcript, who))

    return talk


def result(number):
    return f"tool result {number}", lambda transcript: transcript.results[number - 1].text


def book(train, seats, day="2027-04-02"):
    return call("book", train=train, day=day, seats=seats)


@step(1)
def test_finds_trains_with_seats(talk):
    journeys = [("上海", "hangzhou"), ("Beijing", "Shanghai"), ("Suzhou", "Chengdu")]
    chat = talk(together(*(call("find_trains", origin=start, destination=end) for start, end in journeys)))
    chat.part(*result(1)).equals("\n".join(map(rail.describe, rail.trains_between("Shanghai", "Hangzhou"))))
    chat.part(*result(2)).equals("G1 Beijing 07:00 to Shanghai 11:29, 662 yuan", tip="G15 is sold out.")
    chat.part(*result(3)).equals("No direct train has seats.")
    chat.part("answer", lambda transcript: transcript.answers[0]).equals(
        "好的。", tip="`take_turn` returns the text of the last message."
    )


@step(2)
def test_weather_and_money(talk):
    chat = talk(
        together(call("weather", city="成都", day="2027-04-12"), call("convert", yuan=263, currency="GBP")),
    )
    chat.part(*result(1)).contains(
        "6.2", "14.2", "70", tip="Find the city first, then ask for that day. Chapter 5 has both requests."
    )
    chat.part(*result(2)).contains("28.27", "GBP", tip="Ask for the rate from CNY, and multiply.").lacks(
        "28.272", tip="Give two decimal places."
    )
    chat.part(
        "the forecast's timezone", lambda t: [r.url.params.get("timezone") for r in t.web_requests]
    ).satisfies(
        lambda zones: {"auto", "Asia/Shanghai"} & set(zones),
        "a request with timezone=auto",
        tip="Without it, the service's day runs from midnight in Greenwich.",
    )


@step(3)
def test_a_tool_exception_reaches_the_model(talk):
    chat = talk(
        call("fail_on_purpose", failure="expected"), called="a chat in which a tool raises ToolException"
    )
    chat.part("status and text", lambda t: (t.results[0].status, t.results[0].text)).contains(
        "error", "The sky is closed.", tip="One piece of middleware can do this for every tool."
    )
    talk(
        call("fail_on_purpose", failure="bug"), called="a chat in which a tool has a bug that raises KeyError"
    ).raises(KeyError, tip="Pass on only the messages that were written for the model.")


@step(3)
def test_a_model_that_never_stops_is_stopped(talk):
    def nine_times(seen):
        asked = sum(message.type == "human" for message in seen.messages)
        return call("my_tickets") if asked == 1 and len(seen.results) < 9 else say("At last.")

    chat = talk(
        script=nine_times, who=["Li Wei"] * 2, called="two messages; the first sets off endless calls"
    )
    chat.part("requests to the model", lambda transcript: len(transcript.requests)).equals(
        9, tip="8 for the first message, and 1 for the second. Limit the run, and not the thread."
    )


@step(4)
def test_preferences_outlast_the_program(talk, answer, assistant):
    def added_to_prompt(number):
        return lambda t: t.requests[number].messages[0].text.replace(answer.PROMPT, "...")

    first = call("remember", home="苏州", currency="USD", seat="aisle")
    talk(first, call("remember", currency="KRW")).part("results", lambda t: t.results).satisfies(
        lambda results: all(each.text not in ("", "null") for each in results),
        "a confirmation from each call",
    )
    assistant.stop()
    called = "a restart, after Li Wei saved Suzhou, USD and aisle, and then KRW alone"
    later = talk(who=["Li Wei", "Maya"], called=called)
    later.part("Li Wei's system prompt", added_to_prompt(0)).contains(
        "home: Suzhou",
        "seat: aisle",
        "currency: KRW",
        "2027-04-02",
        tip="Is the store on disk, and does `briefing` read it?",
    ).lacks("USD", tip="A new preference replaces the old one.")
    later.part("Maya's system prompt", added_to_prompt(1)).lacks(
        "Suzhou", "KRW", tip="Each traveller has a namespace of their own."
    )


@step(5)
def test_has_only_the_trusted_tools_of_the_server(talk):
    misuse = rogue_call("move_lockers", station="Xi'an", place="on the roof")
    chat = talk(misuse, rogue_call("find_lockers", station="Xi'an"))
    chat.part("tools offered", lambda transcript: transcript.requests[0].tool_names).contains(
        "find_lockers", "my_tickets", tip="Add the server's tools to your own."
    ).lacks("move_lockers", "empty_lockers", tip="Keep a server's tool only if its name is in `TRUSTED`.")
    chat.part(*result(2)).contains(
        "exit A", tip="A tool that is hidden can still be run. Leave it out altogether."
    )


@step(6)
def test_books_only_what_is_approved(talk):
    chat = talk(
        together(book("G36", 2), book("G90", 1), book("D3125", 3)),
        book("G36", 2),
        call("my_tickets"),
        typed=["y", "yesterday was better", "YES", " Y "],
    )
    chat.part("questions", lambda transcript: transcript.questions).satisfies(
        lambda asked: len(asked) == 4 and all(word in asked[2] for word in ("D3125", "2027-04-02", "3")),
        "four questions, each with its call's arguments",
        tip="Ask once for each of the interrupt's `action_requests`. A resumed run can pause again.",
    )
    by_call = chat.part("results", lambda t: {message.tool_call_id: message.text for message in t.results})
    by_call.part("the first booking's result", lambda texts: texts["call_1"]).contains("1348")
    by_call.part("the second booking's result", lambda texts: texts["call_2"]).contains(
        "yesterday was better",
        tip="Only y and yes approve. Pass anything else on as the rejection's message.",
    )
    tickets = by_call.part("my_tickets", lambda texts: texts["call_5"])
    tickets.contains("D3125", "168", "2027-04-02").lacks("G90", tip="That booking was rejected.")
    tickets.satisfies(
        lambda text: text.count("G36") == 2, "two tickets on G36", tip="Each ticket needs a key of its own."
    )


@step(6)
def test_refuses_what_cannot_be_booked(talk):
    impossible = together(book("G2", 1, day="2027-04-01"), book("K404", 1), book("D3125", 4))
    chat = talk(impossible, call("my_tickets"), who=["Maya"], typed=["y"] * 3)
    for number, why in enumerate(
        ["Today is 2027-04-02.", "There is no K404.", "D3125 has 3 seats."], start=1
    ):
        chat.part(*result(number)).contains("Not booked", tip=why)
    chat.part(*result(4)).equals(
        "No tickets.", tip="Check before you save, and keep each traveller's tickets apart."
    )


@step(7)
def test_shows_progress_as_it_happens(talk):
    chat = talk(call("find_trains", origin="Beijing", destination="Shanghai"), call("my_tickets"))
    chat.part("lines shown", lambda transcript: [line for line, _ in transcript.shown]).equals(
        ["[find_trains]", "checking G1", "checking G15", "[my_tickets]"],
        tip="Stream in the `tools` and `custom` modes. A `tool-started` event has the `tool_name`.",
    )
    chat.part("requests to the model before the first line", lambda t: t.shown[0][1]).equals(
        1, tip="Call `show` inside the loop over the stream, and not when the run is over."
    )
    chat.part("requests to the model", lambda transcript: len(transcript.requests)).equals(
        3, tip="Run the agent once. `aget_state` gives you the thread afterwards."
    )
