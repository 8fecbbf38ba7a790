"""Check the house style by program.

Five people add tools to the assistant, and nobody reads the specs side by side. Write checks that do.
A name is *in style* if it is one of `VERBS` followed by one or more words of the letters a to z, all joined
by single underscores. Each function returns a set.

1. `bad_names(tools)`: the names that are not in style, and those that more than one tool has.
2. `undescribed(tool)`: the arguments that the model is shown with no description, or with a blank one.
3. `dead_pointers(tools)`: the names in style that some tool's description mentions and no tool has. Only a
   whole name counts, so `budget_limit` does not mention `get_limit`. Chinese text puts no spaces round one.

    dead_pointers([list_trains])  ->  {"get_price"}, if its description is "列出车次。票价请用get_price查询。"
"""

import re

from langchain.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool

VERBS = ["book", "cancel", "find", "get", "list"]


def bad_names(tools: list[BaseTool]) -> set[str]:
    raise NotImplementedError


def undescribed(tool: BaseTool) -> set[str]:
    raise NotImplementedError


def dead_pointers(tools: list[BaseTool]) -> set[str]:
    raise NotImplementedError
