"""Build the rail travel assistant, and keep it.

This file is a program. Run it with Python now, and again after each step: it chats with your live model, or
plays a scripted demonstration if you have none (`--help` lists the options). Its timetable is sample data,
and it sells no real tickets. The steps can be done in any order. Leave the names and signatures as they are.

1. Timetable. `find_trains` gives `rail.describe` of each direct train that has seats, one to a line, or
   "No direct train has seats."
2. The web. `weather` gives the day's lowest and highest temperature and its chance of rain. `convert` gives
   the amount to two decimal places, and the currency. Both use `get_json`, and the day is the city's own.
3. Failures. The text of a `ToolException` from any tool reaches the model as an error result, and any other
   exception still ends the turn. A model that keeps calling tools is stopped after 8 requests, and gets 8
   more for the next message. A pause for approval may start the count again.
4. Memory. `remember` saves the preferences that it is given, leaves the others, and says that it has.
   `briefing` adds the traveller's own to the system prompt, each in the form "seat: window". The store is
   kept in `memory_file`, so it outlasts the program.
5. MCP. The agent has those of the server's tools that are named in `TRUSTED`, and no others.
6. Booking. `book` saves a ticket that `my_tickets` can list, with its train, day and total fare, and confirms
   that fare. It refuses a past day, an unknown train, or more seats than the timetable has, and says "Not
   booked". Seats already sold are not counted here (train_tickets shows how). No ticket replaces another,
   even one from an earlier conversation or run of the program. Each call first needs approval: `take_turn`
   passes `read` a question that shows the call's arguments. "y" or "yes" approves, ignoring case and spaces
   around it. Anything else rejects, and the model is told what was typed. No other tool asks.
7. Progress. While the agent works, `take_turn` passes `show` a line such as "[weather]" as each tool starts
   (the "tool-started" event has a `tool_name` key), and any text that a tool writes to the custom stream.
   `find_trains` writes "checking G1" for each direct train, sold out or not.

    you> Book two seats.
    Allow book {'train': 'G7502', 'day': '2027-03-15', 'seats': 2}? [y/N] y
      [book]
    assistant> Booked 2 on G7502 for 2027-03-15, 146 yuan.
"""

import argparse
import asyncio
import re
import signal
import sqlite3
import sys
import tempfile
import warnings
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal
from uuid import uuid4

import httpx
from fastmcp import FastMCP
from langchain.agents import create_agent
from langchain.agents.middleware import (
    HumanInTheLoopMiddleware,
    ModelCallLimitMiddleware,
    ModelRequest,
    ModelResponse,
    ToolErrorMiddleware,
    wrap_model_call,
)
from langchain.chat_models import BaseChatModel
from langchain.messages import SystemMessage
from langchain.tools import BaseTool, ToolException, ToolRuntime, tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.store.sqlite import SqliteStore
from langgraph.types import Command
from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError

from toolcourse.errors import CourseError
from toolcourse.kit import chat_model, rail, scripted_model
from toolcourse.kit.capstone import DEMO_SCRIPT, DEMO_VISITS, sample_web, station_server, typist
from toolcourse.kit.live import live_settings, without_secrets
from toolcourse.kit.standins.rates import RATES_URL
from toolcourse.kit.standins.weather import FORECAST_URL, GEOCODING_URL

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", message="`langchain.mcp` is in beta")
    from langchain.mcp import MCPAdapter

PROMPT = """You are a rail travel assistant. Reply briefly, in the traveller's language.
Take every train, fare, forecast and rate from a tool. If no tool can help, say so.
Call book only when asked to book. The traveller will be asked to approve it."""
TRUSTED = {"find_lockers"}
TRAINS = {train["number"]: train for train in rail.TRAINS}
ENGLISH = {
    alias.casefold(): name for name, chinese in rail.CHINESE_NAMES.items() for alias in (name, chinese)
}

Station = Annotated[
    Literal[*rail.STATIONS], BeforeValidator(lambda name: ENGLISH.get(str(name).casefold(), name))
]
Currency = Annotated[str, Field(pattern="^[A-Z]{3}$", description="An ISO code, such as USD.")]


@dataclass(frozen=True)
class Traveller:
    name: str
    today: date

    def namespace(self, kind: Literal["preferences", "tickets"]) -> tuple[str, str]:
        return (kind, self.name.encode().hex())  # a namespace cannot hold a full stop


