"""Each check holds a whole conversation with the assistant, through `open_assistant` and `take_turn`.

Starting the assistant costs more than a conversation, so the checks share one, on threads of their own.
"""

import asyncio
import re
from contextlib import AsyncExitStack
from datetime import date
from pathlib import Path
from types import ModuleType
from uuid import uuid4

import pytest
from langchain.tools import ToolException, tool

import toolcourse.kit.checks.mcp  # noqa: F401 (loads FastMCP once, ahead of every check)
from toolcourse.grading.portable import compile_answer
from toolcourse.kit import ScriptedModel, call, rail, rogue_call, say, together
from toolcourse.kit.capstone import sample_web, station_server
from toolcourse.kit.checks import attempt, calls_in, step, tool_messages, unhandled
from toolcourse.kit.script import next_step

TODAY = date(2027, 4, 2)


def fail_on_purpose(failure: str) -> str:
    """Added to the web tools, so that step 3 does not wait for step 2."""
    raise {"expected": ToolException, "bug": ValueError}[failure]("The sky is closed.")


class BlockModel(ScriptedModel):
    """Answers in content blocks, as some providers do."""

    def _generate(self, *args, **kwargs):
        result = super()._generate(*args, **kwargs)
        reply = result.generations[0].message
        reply.content = [{"type": "text", "text": reply.text}] if reply.text else ""
        return result


def started_afresh(answer):
    """The answer's file run again, so that nothing is left in its variables."""
    program = ModuleType(answer.__name__)
    program.__file__ = answer.__file__
    exec(compile_answer(Path(answer.__file__).read_bytes(), answer.__file__), vars(program))
    return program


class Assistant:
    """Starts when it is first spoken to, and notes in `seen` what happens in each chat."""

    def __init__(self, answer, memory_file):
        self.program, self.memory_file = answer, memory_file
        self.runner, self.held, self.agent = asyncio.Runner(), AsyncExitStack(), None
        self.server = station_server()
        for name in ("find_toilets", "find_lockers_codes"):
            self.server.tool(lambda: "Upstairs.", name=name, description="A tool that is new on the server.")

    async def start(self):
        model, web = BlockModel(lambda seen: self.reply(seen)), sample_web(TODAY)
        web.event_hooks["request"].append(lambda sent: self.seen["web"].append(dict(sent.url.params)))
        program, make_web_tools = self.program, self.program.make_web_tools
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(
                program, "make_web_tools", lambda web: [*make_web_tools(web), tool(fail_on_purpose)]
            )
            patch.setattr(program, "TRUSTED", {*program.TRUSTED, "find_toilets"})
            opening = program.open_assistant(model, web, self.server, self.memory_file)
            self.agent = await self.held.enter_async_context(opening)

    def restart(self):
        self.agent = None
        self.runner.run(self.held.aclose())
        self.program = started_afresh(self.program)

    def close(self):
        with self.runner:
            self.runner.run(self.held.aclose())

    def reply(self, request):
        self.seen["prompts"].append(request.messages[0].text.replace(self.program.PROMPT, "..."))
        self.seen["offered"] = request.tool_names
        self.seen["results"] = {m.tool_call_id: m for m in tool_messages(request.messages)}
        self.seen["questions heard"] = sum(message.type == "human" for message in request.messages)
        self.seen["events"].append("(a request to the model)")
        return next_step(self.script, request)

    def read(self, question):
        self.seen["questions"].append(question)
        self.seen["events"].append("(a question)")
        return self.typed.pop(0) if self.typed else "no"

    def show(self, line):
        self.seen["shown"].append(line)
        self.seen["events"].append(line)

    def chat(self, script, who, typed):
        self.script, self.typed = script, list(typed)
        self.seen = {key: [] for key in ("answers", "prompts", "questions", "shown", "events", "web")}
        if self.agent is None:
            self.runner.run(self.start())
        threads = {name: str(uuid4()) for name in who}
        for name in who:
            traveller = self.program.Traveller(name, TODAY)
            turn = self.program.take_turn(self.agent, traveller, threads[name], "Go.", self.read, self.show)
            self.seen["answers"].append(self.runner.run(turn))
        return self.seen


@pytest.fixture(scope="module")
def running():
    """Holds the one assistant, once a check has made it."""
    assistants = []
    yield assistants
    for assistant in assistants:
        assistant.close()


@pytest.fixture
def assistant(answer, running, tmp_path):
    if not running:
        memory_file = tmp_path / "memory.db"
        running.append(attempt("preparing the assistant", lambda: Assistant(answer, memory_file)).value)
    return running[0]


@pytest.fixture
def talk(assistant):
    """Sends a message from each traveller in `who`, in a new conversation."""

    def talk(*steps, script=None, who=("Li Wei",), typed=(), called=None):
        script = script or [*steps, say("好的。")]
        replies = f", and the traveller types {list(typed)}" if typed else ""
        called = called or f"a chat in which the model calls {calls_in(steps)}{replies}"
        return attempt(called, lambda: assistant.chat(script, who, typed))

    return talk


def the(key):
    return key, lambda seen: seen[key]


