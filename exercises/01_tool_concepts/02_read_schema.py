"""Read a tool as a model does.

The assistant needs a help page that stays true as tools come and go. Build it from the JSON that
`convert_to_openai_tool` gives, so that it works for any tool.

1. `required_arguments` returns the names of the arguments that must be given, in order. A tool may have none.
2. `defaults` returns a dict from each optional argument to its default.
3. `help_line` returns the tool's name, its arguments in order, and the first line of its description.
   Show each default as `repr` does.

    help_line(departures)  ->  "departures(station, limit=2): List the trains that leave a station."
"""

from typing import Any

from langchain.tools import BaseTool, tool
from langchain_core.utils.function_calling import convert_to_openai_tool

from toolcourse.kit import rail


@tool
def departures(station: str, limit: int = 2) -> str:
    """List the trains that leave a station.

    They come earliest first.
    """
    return "\n".join(rail.describe(train) for train in rail.trains_from(station)[:limit])


def required_arguments(tool: BaseTool) -> list[str]:
    raise NotImplementedError


def defaults(tool: BaseTool) -> dict[str, Any]:
    raise NotImplementedError


def help_line(tool: BaseTool) -> str:
    raise NotImplementedError


if __name__ == "__main__":  # run this file to see the JSON
    print(convert_to_openai_tool(departures))
