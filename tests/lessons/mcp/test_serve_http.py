import asyncio
import atexit

import psutil
import pytest
from fastmcp import Client

from toolcourse.errors import CourseError
from toolcourse.kit.mcp_http import keep_serving_http, serve_http


async def process_id(url):
    async with Client(url) as client:
        return (await client.call_tool("process_id")).data


def test_serves_on_loopback_and_stops_even_when_the_block_fails(server_file):
    with pytest.raises(ZeroDivisionError), serve_http(server_file()) as url:
        server = psutil.Process(asyncio.run(process_id(url)))
        listening = [each.laddr for each in server.net_connections() if each.status == psutil.CONN_LISTEN]
        raise ZeroDivisionError
    assert [f"http://{host}:{port}/mcp" for host, port in listening] == [url]
    assert url.startswith("http://127.0.0.1:")
    assert psutil.wait_procs([server], timeout=10)[1] == []


def test_a_kept_server_stays_up_until_python_exits(server_file, monkeypatch):
    at_exit = []
    with monkeypatch.context() as patch:
        patch.setattr(atexit, "register", at_exit.append)
        url = keep_serving_http(server_file())
    try:
        server = psutil.Process(asyncio.run(process_id(url)))
    finally:
        for close in at_exit:
            close()
    assert psutil.wait_procs([server], timeout=10)[1] == []


def test_says_why_a_server_did_not_start(server_file):
    with (
        pytest.raises(CourseError, match="no_such_package"),
        serve_http(server_file("import no_such_package")),
    ):
        pass
