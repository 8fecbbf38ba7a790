"""Run an MCP server over streamable HTTP, in a process of its own, for as long as a lesson needs it."""

import atexit
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from toolcourse.kit.server_process import HOST, serve_until_killed


@contextmanager
def serve_http(script: Path) -> Iterator[str]:
    """Do `fastmcp run SCRIPT --transport http` on a free loopback port, and give the server's URL.

    What the server prints goes to a `.log` file beside the script.
    """
    command = ["fastmcp.cli", "run", str(script), "--no-banner"]
    command += ["--transport", "http", "--host", HOST, "--path", "/mcp"]
    with serve_until_killed(command, script.with_suffix(".log")) as address:
        yield f"{address}/mcp"


def keep_serving_http(script: Path) -> str:
    """Serve the script until Python exits, so that any cell of a lesson can use its URL again."""
    server = ExitStack()
    atexit.register(server.close)
    return server.enter_context(serve_http(script))
