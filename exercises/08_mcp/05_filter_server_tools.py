"""Use a server's tools only as they were when you reviewed them.

A server can add a tool or reword one at any time. We keep a record of what we read, and hold it to that.

1. `record` returns a dict from each of `names` to what a model is told about that tool, as
   `convert_to_openai_tool` gives it. Assume that the server has them all.
2. `load` returns the server's tools that are in the record, ready to call, and no others, whatever they
   claim about themselves.
3. If any recorded tools have gone, or have a different description or schema, `load` raises one `ValueError`
   that names all of those and none of the rest. No two listings need agree, so return the very tools that you
   compared.

    reviewed = await record(server, ["seat_map"])
    await load(server, reviewed)  ->  [seat_map]
"""

from typing import Any

from fastmcp import FastMCP
from langchain.mcp import MCPAdapter
from langchain.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool


async def record(server: FastMCP, names: list[str]) -> dict[str, Any]:
    tools = await MCPAdapter(server).list_tools()
    return {each.name: each.description for each in tools}


async def load(server: FastMCP, reviewed: dict[str, Any]) -> list[BaseTool]:
    tools = await MCPAdapter(server).list_tools()
    claims = {each.name: each.metadata["mcp"]["tool"].get("annotations", {}) for each in tools}
    return [each for each in tools if claims[each.name].get("read_only_hint")]
