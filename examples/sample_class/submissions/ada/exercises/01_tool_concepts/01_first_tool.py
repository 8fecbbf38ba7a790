from langchain.tools import tool

from toolcourse.kit import rail


@tool
def ticket_price(train: str, passengers: int = 1) -> str:
    """Work out the price of a journey on one train."""
    for each in rail.TRAINS:
        if each["number"] == train:
            return f"{passengers} x {train}: {passengers * each['fare']} yuan"
    return f"No train {train}."
