"""Make a server's failures useful and discreet.

This server reports every failure as a success, in the words of whatever went wrong. Yesterday those words
included the database password. A reservation that works must still return the backend's confirmation.

1. When the backend raises `SoldOut`, give an error result with the train and the number of seats left.
2. When it raises `ConnectionError` or `TimeoutError`, give an error result with none of the exception's text.
   After a `ConnectionError` it says "try again". After a `TimeoutError` the seats may have been reserved,
   so it says "check the order" and not "try again", and the tool does not try again either.
3. Any other exception gives an error result with none of its text, in tools that are added later too. It
   gives neither piece of advice.

    reserve(train="D3125", seats=5)  ->  an error result: "D3125 has only 3 seats left."
"""

from collections.abc import Callable

from fastmcp import FastMCP
from fastmcp.exceptions import ToolError


class SoldOut(Exception):
    def __init__(self, seats_left: int) -> None:
        super().__init__("not enough seats")
        self.seats_left = seats_left


def make_server(backend: Callable[[str, int], str]) -> FastMCP:
    server = FastMCP("seats")

    @server.tool
    def reserve(train: str, seats: int) -> str:
        """Reserve seats on a train."""
        try:
            return backend(train, seats)
        except Exception as error:
            return f"Error: {error}"

    return server
