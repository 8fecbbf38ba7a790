"""Bring three inherited tools up to date.

An older assistant wrapped three functions in `Tool`. Other programs use the functions, so leave them as they
are and change only the tools. Keep each tool's name, and let its function do the work.

1. `translate` shows the model `__arg1`. Offer one argument, `station`, with a description that has the word
   "English" in it. Old code calls `translate.invoke("Suzhou")`, which must still work.
2. `family_fare` expects three values in one string. Offer `train` (text), `adults` and `children` (whole
   numbers, and `children` defaults to 0). Take the instruction about commas out of the description.
3. `sold_out` fails however it is called. Make it a tool with no arguments.

    family_fare.invoke({"train": "G7214", "adults": 2, "children": 1})  ->  "100 yuan"
"""

from langchain_core.tools import StructuredTool, Tool
from pydantic import BaseModel, Field

from toolcourse.kit import rail

FARES = {train["number"]: train["fare"] for train in rail.TRAINS}


def chinese_name(s: str) -> str:
    return rail.CHINESE_NAMES.get(s, f"No station {s}.")


def price(packed: str) -> str:
    train, adults, children = packed.split(",")
    if train not in FARES:
        return f"No train {train}."
    return f"{FARES[train] * int(adults) + FARES[train] // 2 * int(children)} yuan"


def full_trains() -> str:
    return ", ".join(train["number"] for train in rail.TRAINS if not train["seats"]) or "None are sold out."


translate = Tool(name="translate", func=chinese_name, description="Give a station's Chinese name.")

family_fare = Tool(
    name="family_fare",
    func=price,
    description="Give the total fare for a family. Separate train, adults and children with commas.",
)

sold_out = Tool(name="sold_out", func=full_trains, description="List the sold-out trains.")
