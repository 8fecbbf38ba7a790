"""What chapter 8 says about the libraries in prose, where no cell's output shows it."""

import asyncio
import sys

import pytest
from fastmcp import Client, FastMCP
from fastmcp.client.group import ClientGroup
from fastmcp.client.transports import StdioTransport

from toolcourse.kit.checks.mcp import MCPAdapter


def entry(*args):
    return {"command": sys.executable, "args": [str(each) for each in args], "keep_alive": False}


def names(target):
    return [each.name for each in asyncio.run(MCPAdapter(target).list_tools())]


def test_a_configuration_with_one_entry_adds_no_prefix(server_file):
    assert names({"mcpServers": {"sample": entry(server_file())}}) == ["process_id"]


def test_a_configuration_goes_on_without_a_dead_server(server_file):
    config = {"mcpServers": {"dead": entry("-c", "pass"), "sample": entry(server_file())}}
    assert names(config) == ["sample_process_id"]


def test_a_group_raises_for_a_dead_server():
    dead = StdioTransport(**entry("-c", "pass"))
    with pytest.raises(Exception, match="could not connect"):
        names(ClientGroup({"dead": Client(dead), "alive": Client(FastMCP("alive"))}))


def test_printing_breaks_a_message_only_before_the_server_runs(server_file, tmp_path, caplog):
    log = tmp_path / "server.log"
    transport = StdioTransport(**entry(server_file('print("Loading", flush=True)')), log_file=log)

    async def call():
        async with Client(transport) as client:
            await client.call_tool("process_id")

    asyncio.run(call())
    assert sum("Failed to parse" in message for message in caplog.messages) == 1
    assert b"working" in log.read_bytes()
    assert b"Loading" not in log.read_bytes()
