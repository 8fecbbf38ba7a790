"""Give the search a date, where the traveller said "tomorrow".

A search for "Suzhou weather tomorrow" finds pages about every tomorrow there has ever been. `inner` behaves
like `TavilySearch`: it takes a `query`, and returns a dict, or a string when it finds nothing.

1. Replace each phrase of `OFFSETS` in the query, in any mix of capitals, with the date that it means when the
   call is made, as YYYY-MM-DD. Search for that, and return what `inner` returns. Where one phrase contains
   another, the longer wins. An English phrase counts only if no English letter touches it, so "Tomorrowland"
   stays as it is.
2. If `inner` returns a dict with an "error" key, give an error result that says "unavailable" and does not
   repeat the inner error, which may hold a key.
3. Make `ainvoke` do all of that through the inner tool's async path.

Matching phrases has limits, which you may leave. Chinese marks no word boundaries, so 如今天气 ("the weather
nowadays") is misread. So is a longer phrase that `OFFSETS` lacks, such as "the day before yesterday".

    on 2027-03-12, search.invoke({"query": "Suzhou weather tomorrow"})
      ->  the inner tool's result for "Suzhou weather 2027-03-13"
"""

import re
from collections.abc import Callable
from datetime import date, timedelta

from langchain.tools import BaseTool, ToolException
from pydantic import BaseModel, Field

OFFSETS = {"yesterday": -1, "today": 0, "tomorrow": 1, "the day after tomorrow": 2}
OFFSETS |= {"昨天": -1, "今天": 0, "明天": 1, "后天": 2, "大后天": 3}


class SearchInput(BaseModel):
    query: str = Field(description="A few keywords")


class DatedSearch(BaseTool):
    name: str = "search"
    description: str = "Search the web. The query may use words such as today and tomorrow."
    args_schema: type[BaseModel] = SearchInput
    handle_tool_error: bool = True
    inner: BaseTool
    today: Callable[[], date] = date.today

    def _run(self, query: str) -> dict | str:
        return self.inner.invoke({"query": query})

    async def _arun(self, query: str) -> dict | str:
        return self._run(query)
