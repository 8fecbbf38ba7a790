from langchain.tools import tool

from toolcourse.kit import rail


@tool
def ticket_price(train: str, passengers: int = 1) -> str:
    """Look up a ticket price."""
    fare = {each["number"]: each["fare"] for each in rail.TRAINS}.get(train)
    return f"{passengers} x {train}: {fare} yuan" if fare else f"No train {train}."
