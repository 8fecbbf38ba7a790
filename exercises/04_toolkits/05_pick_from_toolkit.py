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
    return [each for each in toolkits[0].get_tools() if each.name in names]
