"""Run an MCP server over streamable HTTP, in a process of its own, for as long as a lesson needs it."""

import atexit
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from fastmcp.utilities.http import find_available_port

from toolcourse.errors import CourseError
from toolcourse.kit.proxies import reach_loopback_directly

HOST = "127.0.0.1"
START_SECONDS = 120  # a first import on a slow disk


@contextmanager
def serve_http(script: Path) -> Iterator[str]:
    """Do `fastmcp run SCRIPT --transport http` on a free loopback port, and give the server's URL.

    What the server prints goes to a `.log` file beside the script.
    """
    reach_loopback_directly()
    port = find_available_port()
    command = [sys.executable, "-X", "utf8", "-m", "fastmcp.cli", "run", str(script), "--no-banner"]
    command += ["--transport", "http", "--host", HOST, "--port", str(port), "--path", "/mcp"]
    log = script.with_suffix(".log")
    with log.open("wb") as output:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    try:
        if not _comes_up(process, port):
            raise CourseError(f"{script.name} did not start:\n{log.read_text('utf-8', 'replace')}")
        yield f"http://{HOST}:{port}/mcp"
    finally:
        process.kill()
        process.wait()


def keep_serving_http(script: Path) -> str:
    """Serve the script until Python exits, so that any cell of a lesson can use its URL again."""
    server = ExitStack()
    atexit.register(server.close)
    return server.enter_context(serve_http(script))


def _comes_up(process: subprocess.Popen[bytes], port: int) -> bool:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((HOST, port)) == 0:
                return True
        time.sleep(0.03)
    return False