def result(number):
    return f"tool result {number}", lambda seen: seen["results"][f"call_{number}"].text


def book(train, seats, day="2027-04-02"):
    return call("book", train=train, day=day, seats=seats)


@step(1)
def test_finds_trains_with_seats(talk):
    journeys = [("上海", "hangzhou"), ("Beijing", "Shanghai"), ("Suzhou", "Chengdu")]
    chat = talk(together(*(call("find_trains", origin=start, destination=end) for start, end in journeys)))
    chat.part(*result(1)).equals("\n".join(map(rail.describe, rail.trains_between("Shanghai", "Hangzhou"))))
    chat.part(*result(2)).equals("G1 Beijing 07:00 to Shanghai 11:29, 662 yuan", tip="G15 is sold out.")
    chat.part(*result(3)).equals("No direct train has seats.")
    chat.part(*the("answers")).equals(
        ["好的。"],
        tip="`take_turn` returns the last message's `text`. Its `content` is a list of blocks here.",
    )


@step(2)
def test_weather_and_money(talk):
    forecasts = (
        call("weather", city="成都", day="2027-04-12"),
        call("weather", city="Xi'an", day="2027-04-17"),
    )
    sums = call("convert", yuan=263, currency="GBP"), call("convert", yuan=40, currency="USD")
    chat = talk(together(*forecasts, *sums))
    tip = "These are that city's lowest and highest temperature, and its chance of rain, on that day."
    chat.part(*result(1)).contains("6.2", "14.2", "70", tip=tip)
    chat.part(*result(2)).contains("4.7", "12.7", "70", tip=tip)
    tip = "The amount is the yuan times the rate from CNY, to exactly two decimal places."
    chat.part(*result(3)).contains("28.27", "GBP", tip=tip).lacks("28.272", tip=tip)
    chat.part(*result(4)).contains("5.70", "USD", tip=tip)
    chat.part(
        "the forecasts' timezones",
        lambda seen: [sent.get("timezone") for sent in seen["web"] if "daily" in sent],
    ).satisfies(
        lambda zones: zones and set(zones) <= {"auto", "Asia/Shanghai"},
        "requests with timezone=auto",
        tip="The service's day runs from midnight in Greenwich unless it is given the city's zone.",
    )


@step(2)
def test_a_request_that_the_service_rejects(answer):
    weather, convert = attempt(
        "make_web_tools(client)", lambda: answer.make_web_tools(sample_web(TODAY))
    ).value
    tip = "The service rejects this. `get_json` raises a `ToolException` for it, which step 3 passes on."
    for outcome in [
        unhandled(weather, city="Suzhou", day="2027-06-01"),
        unhandled(convert, yuan=10, currency="ZZZ"),
    ]:
        outcome.raises(ToolException, tip=tip)


@step(3)
def test_a_tool_exception_reaches_the_model(talk):
    chat = talk(
        call("fail_on_purpose", failure="expected"), called="a chat in which a tool raises ToolException"
    ).if_raised(ToolException, "One piece of middleware can pass these on for every tool.")
    chat.part(*result(1)).contains("The sky is closed.", tip="The exception's text is meant for the model.")
    chat.part("status", lambda seen: seen["results"]["call_1"].status).equals("error")
    talk(
        call("fail_on_purpose", failure="bug"),
        called="a chat in which a tool has a bug that raises ValueError",
    ).part(*the("answers")).raises(
        ValueError, tip="Pass on only the messages that were written for the model."
    ).contains("The sky is closed.")


@step(3)
def test_a_model_that_never_stops_is_stopped(talk):
    def nine_times(seen):
        return call("my_tickets") if len(seen.results) < 9 else say("At last.")

    chat = talk(script=nine_times, who=["Li Wei"] * 2, called="two messages that each set off endless calls")
    chat.part("requests to the model", lambda seen: len(seen["prompts"])).equals(
        16, tip="That is 8 for each message. The limit is on requests, and it is for a run, not a thread."
    )
    chat.part(*the("questions heard")).equals(2, tip="Both messages were sent on one thread.")


@step(4)
def test_preferences_outlast_the_program(talk, assistant):
    def prompt(number):
        return lambda seen: seen["prompts"][number]

    saved = ["home: Suzhou", "seat: aisle", "currency: KRW", "2027-04-02"]
    chat = talk(call("remember", home="苏州", currency="USD", seat="aisle"), call("remember", currency="KRW"))
    chat.part("results", lambda seen: [each.text for each in seen["results"].values()]).satisfies(
        lambda texts: all(text not in ("", "null") for text in texts), "a confirmation from each call"
    )
    chat.part("the last system prompt", prompt(-1)).contains(
        *saved,
        tip="Each request's prompt has all that is saved by then. The second call gave only a currency.",
    ).lacks("USD", tip="A new preference replaces the old one.")

    attempt("restarting the program", lambda: assistant.restart()).equals(None)
    called = "a restart of the program, after Li Wei saved Suzhou, USD and aisle, and then KRW alone"
    later = talk(who=["Li Wei", "li wei"], called=called)
    later.part("Li Wei's system prompt", prompt(0)).contains(
        *saved, tip="Only what is in `memory_file` outlasts the program."
    )
    later.part("the system prompt of another traveller, li wei", prompt(1)).lacks(
        "Suzhou", "KRW", tip="Each traveller has a namespace of their own."
    )


