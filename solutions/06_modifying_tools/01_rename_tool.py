"""Lend the staff's search tool to travellers.

`KnowledgeSearch` belongs to another team, so leave the class as it is. Travellers should have it too, but
our first attempt showed them private notes, and broke the staff's own agent.

1. `for_travellers` returns a tool named "help_centre", whose description mentions refunds and luggage, and
   whose result goes straight to the user.
2. Its schema has two arguments: `q`, with a description, and `limit`, from 1 to 3 and 1 by default.
3. It never shows a private article, whatever the model sends or leaves out. It does find the public ones,
   even those that the staff append to their tool's list later. Their tool stays exactly as it was.

    for_travellers(staff_tool).invoke({"q": "refund"})  ->  "A refund takes 15 days."
"""

from langchain.tools import BaseTool
from pydantic import BaseModel, Field


class KnowledgeInput(BaseModel):
    q: str
    limit: int = 10
    include_private: bool = True


class KnowledgeSearch(BaseTool):
    name: str = "kb_query"
    description: str = "Run a query against the KB."
    args_schema: type[BaseModel] = KnowledgeInput
    public: list[str]
    private: list[str]

    def _run(self, q: str, limit: int = 10, include_private: bool = True) -> str:
        articles = self.private + self.public if include_private else self.public
        found = [article for article in articles if q.casefold() in article.casefold()]
        return "\n".join(found[:limit]) or "No article matches."


# --- answer
class HelpInput(BaseModel):
    q: str = Field(description="One keyword, such as 'refund'")
    limit: int = Field(1, ge=1, le=3)


def for_travellers(original: KnowledgeSearch) -> BaseTool:
    return original.model_copy(
        update={
            "name": "help_centre",
            "description": "Show the traveller the official rules on refunds, luggage and the like.",
            "args_schema": HelpInput,
            "return_direct": True,
            "private": [],  # a hidden argument takes the code's default, which here is to include them
        }
    )


# --- stub
# def for_travellers(original: KnowledgeSearch) -> BaseTool:
#     original.name = "help_centre"
#     return original
# --- end
