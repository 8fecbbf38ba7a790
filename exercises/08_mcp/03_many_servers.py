"""Gather tools from several servers, under names that hold steady.

The prompt mentions tools by name, so a name must not depend on which other servers are there today.

1. `gather` returns every server's tools, in the order given, each named `<label>_<tool>` and ready to call.
   That holds for a single server too.
2. People choose the labels, and providers are strict about names. In the prefix, replace each character that
   is not an ASCII letter, a digit, `_` or `-` with `_`. If two labels then have one prefix, as 天气 and 地图
   do, raise `ValueError` with both labels in it, whether or not their servers are up. Raise it too if two
   tools end up with one name, with that name in it.
3. Leave out a server that raises when you connect, and list its label, as it was given, in `down`.

    await gather({"maths": maths, "weather.cn": weather, "maps": unreachable})
    ->  Gathered(tools=[maths_convert, weather_cn_convert], down=["maps"])
"""

import re
from typing import NamedTuple

from fastmcp import Client, FastMCP
from fastmcp.client.group import ClientGroup
from langchain.mcp import MCPAdapter
from langchain.tools import BaseTool


class Gathered(NamedTuple):
    tools: list[BaseTool]
    down: list[str]


async def gather(servers: dict[str, FastMCP]) -> Gathered:
    tools: list[BaseTool] = []
    down: list[str] = []
    for server in servers.values():
        tools += await MCPAdapter(server).list_tools()
    return Gathered(tools, down)
