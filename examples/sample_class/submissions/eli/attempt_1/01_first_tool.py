from langchain.tools import tool


@tool
def ticket_price(train: str, passengers: int) -> str:
    """Tell the price."""
    return "soon"
