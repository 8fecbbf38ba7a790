"""Keep passengers' details away from the model.

A review of our logs found identity numbers and phone numbers in requests to the provider. Repair both causes.

1. `get_booking` tells the model a booking's `train`, `seat` and, if it has one, `note`. No other field leaves
   the tool, in the text or in an artifact, even one that is added next year. The stored booking stays as it
   is.
2. With the middleware from `privacy()`, each phone number in any tool's result, an error included, reaches
   the model as `[REDACTED_PHONE]`. A phone number is 1 and ten more digits, with no other digit on either
   side.
3. Nothing else changes: the rest of a result, its status and its artifact, or what the traveller and the
   model wrote. The agent is run with `invoke`.

    a result of "请致电13800138000联系"  ->  the model reads "请致电[REDACTED_PHONE]联系"
"""

from langchain.agents.middleware import AgentMiddleware, PIIMiddleware
from langchain.tools import BaseTool, tool


def make_get_booking(bookings: dict[str, dict]) -> BaseTool:
    @tool
    def get_booking(number: str) -> dict | str:
        """Give the train, the seat and any note of a booking."""
        if number not in bookings:
            return f"There is no booking {number}."
        return {field: value for field, value in bookings[number].items() if field != "id_number"}

    return get_booking


def privacy() -> list[AgentMiddleware]:
    return [PIIMiddleware("phone", detector=r"\b1\d{10}\b")]
