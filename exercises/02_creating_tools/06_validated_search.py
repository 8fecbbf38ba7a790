"""Write the schema for a train search.

`search` trusts whatever it is given. Leave it as it is, and put the rules in `SearchInput`.

1. `kind` is "G", "D" or "any", and defaults to "any". `limit` is from 1 to 5, and defaults to 3. The model is
   shown these rules. An argument that the schema does not have is refused.
2. `window` is an optional `Window`, which has two required parts, `earliest` and `latest`. Each is a whole
   hour from 0 to 23, with a description.
3. `origin` and `destination` accept a station's English name in any case, or its Chinese name, and `search`
   receives the spelling in `rail.STATIONS`. The dict `rail.CHINESE_NAMES` maps each of those spellings to its
   Chinese name. Refuse anything else, with a message that lists `rail.STATIONS` and reaches the model in an
   agent. The model cannot see a validator, so give both arguments a description that mentions Chinese.
4. Refuse a journey that ends where it starts. In an agent, the model must be told that they "must differ".

    search.invoke({"origin": "上海", "destination": "hangzhou", "kind": "D"})  ->  "D3125"
"""

from typing import Literal

from langchain.tools import tool
from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

from toolcourse.kit import rail


class Window(BaseModel):
    pass


class SearchInput(BaseModel):
    origin: str
    destination: str
    kind: str = "any"
    limit: int = 3
    window: dict | None = None


@tool(args_schema=SearchInput)
def search(origin: str, destination: str, kind: str, limit: int, window: Window | None) -> str:
    """Give the numbers of the direct trains between two stations, earliest first."""
    numbers = [
        train["number"]
        for train in rail.trains_between(origin, destination)
        if kind in ("any", train["number"][0])
        and (window is None or window.earliest <= int(train["departs"][:2]) <= window.latest)
    ]
    return ", ".join(numbers[:limit]) or "No train matches."
