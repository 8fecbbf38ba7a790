"""Repair three tools that tell the model less than their author thinks.

All three look well documented. Print `convert_to_openai_tool` of each to see what a model really gets. Keep
the three Python names as they are, since other code imports them.

1. `arrivals`: move what the docstring says about each argument onto that argument in the schema, and out of
   the tool's description.
2. `cx_yp` counts free seats. Have the model know it as `seats_left`, and attach the Chinese description of
   `train` to that argument.
3. `seat_price` quotes second class even when a model asks for first. Rename the argument at fault to
   `seat_class`, keep its default, and give it a description that names both "second" and "first".

    seat_price.invoke({"train": "G7502", "seat_class": "first"})  ->  "146 yuan"
"""

from typing import Annotated

from langchain.tools import tool

from toolcourse.kit import rail

TRAINS = {train["number"]: train for train in rail.TRAINS}
TIMES_THE_FARE = {"second": 1, "first": 2}


def price(train: str, seat_class: str) -> str:
    if train not in TRAINS or seat_class not in TIMES_THE_FARE:
        return f"No {seat_class} class on {train}."
    return f"{TRAINS[train]['fare'] * TIMES_THE_FARE[seat_class]} yuan"


def arriving(station: str, before: str) -> str:
    trains = [t for t in rail.TRAINS if t["destination"] == station and t["arrives"] <= before]
    return "\n".join(map(rail.describe, trains)) or f"No trains reach {station} by {before}."


def free_seats(train: str) -> str:
    return f"余票 {TRAINS[train]['seats']} 张。" if train in TRAINS else f"没有车次 {train}。"


@tool
def arrivals(station: str, before: str = "23:59") -> str:
    """List the trains that arrive at a station.
    Args:
        station: The station's English name.
        before: The latest arrival, as 24-hour HH:MM.
    """
    return arriving(station, before)


@tool("查询余票", parse_docstring=True)
def cx_yp(train: str) -> str:
    """查询一趟列车的余票。

    Args:
        train：车次，例如 G7502
    """
    return free_seats(train)


@tool
def seat_price(train: str, config: str = "second") -> str:
    """Give the price of one seat on a train."""
    return price(train, config)
