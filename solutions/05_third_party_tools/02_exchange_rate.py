"""Quote a fare in the traveller's own money.

A family wants one fare in several currencies. `RATES_URL` takes `base`, and `quotes` as codes joined by
commas. It answers with a list of rows, in an order of its own:

    [{"date": "2027-03-12", "base": "CNY", "quote": "GBP", "rate": 0.1075}, ...]

1. With one request through `client`, return a line for each currency, in any order: the amount to two
   decimal places, a space, and the code.
2. An unknown currency is HTTP 422, with the reason under "message" in the JSON. Pass that reason to the
   model in an error result.
3. For any other failure (HTTP 429, a server error, no reply, an HTTP 200 that is not JSON), do not try again.
   Give an error result that tells the model to quote the price in yuan, with the amount, as in "100 yuan".

    price_in.invoke({"yuan": 100, "currencies": ["GBP", "USD"]})  ->  "10.75 GBP\\n14.25 USD"
"""

from typing import Annotated

import httpx
from langchain.tools import BaseTool, ToolException, tool
from pydantic import Field

RATES_URL = "https://api.frankfurter.dev/v2/rates"
Currency = Annotated[str, Field(pattern="^[A-Z]{3}$")]


def make_price_in(client: httpx.Client) -> BaseTool:
    @tool
    def price_in(yuan: int, currencies: Annotated[list[Currency], Field(min_length=1)]) -> str:
        """Convert a price in yuan into other currencies, given as ISO codes such as USD."""
        # --- answer
        no_rates = f"There are no exchange rates at the moment. Quote the price as {yuan} yuan."
        try:
            response = client.get(RATES_URL, params={"base": "CNY", "quotes": ",".join(currencies)})
        except httpx.RequestError as error:
            raise ToolException(no_rates) from error
        if response.status_code == 422:
            raise ToolException(response.json()["message"])
        if not response.is_success:
            raise ToolException(no_rates)
        try:
            rows = response.json()
        except ValueError as error:
            raise ToolException(no_rates) from error
        return "\n".join(f"{yuan * row['rate']:.2f} {row['quote']}" for row in rows)
        # --- stub
        # return f"{yuan} yuan"
        # --- end

    price_in.handle_tool_error = True
    return price_in
