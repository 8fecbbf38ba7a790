"""Search the rules that are still in force.

The rulebook keeps its old rules, and the assistant has been quoting them. `rank(query)` gives every rule as a
`(Document, score)` pair, best first. A document's metadata has a `number` and a `url`. Some also have
`withdrawn`, and those for which it is true are no longer in force. Finish the tool `search_rules(query)`.

1. Its text has the three best rules in force, best first, one to a line, as `[number] text`. A withdrawn rule
   does not use up a place.
2. Its artifact is a list of the `Document`s of just those rules, in the same order. The text has no `url`.
3. Leave out any rule that scores less than `floor`. If none is left, the text is `NOTHING` and the artifact
   is an empty list. That is an answer, and not an error.

    search_rules.invoke({"query": "my cat"})  ->  "[R3] Pets are not allowed on board."
"""

from collections.abc import Callable

from langchain.tools import BaseTool, tool
from langchain_core.documents import Document

NOTHING = "No rule covers this. Tell the traveller so, and do not guess."


def make_search(rank: Callable[[str], list[tuple[Document, float]]], floor: float) -> BaseTool:
    # --- answer
    @tool(response_format="content_and_artifact")
    def search_rules(query: str) -> tuple[str, list[Document]]:
        """Search the railway's rules. Say in a few words what the traveller wants to know."""
        close = [rule for rule, score in rank(query) if score >= floor]
        in_force = [rule for rule in close if not rule.metadata.get("withdrawn")]
        found = in_force[:3]
        lines = [f"[{rule.metadata['number']}] {rule.page_content}" for rule in found]
        return "\n".join(lines) or NOTHING, found

    # --- stub
    # @tool
    # def search_rules(query: str) -> str:
    #     """Search the railway's rules. Say in a few words what the traveller wants to know."""
    #     return "\n".join(rule.page_content for rule, score in rank(query))
    #
    # --- end
    return search_rules
