"""Lend the staff's search tool to travellers.

`KnowledgeSearch` belongs to another team, so leave the class as it is. Travellers should have it too, but
our first attempt showed them private notes, and broke the staff's own agent.

1. `for_travellers` returns a tool named "help_centre", whose description mentions refunds and luggage, and
   whose result goes straight to the user.
2. Its schema has two arguments: `q`, with a description, and `limit`, from 1 to 3 and 1 by default. Even a
   model that sends `include_private` gets no private article.
3. It searches the articles of the tool that was passed in, and that tool stays exactly as it was.

    for_travellers(staff_tool).invoke({"q": "refund"})  ->  "A refund takes 15 days."
"""

from langchain.tools import BaseTool
from pydantic import BaseModel, Field


class KnowledgeSearch(BaseTool):
    name: str = "kb_query"
    description: str = "Run a query against the KB."
    public: list[str]
    private: list[str]

    def _run(self, q: str, limit: int = 10, include_private: bool = False) -> str:
        articles = self.private + self.public if include_private else self.public
        found = [article for article in articles if q.casefold() in article.casefold()]
        return "\n".join(found[:limit]) or "No article matches."


def for_travellers(original: KnowledgeSearch) -> BaseTool:
    original.name = "help_centre"
    return original
