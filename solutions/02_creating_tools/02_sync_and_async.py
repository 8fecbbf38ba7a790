"""Report delays from both a script and a web server.

The delay board's client has `board.delay(train)`, which blocks, and `await board.adelay(train)`. Each gives
the minutes that one train is late. At present the model gets "<coroutine object ...>" for an answer.

1. `make_delays_tool` returns a tool named `train_delays`, with a description and one argument, `trains`.
   Under `invoke` it uses only `board.delay`, and returns the `report` for the trains in the order given.
   Delays change, so every call asks the board afresh.
2. Under `ainvoke` it gives the same report, and uses only `board.adelay`.
3. Under `ainvoke` it asks about all the trains at once, without waiting for one before asking the next.

    make_delays_tool(board).invoke({"trains": ["G1", "G36"]})  ->  "G1: 0 min late, G36: 12 min late"
"""

import asyncio
from typing import Protocol

from langchain_core.tools import BaseTool, StructuredTool


class DelayBoard(Protocol):
    """What the client offers. The checks pass in a stand-in."""

    def delay(self, train: str) -> int: ...

    async def adelay(self, train: str) -> int: ...


def report(trains: list[str], minutes: list[int]) -> str:
    return ", ".join(f"{train}: {late} min late" for train, late in zip(trains, minutes, strict=True))


def make_delays_tool(board: DelayBoard) -> BaseTool:
    # --- answer
    def train_delays(trains: list[str]) -> str:
        """Say how late each of these trains is running. Give their numbers, such as G7502."""
        return report(trains, [board.delay(train) for train in trains])

    async def atrain_delays(trains: list[str]) -> str:
        return report(trains, await asyncio.gather(*(board.adelay(train) for train in trains)))

    return StructuredTool.from_function(func=train_delays, coroutine=atrain_delays)
    # --- stub
    # async def train_delays(trains: list[str]) -> str:
    #     """Say how late each of these trains is running. Give their numbers, such as G7502."""
    #     return report(trains, [await board.adelay(train) for train in trains])
    #
    # return StructuredTool.from_function(train_delays)
    # --- end
