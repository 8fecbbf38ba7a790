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
    # --- answer
    server = FastMCP("seats", mask_error_details=True)
    # --- stub
    # server = FastMCP("seats")
    # --- end

    @server.tool
    def reserve(train: str, seats: int) -> str:
        """Reserve seats on a train."""
        # --- answer
        try:
            return backend(train, seats)
        except SoldOut as error:
            raise ToolError(f"{train} has only {error.seats_left} seats left.") from error
        except ConnectionError as error:
            raise ToolError("The reservation system cannot be reached. Try again in a minute.") from error
        except TimeoutError as error:
            raise ToolError("No reply came, but the seats may be reserved. Check the order first.") from error
        # --- stub
        # try:
        #     return backend(train, seats)
        # except Exception as error:
        #     return f"Error: {error}"
        # --- end

    return server
