"""What surrounds the capstone's assistant: web services, an MCP server, and a scripted demonstration."""

from collections.abc import Callable, Iterable
from datetime import date

import httpx
from fastmcp import FastMCP
from fastmcp.exceptions import ToolError

from toolcourse.kit import rail
from toolcourse.kit.script import Conversation, Script, Step, call, say, together
from toolcourse.kit.standins import client_for
from toolcourse.kit.standins.rates import RATES_URL, RateService
from toolcourse.kit.standins.weather import WeatherService


def sample_web(today: date = rail.TODAY) -> httpx.Client:
    """One client that reaches the stand-ins for both the weather and exchange rates."""
    rates, weather = RateService(today=today), WeatherService(today=today)
    rates_host = httpx.URL(RATES_URL).host
    return client_for(lambda request: (rates if request.url.host == rates_host else weather)(request))


def station_server() -> FastMCP:
    """The station managers' MCP server, with sample data. Not all of its tools are for travellers."""
    server = FastMCP("stations", mask_error_details=True)
    lockers = {
        station: f"beside exit {letter}" for station, letter in zip(rail.STATIONS, "ABCABCA", strict=True)
    }

    @server.tool
    def find_lockers(station: str) -> str:
        """Say where the luggage lockers are at a station, given by the city's English name."""
        if station not in lockers:
            raise ToolError(f"Unknown station. The stations are {', '.join(lockers)}.")
        return f"The lockers at {station} are {lockers[station]}."

    @server.tool
    def move_lockers(station: str, place: str) -> str:
        """Change where a station's lockers are listed. For station managers."""
        lockers[station] = place
        return f"The lockers at {station} are now listed as {place}."

    return server


def _from_home(seen: Conversation) -> Step:
    """Use the home station only if the system prompt has it, so that the memory on show is real."""
    briefing = seen.messages[0].text if seen.messages[0].type == "system" else ""
    if "Hangzhou" not in briefing:
        return say("Where do you live? Nothing that I was told says.")
    return call("find_trains", origin="Hangzhou", destination="Nanjing")


DEMO_SCRIPT: Script = {
    "I live in": [call("remember", home="Hangzhou"), say("{result}")],
    "on Monday": [
        together(
            call("find_trains", origin="Hangzhou", destination="上海"),
            call("weather", city="Shanghai", day="2027-03-15"),
        ),
        say("{results}"),
    ],
    "in dollars": [call("convert", yuan=146, currency="USD"), say("Two seats come to {result}.")],
    "my bag": [call("find_lockers", station="Shanghai"), say("{result}")],
    "Book two": [call("book", train="G7502", day="2027-03-15", seats=2), say("{result}")],
    "from home": [_from_home, say("{result}")],
    "booked": [call("my_tickets"), say("{result}")],
}
DEMO_VISITS = [
    [
        "I live in Hangzhou.",
        "How do I get to 上海 on Monday, and will it rain?",
        "What are two seats in dollars?",
        "Where can I leave my bag there?",
        "Book two seats.",
    ],
    ["Which trains go from home to Nanjing?", "What have I booked?"],
]


def typist(lines: Iterable[str], *, when_asked: str = "y") -> Callable[[str], str]:
    """Stands in for `input`: types these lines, and `when_asked` at a prompt that has a question mark."""
    waiting = iter(lines)

    def read(prompt: str) -> str:
        line = when_asked if "?" in prompt else next(waiting, None)
        if line is None:
            raise EOFError
        print(f"{prompt}{line}")
        return line

    return read
