"""Search a changing catalog by meaning, and pay for each vector once.

Our embedding service charges for each text, and its vectors do not all have length 1. Finish
`MeaningRetriever`. `embeddings` has `embed_documents(texts)` for tools and `embed_query(text)` for the query,
and the two are not interchangeable. The tools that `retrieve` is given can differ from one search to the
next.

1. Return a `SearchHit(tool, score)` for the `k` closest of the given tools, best first. The score is the
   cosine similarity of the query and `text_of(tool)`: their dot product, divided by the lengths of both
   vectors.
2. A retriever embeds each text only once, however many searches it serves, and even if the tool is away for
   some of them. A search sends all of its new texts in one request, and none if there are none.
3. When a tool keeps its name and changes its description, search by the new one. Hits hold the very tools
   that this search was given.

    with k=1, retrieve("my suitcase", tools, None)  ->  [SearchHit(find_lockers, 0.83)]
"""

import math
from collections.abc import Sequence

from langchain.agents.middleware.tool_search import SearchHit
from langchain.tools import BaseTool
from langchain_core.embeddings import Embeddings


def text_of(tool: BaseTool) -> str:
    return f"{tool.name}: {tool.description}"


def length(vector: Sequence[float]) -> float:
    return math.hypot(*vector)


class MeaningRetriever:
    def __init__(self, embeddings: Embeddings, k: int = 5) -> None:
        self.embeddings = embeddings
        self.k = k

    def retrieve(self, query: str, tools: Sequence[BaseTool], runtime: object) -> list[SearchHit]:
        return []
