"""End the run on the right tool.

Asked to book the first train to Shanghai, the assistant says "G7502" and stops. When it does get as far as a
booking, the model retells the confirmation in its own words.

1. Let the model go on after `find_train`, so that it can book what it found.
2. Make a run end with the exact text of `book`.
3. `final_text` takes an agent's result and returns what the traveller should see: the model's answer or, if
   the run ended on tool results, all of the last reply's results, each on its own line. Use each
   message's `text`, since some providers make `content` a list. Leave the result as it was.

    print(final_text(result_of_two_bookings_at_once))
    Booked G7502 for Li Wei.
    Booked G7502 for 王芳.
"""

from typing import Any

from langchain.messages import ToolMessage
from langchain.tools import tool

from toolcourse.kit import rail


@tool(return_direct=True)
def find_train(origin: str, destination: str) -> str:
    """Give the number of the first direct train between two stations."""
    trains = rail.trains_between(origin, destination)
    return trains[0]["number"] if trains else "There is no direct train."


@tool
def book(train: str, passenger: str) -> str:
    """Book one seat on a train, and confirm it to the traveller."""
    return f"Booked {train} for {passenger}."


def final_text(result: dict[str, Any]) -> str:
    return result["messages"][-1].text
