from langchain.tools import tool


@tool
def ticket_price(train: str, passengers: int = 1) -> str:
    """Tell the price."""
    return "soon"