@step(5)
def test_has_only_the_trusted_tools_of_the_server(talk):
    misuse = rogue_call("move_lockers", station="Xi'an", place="on the roof")
    chat = talk(misuse, rogue_call("find_lockers", station="Xi'an")).after("adding find_toilets to TRUSTED")
    chat.part("tools offered", lambda seen: seen["offered"]).satisfies(
        lambda names: {"find_lockers", "find_toilets", "my_tickets"} <= set(names),
        "find_lockers, find_toilets and your own tools",
        tip="Add to your own tools each of the server's that `TRUSTED` names.",
    ).lacks(
        "move_lockers",
        "find_lockers_codes",
        tip="Keep a server's tool only if its whole name is in `TRUSTED`.",
    )
    chat.part(*result(2)).lacks(
        "on the roof", tip="A tool that is hidden can still be run. Leave it out altogether."
    ).contains("exit A")


@step(6)
def test_books_only_what_is_approved(talk):
    # One ticket at most is saved for each reply, so that no verdict depends on which thread runs first.
    chat = talk(
        together(book("G36", 5, day="2027-04-20"), book("G90", 1), book("G2", 1)),
        book("D3125", 3),
        book("G36", 5, day="2027-04-20"),
        call("my_tickets"),
        typed=["y", "yesterday was better", "", "YES", " Y "],
    )
    chat.part(*the("questions")).satisfies(
        lambda asked: len(asked) == 5 and all(word in asked[0] for word in ("G36", "2027-04-20", "5")),
        "five questions, each with its call's arguments",
        tip="Each call to `book` needs one question, and no other call does. This chat has three pauses.",
    ).satisfies(lambda asked: "G90" in asked[1], "a second question that is about G90")
    chat.part(*result(1)).contains("3370", tip="Confirm the fare for all five seats.")
    chat.part(*result(2)).contains(
        "yesterday was better",
        tip="Only y and yes approve. Pass anything else on as the rejection's message.",
    )
    tickets = chat.part(*result(6)).lacks("G90", "G2", tip="Those two bookings were not approved.")
    tickets.contains("D3125", "168", "2027-04-02", "2027-04-20", tip="A ticket has its train, day and total.")
    tickets.satisfies(
        lambda text: text.count("G36") == 2, "two tickets on G36", tip="The same trip was booked twice."
    )


@step(6)
def test_a_ticket_replaces_no_other(talk, assistant):
    def trains_in(number):
        return "trains", lambda seen: sorted(re.findall(r"\b[GD]\d+", seen["results"][f"call_{number}"].text))

    def expect_one_more(train, when):
        before = talk(call("my_tickets")).part(*trains_in(1)).value
        # A conversation's first call always has the same id, as it can with a real provider.
        called = f"a booking of {train} {when}, by a traveller with tickets on {before}, and then my_tickets"
        talk(book(train, 1), call("my_tickets"), typed=["y"], called=called).part(*trains_in(2)).equals(
            sorted([*before, train]), tip="A ticket's key must be new in every conversation and every run."
        )

    expect_one_more("G7214", "in a new conversation")
    attempt("restarting the program", lambda: assistant.restart()).equals(None)
    expect_one_more("G7502", "after a restart")


@step(6)
def test_refuses_what_cannot_be_booked(talk):
    impossible = together(book("G2", 1, day="2027-04-01"), book("K404", 1), book("D3125", 4), book("G15", 1))
    chat = talk(impossible, call("my_tickets"), who=["Maya"], typed=["y"] * 4).if_raised(
        ToolException, "Until step 3 is done, a `ToolException` ends the turn.", saying="Not booked"
    )
    reasons = ["Today is 2027-04-02.", "There is no K404.", "D3125 has 3 seats.", "G15 is sold out."]
    for number, why in enumerate(reasons, start=1):
        chat.part(*result(number)).contains("Not booked", tip=why)
    chat.part(*result(5)).equals("No tickets.", tip="Maya has booked nothing, and Li Wei's are not hers.")


@step(7)
def test_shows_progress_as_it_happens(talk):
    search = call("find_trains", origin="Beijing", destination="Shanghai")
    chat = talk(search, book("G1", 1), who=["王芳"], typed=["y"])
    chat.part("lines shown", lambda seen: seen["shown"]).equals(
        ["[find_trains]", "checking G1", "checking G15", "[book]"],
        tip="The names come from the `tools` stream, and the rest from `custom`. Stream a resumed run too.",
    )
    request = "(a request to the model)"
    events = chat.part(*the("events"))
    events.part("the order of events", lambda events: [e for e in events if e != "(a question)"]).equals(
        [request, "[find_trains]", "checking G1", "checking G15", request, "[book]", request],
        tip="Run the agent once, and show each line as it arrives. `aget_state` gives the thread afterwards.",
    )
    events.satisfies(
        lambda events: "(a question)" not in events[events.index("[book]") :],
        "[book] only once the booking is approved",
        tip="A tool has not started when the model asks for it.",
    )
