"""Pick tools from several toolkits, and fail early.

A settings file names the tools that the assistant may have. Last week a misspelt name left it without a tool
for days, and nobody was told.

1. `pick` returns the named tools, in the order of `names`. A name that is repeated gives its tool once.
2. If any names are in no toolkit, raise one `ValueError` that has all of them and the names that do exist.
3. If more than one tool has a wanted name, raise a `ValueError` that has that name. A clash between tools
   that nobody asked for does not matter.

    pick([timetable_toolkit, notes_toolkit], ["read_file", "run_query"])  ->  [read_file, run_query]
"""

from langchain.tools import BaseTool
from langchain_core.tools import BaseToolkit


def pick(toolkits: list[BaseToolkit], names: list[str]) -> list[BaseTool]:
    # --- answer
    by_name: dict[str, BaseTool] = {}
    for toolkit in toolkits:
        for each in toolkit.get_tools():
            if each.name in by_name and each.name in names:
                raise ValueError(f"More than one tool is named {each.name}.")
            by_name[each.name] = each
    if missing := [name for name in names if name not in by_name]:
        raise ValueError(f"No tool is named {', '.join(missing)}. There are: {', '.join(by_name)}.")
    return [by_name[name] for name in dict.fromkeys(names)]
    # --- stub
    # return [each for each in toolkits[0].get_tools() if each.name in names]
    # --- end
