"""What the checks of MCP exercises share: ways to try a server in memory, with no socket or process."""

import logging
import warnings
from typing import Any

from fastmcp import FastMCP
from langchain_core.tools import BaseTool

from toolcourse.kit.checks.calls import whole_call
from toolcourse.kit.checks.outcome import Mismatch, Outcome, attempt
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

    async def list_and_call() -> Any:
        async with MCPAdapter(server) as adapter:
            tools = {each.name: each for each in await adapter.list_tools()}
            if name in tools:
                return await tools[name].ainvoke(whole_call(name, arguments))
        tip = "Is it registered with the server's own `tool`?"
        raise Mismatch(called, f"a server with the tools {list(tools)}", f"a tool named {name}", tip)

    return attempt(called, list_and_call)


def _warm_up() -> None:
    """FastMCP spends a second on imports during its first call. Here that is paid once, not on every save."""

    def echo(text: str) -> str:
        """Repeat the text."""
        return text

    call_server(FastMCP("warm-up", tools=[echo]), "echo", text="warm")


# Checks make tools fail on purpose, and FastMCP's log of each failure would bury the feedback.
logging.getLogger("fastmcp").setLevel(logging.CRITICAL)
_warm_up()
