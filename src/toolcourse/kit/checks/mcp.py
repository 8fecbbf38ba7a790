"""What the checks of MCP exercises share: ways to try a server in memory, with no socket or process."""

import warnings
from typing import Any

from fastmcp import FastMCP
from langchain_core.tools import BaseTool

from toolcourse.kit.checks.calls import whole_call
from toolcourse.kit.checks.outcome import Mismatch, Outcome
from toolcourse.kit.checks.probes import probe
from toolcourse.kit.display import format_call

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", message="`langchain.mcp` is in beta")
    from langchain.mcp import MCPAdapter


async def tools_of(server: FastMCP) -> dict[str, BaseTool]:
    """A server's tools as an agent would get them, by name."""
    return {each.name: each for each in await MCPAdapter(server).list_tools()}


def call_server(server: FastMCP, name: str, /, **arguments: Any) -> Outcome:
    """Call one of a server's tools as an agent would. The result is the `ToolMessage`."""
    called = f"{format_call(name, arguments)} over MCP"
    return probe(called, _list_and_call, server, name, arguments, called)


async def _list_and_call(server: FastMCP, name: str, arguments: dict[str, Any], called: str) -> Any:
    async with MCPAdapter(server) as adapter:
        tools = {each.name: each for each in await adapter.list_tools()}
        if name in tools:
            return await tools[name].ainvoke(whole_call(name, arguments))
    tip = "Is it registered with the server's own `tool`?"
    raise Mismatch(called, f"a server with the tools {list(tools)}", f"a tool named {name}", tip)
