"""Publish the fare arithmetic on an MCP server.

The ticket app connects to this server and finds no tools at all.

1. Publish `discount` on `server`. Its arithmetic is already right.
2. Write and publish `split_fare(total, people)`, with a description. It returns a list of each person's share
   in whole yuan. The shares add up to the total and are as even as they can be, with the larger ones first.
3. Put limits in the schemas, so that any client can see them: `percent` is from 0 to 100 inclusive, and
   `people` is at least 1.

    split_fare(total=100, people=3)  ->  [34, 33, 33]
"""

from typing import Annotated

from fastmcp import FastMCP
from pydantic import Field

server = FastMCP("fares")


# --- answer
@server.tool
def discount(fare: int, percent: Annotated[int, Field(ge=0, le=100)]) -> int:
    """Take a percentage off a fare in yuan, rounding down."""
    return fare * (100 - percent) // 100


@server.tool
def split_fare(total: int, people: Annotated[int, Field(ge=1)]) -> list[int]:
    """Share a total among people in whole yuan, as evenly as possible."""
    share, left_over = divmod(total, people)
    return [share + 1] * left_over + [share] * (people - left_over)


# --- stub
# def discount(fare: int, percent: int) -> int:
#     """Take a percentage off a fare in yuan, rounding down."""
#     return fare * (100 - percent) // 100
# --- end
