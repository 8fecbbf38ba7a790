"""Search, buy and refund: three tools that have to agree.

Each tool's result holds what the next one needs. All three share `seats`, the number still for sale on each
train, so a sale or a refund shows in the next search. Calls can run in parallel, so keep the lock.
To refuse, raise `ToolException`. A refusal that you return earns the point too, but it reaches the model
marked as a success.

1. `search_trains` takes stations in English, in any case, or in Chinese. It gives a line for each direct
   train that has seats, or "No trains." It refuses an unknown station, and lists all of `rail.STATIONS`.
2. `buy` takes the seats off sale, works out the price, and numbers its tickets T1, T2 and so on. The schema
   allows a `count` of 1 to 5. With an unknown train or too few seats it sells nothing, and refuses with
   "Seats left on D3125: 3." (an unknown train has 0).
3. `refund` puts a ticket's seats back on sale, once, and only for its buyer. Otherwise it refuses with
   "You have no ticket T1." A ticket's number is never used again.

    search_trains(origin="苏州", destination="shanghai")
    ->  "G7214 Suzhou 11:05 to Shanghai 11:37, 40 yuan, 150 seats"
    buy(train="G7214", count=2)  ->  "Ticket T1: 2 on G7214, 80 yuan."
    refund(ticket="T1")          ->  "Refunded 80 yuan."
"""

import itertools
import threading
from dataclasses import dataclass
from typing import Annotated

from langchain.tools import BaseTool, ToolException, ToolRuntime, tool
from pydantic import Field

from toolcourse.kit import rail

FARES = {train["number"]: train["fare"] for train in rail.TRAINS}
# --- answer
Count = Annotated[int, Field(ge=1, le=5)]
# --- stub
# Count = int
# --- end


@dataclass(frozen=True)
class Traveller:
    id: str


def make_tools(seats: dict[str, int]) -> list[BaseTool]:
    tickets = {}
    numbers = itertools.count(1)  # next(numbers) gives 1, then 2, ...
    one_at_a_time = threading.Lock()  # parallel calls run in threads, and must not both take the last seat

    @tool
    def search_trains(origin: str, destination: str) -> str:
        """List the direct trains that have seats, with the train numbers that `buy` takes."""
        # --- answer
        english = {name.lower(): name for name in rail.STATIONS}
        english |= {chinese: name for name, chinese in rail.CHINESE_NAMES.items()}
        if origin.lower() not in english or destination.lower() not in english:
            raise ToolException(f"Unknown station. The stations are {', '.join(rail.STATIONS)}.")
        trains = rail.trains_between(english[origin.lower()], english[destination.lower()])
        lines = [f"{rail.describe(t)}, {seats[t['number']]} seats" for t in trains if seats[t["number"]]]
        return "\n".join(lines) or "No trains."
        # --- stub
        # raise NotImplementedError
        # --- end

    @tool
    def buy(train: str, count: Count, runtime: ToolRuntime[Traveller]) -> str:
        """Buy seats on a train from `search_trains`. Gives the ticket number that `refund` takes."""
        with one_at_a_time:
            # --- answer
            left = seats.get(train, 0)
            if count > left:
                raise ToolException(f"Seats left on {train}: {left}.")
            seats[train] -= count
            ticket = f"T{next(numbers)}"
            tickets[runtime.context.id, ticket] = (train, count)
            return f"Ticket {ticket}: {count} on {train}, {FARES[train] * count} yuan."
            # --- stub
            # raise NotImplementedError
            # --- end

    @tool
    def refund(ticket: str, runtime: ToolRuntime[Traveller]) -> str:
        """Refund one of the traveller's tickets, by the number that `buy` gave."""
        with one_at_a_time:
            # --- answer
            if (runtime.context.id, ticket) not in tickets:
                raise ToolException(f"You have no ticket {ticket}.")
            train, count = tickets.pop((runtime.context.id, ticket))
            seats[train] += count
            return f"Refunded {FARES[train] * count} yuan."
            # --- stub
            # raise NotImplementedError
            # --- end

    tools = [search_trains, buy, refund]
    for each in tools:
        each.handle_tool_error = True
    return tools