# The tools


@tool
def find_trains(origin: Station, destination: Station, runtime: ToolRuntime[Traveller]) -> str:
    """List the direct trains that have seats, with times and the fare for one. They run every day."""
    # --- answer
    lines = []
    for train in rail.trains_between(origin, destination):
        runtime.stream_writer(f"checking {train['number']}")
        if train["seats"]:
            lines.append(rail.describe(train))
    return "\n".join(lines) or "No direct train has seats."
    # --- stub
    # return "find_trains is still to be written (step 1)."
    # --- end


def make_web_tools(client: httpx.Client) -> list[BaseTool]:
    def get_json(url: str, **params: Any) -> Any:
        try:
            response = client.get(url, params=params)
        except httpx.RequestError as error:
            raise ToolException("The service did not answer. Tell the traveller to try later.") from error
        if response.status_code in (400, 404, 422):
            raise ToolException(f"The service rejected the arguments: {response.text[:200]}")
        if not response.is_success:
            raise ToolException(f"The service is unavailable (HTTP {response.status_code}). Do not retry.")
        if not (body := response.json()):
            raise ToolException("The service has no data for that.")
        return body

    @tool
    def weather(city: Station, day: date) -> str:
        """Forecast the weather in a city, up to 15 days ahead."""
        # --- answer
        [place, *_] = get_json(GEOCODING_URL, name=city)["results"]
        where = {"latitude": place["latitude"], "longitude": place["longitude"], "timezone": "auto"}
        wanted = ["temperature_2m_min", "temperature_2m_max", "precipitation_probability_max"]
        daily = get_json(FORECAST_URL, **where, daily=",".join(wanted), start_date=day, end_date=day)["daily"]
        [low], [high], [rain] = (daily[name] for name in wanted)
        return f"{city}, {day}: {low} to {high} °C, {rain}% chance of rain"
        # --- stub
        # return "weather is still to be written (step 2)."
        # --- end

    @tool
    def convert(yuan: float, currency: Currency) -> str:
        """Convert an amount in yuan to another currency, at the latest rate."""
        # --- answer
        [row] = get_json(RATES_URL, base="CNY", quotes=currency)
        return f"{yuan * row['rate']:.2f} {currency}"
        # --- stub
        # return "convert is still to be written (step 2)."
        # --- end

    return [weather, convert]


@tool
def remember(
    runtime: ToolRuntime[Traveller],
    home: Station | None = None,
    currency: Currency | None = None,
    seat: Literal["window", "aisle"] | None = None,
) -> str:
    """Save the traveller's lasting preferences. Give only those that they have just stated."""
    # --- answer
    for key, value in {"home": home, "currency": currency, "seat": seat}.items():
        if value:
            runtime.store.put(runtime.context.namespace("preferences"), key, {"value": value})
    return "I will remember that."
    # --- stub
    # return "remember is still to be written (step 4)."
    # --- end


def call_key(runtime: ToolRuntime[Traveller]) -> str:
    """Name this call: the same however often it is run, and different for every other call."""
    replies = [message for message in runtime.state["messages"] if message.type == "ai"]
    return f"{runtime.execution_info.thread_id}/{replies[-1].id}/{runtime.tool_call_id}"


@tool
def book(
    train: str, day: date, seats: Annotated[int, Field(ge=1, le=5)], runtime: ToolRuntime[Traveller]
) -> str:
    """Book seats on a train, by the number that find_trains gave."""
    # --- answer
    if day < runtime.context.today:
        raise ToolException(f"Not booked: {day} has passed.")
    if train not in TRAINS:
        raise ToolException(f"Not booked: there is no train {train}. Use find_trains.")
    if seats > TRAINS[train]["seats"]:
        raise ToolException(f"Not booked: {train} does not have {seats} seats.")
    ticket = {"text": f"{seats} on {train} for {day}, {TRAINS[train]['fare'] * seats} yuan"}
    runtime.store.put(runtime.context.namespace("tickets"), call_key(runtime), ticket)
    return f"Booked {ticket['text']}."
    # --- stub
    # # A ticket is a dict with a "text": see my_tickets below. Save it under call_key(runtime).
    # return "book is still to be written (step 6)."
    # --- end


