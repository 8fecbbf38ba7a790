"""Find the bargains, whichever page they are on.

"What have you got for under 20 dollars?" The shop's search cannot filter by price or by stock, so our tool
must. `fetch_page` returns {"products": [...], "total": 57}, with up to `PAGE_SIZE` products and the number
of matches on all pages. Each product has a "title", a "price" and a "stock".

1. Return the titles of the matches that are in stock and cost no more than `max_price`, one on each line,
   cheapest first. If there are none, the line is "Nothing found."
2. Look through every page, and make no request once you have had the last match. If `fetch_page` fails on
   any page, let its error be the result.
3. Stop after `MAX_PAGES` pages. If that leaves matches unseen, and only then, add a last line that says how
   many you saw, as in "Looked at 30 of 57."

    bargains.invoke({"product": "pillow", "max_price": 14})  ->  "Black Neck Pillow"
"""

import httpx
from langchain.tools import BaseTool, ToolException, tool

PAGE_SIZE = 10
MAX_PAGES = 3


def fetch_page(client: httpx.Client, product: str, skip: int) -> dict:
    """One page of matches, leaving out the first `skip`."""
    params = {"q": product, "limit": PAGE_SIZE, "skip": skip}
    try:
        return client.get("https://dummyjson.com/products/search", params=params).raise_for_status().json()
    except (httpx.HTTPError, ValueError) as error:  # ValueError: the reply is not JSON
        raise ToolException("The shop is unavailable. Tell the user to try later.") from error


def make_bargains(client: httpx.Client) -> BaseTool:
    @tool
    def bargains(product: str, max_price: float) -> str:
        """List what the station shop has in stock up to a price in dollars, cheapest first."""
        page = fetch_page(client, product, skip=0)
        return "\n".join(each["title"] for each in page["products"])

    bargains.handle_tool_error = True
    return bargains
