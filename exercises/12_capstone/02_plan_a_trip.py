"""Plan a journey with a change, and price only what was planned.

Left to join trains by itself, the model offers connections that nobody could make. Move that work into a
tool, and hand the model a name for the result.

1. `best_route` returns the trains that arrive earliest, with at most one change, or [] if there are none. A
   change needs 20 minutes or more, and every train needs a seat. Of routes that tie, take the cheaper.
   There is no route from a station to itself.
2. `plan_trip` saves the route in the state's `plans`, under its train numbers joined with "+". It answers
   with that name and then `rail.describe` of each train, one to a line, or with "No route." Plans made
   earlier or in the same reply are all kept.
3. `price_trip` gives the total for a saved plan, as "192 yuan". For any other name, even one made of real
   trains, it tells the model to call `plan_trip` first.

    plan_trip(origin="Suzhou", destination="Hangzhou")  ->  "G7214+D3125\\nG7214 Suzhou 11:05 to ..."
    price_trip(plan="G7214+D3125", passengers=2)        ->  "192 yuan"
"""

import operator
from typing import Annotated, Literal

from langchain.agents import AgentState
from langchain.messages import ToolMessage
from langchain.tools import ToolRuntime, tool
from langgraph.types import Command
from pydantic import BeforeValidator, PositiveInt

from toolcourse.kit import rail
from toolcourse.kit.rail import Train

ENGLISH = {chinese: name for name, chinese in rail.CHINESE_NAMES.items()}
Station = Annotated[Literal[*rail.STATIONS], BeforeValidator(lambda name: ENGLISH.get(str(name), name))]


def minutes(time: str) -> int:
    """Minutes since midnight: "01:30" is 90. No train runs past midnight."""
    hour, minute = time.split(":")
    return int(hour) * 60 + int(minute)


def best_route(timetable: list[Train], origin: str, destination: str) -> list[Train]:
    raise NotImplementedError


class TripState(AgentState):
    plans: dict[str, list[Train]]


@tool
def plan_trip(origin: Station, destination: Station, runtime: ToolRuntime) -> Command | str:
    """Find the journey that arrives first, changing trains if need be. The first line is the plan's name."""
    route = best_route(rail.TRAINS, origin, destination)
    raise NotImplementedError


@tool
def price_trip(plan: str, passengers: PositiveInt, runtime: ToolRuntime) -> str:
    """Give the total fare for a plan, by the name that an earlier call of `plan_trip` gave it."""
    raise NotImplementedError