@tool
def my_tickets(runtime: ToolRuntime[Traveller]) -> str:
    """List the tickets that the traveller has booked."""
    items = runtime.store.search(runtime.context.namespace("tickets"), limit=1000)
    return "\n".join(sorted(item.value["text"] for item in items)) or "No tickets."


# The agent


@wrap_model_call
async def briefing(request: ModelRequest, handler: Callable) -> ModelResponse:
    traveller = request.runtime.context
    lines = [PROMPT, f"Today is {traveller.today:%A %Y-%m-%d}."]
    # --- answer
    items = request.runtime.store.search(traveller.namespace("preferences"))
    lines += [f"The traveller's {item.key}: {item.value['value']}" for item in items]
    # --- stub
    # # Step 4: add the traveller's preferences to `lines`.
    # --- end
    return await handler(request.override(system_message=SystemMessage("\n".join(lines))))


@asynccontextmanager
async def open_assistant(
    model: BaseChatModel, client: httpx.Client, server: FastMCP, memory_file: Path
) -> AsyncIterator[CompiledStateGraph]:
    """The agent, with everything that it depends on held open until the `async with` block ends."""
    # If a streamed call is cut off, LangChain completes its JSON and runs it: 146 yuan could become 14.
    model = model.model_copy(update={"disable_streaming": True})
    tools = [find_trains, *make_web_tools(client), remember, book, my_tickets]
    middleware = [briefing]
    # --- answer
    middleware += [
        ModelCallLimitMiddleware(run_limit=8),
        HumanInTheLoopMiddleware({book.name: True}, interrupt_mode="batched"),
        ToolErrorMiddleware(lambda error, _: str(error) if isinstance(error, ToolException) else None),
    ]
    with SqliteStore.from_conn_string(str(memory_file)) as store:
        store.setup()
        async with MCPAdapter(server) as adapter:
            tools += [each for each in await adapter.list_tools() if each.name in TRUSTED]
            yield create_agent(
                model,
                tools,
                middleware=middleware,
                context_schema=Traveller,
                checkpointer=InMemorySaver(),
                store=store,
            )
    # --- stub
    # # Steps 3 and 6 add middleware. Step 4 changes the store, and step 5 adds the server's tools.
    # with SqliteStore.from_conn_string(":memory:") as store:
    #     store.setup()
    #     yield create_agent(
    #         model,
    #         tools,
    #         middleware=middleware,
    #         context_schema=Traveller,
    #         checkpointer=InMemorySaver(),
    #         store=store,
    #     )
    # --- end


def read_field(prompt: str, schema: dict[str, Any], read: Callable[[str], str]) -> Any:
    """Ask until what is typed is of the field's type, and one of its choices. None if nothing is typed."""
    kind = {"integer": int, "number": float, "boolean": bool, "array": list[str]}.get(schema.get("type"), str)
    if "enum" in schema and kind is str:
        kind = Literal[*schema["enum"]]
    while typed := read(prompt).strip():
        try:
            return TypeAdapter(kind).validate_python(
                re.split(r"\s*,\s*", typed) if kind == list[str] else typed
            )
        except ValidationError as error:
            prompt = f"{error.errors()[0]['msg']}. Try again? "
    return None


def answer_question(asked: dict[str, Any], read: Callable[[str], str]) -> dict[str, Any]:
    """Put one of an MCP server's questions to the traveller, who declines it by typing nothing."""
    opening = f"The server asks: {asked['message']}"
    form, content = asked.get("requested_schema", {}), {}
    if not form.get("properties"):  # a plain yes or no, or an address to visit
        agreed = read(f"{opening} {asked.get('url', '')} Go on? [y/N] ").strip().casefold() in {"y", "yes"}
        return {"action": "accept" if agreed else "decline"}
    for name, schema in form["properties"].items():
        value = read_field(f"{opening} Your {name}? ", schema, read)
        if value is not None:
            content[name] = value
        elif name in form.get("required", []):
            return {"action": "decline"}
    return {"action": "accept", "content": content} if content else {"action": "decline"}


def answer_server(pause: dict[str, Any], read: Callable[[str], str]) -> dict[str, Any]:
    """What resumes an interrupt whose "type" is "mcp_elicitation": a server's questions, not an approval."""
    return {"responses": {asked["key"]: answer_question(asked, read) for asked in pause["requests"]}}


