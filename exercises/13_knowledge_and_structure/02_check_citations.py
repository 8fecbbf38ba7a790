"""Show only the sources that an answer really has.

Under each answer our page lists its sources. `sources_of` picks them, and has been listing every rule that
any search found. Repair it. It gets a conversation that ends with the model's answer. A result of
`search_rules` has a list of `Document`s as its artifact, each with a `number` in its metadata, or `None` if
the search failed.

1. `sources` has the documents that the answer cites, once each, in the order of first citation. A citation is
   `R` and digits, alone in square brackets.
2. `unsupported` has the numbers that the answer cites and no search found, also once each and in that order.
3. Only the artifacts of `search_rules` since the traveller's latest message count as found. A rule may have
   changed since an earlier turn, and anyone can write "[R9]" in a text.

    after a search that found R3 and R2, "No pets [R3], and no fee [R9]."  ->  ([the document of R3], ["R9"])
"""

import re

from langchain.messages import AnyMessage
from langchain_core.documents import Document


def sources_of(messages: list[AnyMessage]) -> tuple[list[Document], list[str]]:
    """The pair `(sources, unsupported)` for the last message."""
    sources = [rule for message in messages if message.type == "tool" for rule in message.artifact]
    return sources, []
