"""Let Chinese searches find tools that are described in English.

These tools come from someone else's server, so you cannot add Chinese to their descriptions, and no way of
cutting 晚点 into terms will match "delay". You do have a glossary of railway words.

1. `translate(query, glossary)` replaces each glossary term in the query with its English, with a space on
   each side, and keeps the rest. Longer terms go first: 站台 is a platform, although 站 is a station.
2. `GlossaryRetriever(glossary, k)` gives the hits that LangChain's `BM25ToolRetriever` gives for the
   translated query, `k` at most.
3. `build_agent` gives an agent that starts by offering only `tool_search` and the tools named in `always`.
   The others are found through your retriever, at most two for each search.

    translate("G1站台", {"站": "station", "站台": "platform"}).split()  ->  ["G1", "platform"]
"""

from collections.abc import Sequence

from langchain.agents import create_agent
from langchain.agents.middleware import BM25ToolRetriever, ToolSearchMiddleware
from langchain.agents.middleware.tool_search import SearchHit
from langchain.chat_models import BaseChatModel
from langchain.tools import BaseTool, ToolRuntime
from langchain_core.runnables import Runnable


def translate(query: str, glossary: dict[str, str]) -> str:
    raise NotImplementedError


class GlossaryRetriever:
    def __init__(self, glossary: dict[str, str], k: int) -> None:
        self.glossary = glossary

    def retrieve(self, query: str, tools: Sequence[BaseTool], runtime: ToolRuntime) -> list[SearchHit]:
        raise NotImplementedError


def build_agent(
    model: BaseChatModel, tools: list[BaseTool], always: list[str], glossary: dict[str, str]
) -> Runnable:
    return create_agent(model, tools)