async def take_turn(
    agent: CompiledStateGraph,
    traveller: Traveller,
    thread: str,
    text: str,
    read: Callable[[str], str],
    show: Callable[[str], None],
) -> str:
    """Take one message all the way to its answer, and return the answer."""
    config = {"configurable": {"thread_id": thread}}
    request = {"messages": [("user", text)]}
    # --- answer
    while True:
        async for mode, data in agent.astream(
            request, config, context=traveller, stream_mode=["tools", "custom"]
        ):
            if mode == "custom":
                show(data)
            elif data["event"] == "tool-started":
                show(f"[{data['tool_name']}]")
        state = await agent.aget_state(config)
        if not state.interrupts:
            return state.values["messages"][-1].text
        replies = {}
        for pause in state.interrupts:
            if pause.value.get("type") == "mcp_elicitation":
                replies[pause.id] = answer_server(pause.value, read)
                continue
            decisions = []
            for action in pause.value["action_requests"]:
                typed = read(f"Allow {action['name']} {action['args']}? [y/N] ")
                if typed.strip().lower() in ("y", "yes"):
                    decisions.append({"type": "approve"})
                else:
                    decisions.append({"type": "reject", "message": f"The traveller said: {typed}"})
            replies[pause.id] = {"decisions": decisions}
        request = Command(resume=replies)
    # --- stub
    # # Steps 6 and 7 replace this single run. Leave an interrupt from an MCP server to answer_server.
    # result = await agent.ainvoke(request, config, context=traveller)
    # return result["messages"][-1].text
    # --- end


# The terminal. Nothing below needs changing.


async def chat(agent: CompiledStateGraph, traveller: Traveller, read: Callable[[str], str]) -> None:
    thread = str(uuid4())
    while True:
        try:
            text = read("\nyou> ").strip()
            if text == "/quit":
                return
            if text:
                answer = await take_turn(agent, traveller, thread, text, read, lambda line: print(" ", line))
                print("assistant>", answer or "(The model gave no answer. Try asking again.)")
        except EOFError:
            return
        except Exception as error:
            print(without_secrets(f"That failed. {type(error).__name__}: {error}"))
            print("Starting a new conversation. If you were booking, ask for your tickets first.")
            thread = str(uuid4())  # the old one may end in a call with no result


async def demonstrate() -> None:
    print("A demonstration with a scripted model and sample data. Set COURSE_MODEL in .env to chat.")
    model = scripted_model(DEMO_SCRIPT)
    with tempfile.TemporaryDirectory() as folder, sample_web() as client:
        for number, lines in enumerate(DEMO_VISITS, start=1):
            print(f"\n--- Visit {number}, to a newly started assistant")
            async with open_assistant(model, client, station_server(), Path(folder, "memory.db")) as agent:
                await chat(agent, Traveller("Li Wei", rail.TODAY), typist(lines))


def prepare_memory(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with SqliteStore.from_conn_string(str(path)) as store:
            store.setup()
    except (OSError, sqlite3.Error) as error:
        raise CourseError(f"Could not use {path} as the memory file: {error}") from error


async def converse(name: str, memory_file: Path, online: bool) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # or asyncio holds Ctrl-C until `input` returns
    model, today = chat_model(DEMO_SCRIPT), date.today()
    prepare_memory(memory_file)
    with httpx.Client(timeout=10) if online else sample_web(today) as client:
        async with open_assistant(model, client, station_server(), memory_file) as agent:
            print(f"Trains are sample data{'' if online else ', and so are weather and rates'}.")
            print(f"Memory is in {memory_file}. Type /quit to leave.")
            await chat(agent, Traveller(name, today), input)


def main() -> None:
    parser = argparse.ArgumentParser(description="A rail travel assistant.")
    parser.add_argument("--name", default="me", help="whose preferences and tickets to use")
    parser.add_argument(
        "--memory", type=Path, default=Path.home() / ".rail-assistant.db", help="a SQLite file"
    )
    parser.add_argument("--online", action="store_true", help="get real weather and exchange rates")
    parser.add_argument("--demo", action="store_true", help="play the demonstration even if a model is set")
    options = parser.parse_args()
    if not options.name:
        parser.error("--name cannot be empty")
    try:
        live = not options.demo and live_settings()
        asyncio.run(converse(options.name, options.memory, options.online) if live else demonstrate())
    except KeyboardInterrupt:
        print()
    except CourseError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
