"""Accept no answer without its sources.

The assistant may quote the rules of travel only from sites that we trust, and must say where it read them.
`model` is a `ChatOpenAI`.

1. Ask the model the question with OpenAI's web search confined to `sites`, and return the reply's words as
   `text`. The sites are whole addresses, and the provider accepts only their host names.
2. Return as `sources` the address of each page that the reply cites, once, in the order first cited.
3. The model may answer from memory, or search and find nothing. If the reply cites no page, raise
   `Unsourced` instead of passing it on.

    ask_the_web(model, "Can I take a bicycle?", ["https://rail.example/"])
      ->  Answer(text="... A folding bicycle counts as ...", sources=["https://rail.example/luggage"])
"""

from dataclasses import dataclass
from urllib.parse import urlsplit

from langchain_core.language_models import BaseChatModel


@dataclass
class Answer:
    text: str
    sources: list[str]


class Unsourced(Exception):
    """The model gave an answer that no page supports."""


def ask_the_web(model: BaseChatModel, question: str, sites: list[str]) -> Answer:
    reply = model.invoke(question)
    return Answer(reply.content, [])
