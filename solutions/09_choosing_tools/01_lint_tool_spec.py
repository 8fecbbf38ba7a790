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


# --- answer
def in_style(name: str) -> bool:
    return bool(re.fullmatch(f"({'|'.join(VERBS)})(_[a-z]+)+", name))


# --- end
def bad_names(tools: list[BaseTool]) -> set[str]:
    # --- answer
    names = [each.name for each in tools]
    return {name for name in names if not in_style(name) or names.count(name) > 1}
    # --- stub
    # raise NotImplementedError
    # --- end


def undescribed(tool: BaseTool) -> set[str]:
    # --- answer
    shown = convert_to_openai_tool(tool)["function"]["parameters"]["properties"]
    return {name for name, schema in shown.items() if not schema.get("description", "").strip()}
    # --- stub
    # raise NotImplementedError
    # --- end


def dead_pointers(tools: list[BaseTool]) -> set[str]:
    # --- answer
    words = {word for each in tools for word in re.findall(r"\w+", each.description, flags=re.ASCII)}
    return set(filter(in_style, words)) - {each.name for each in tools}
    # --- stub
    # raise NotImplementedError
    # --- end
