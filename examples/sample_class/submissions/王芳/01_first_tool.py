from langchain.tools import tool

from toolcourse.kit import rail


@tool
def ticket_price(train: str, passengers: int = 1) -> str:
    """查询票价 (ticket price)。"""
    fares = [each["fare"] for each in rail.TRAINS if each["number"] == train]
    if not fares:
        return f"No train {train}."
    return f"{passengers} x {train}: {fares[0] * min(passengers, 9)} yuan"
