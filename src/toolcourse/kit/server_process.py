"""Start a server on a free loopback port, and wait until it is ready."""

import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from toolcourse.errors import CourseError
from toolcourse.kit.proxies import reach_loopback_directly

HOST = "127.0.0.1"
START_SECONDS = 120  # a first import on a slow disk


@contextmanager
def serve_until_killed(module: list[str], log: Path) -> Iterator[str]:
    """Run `python -m MODULE... --port N`, give its address, and kill it outright when the block ends."""
    reach_loopback_directly()
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-X", "utf8", "-m", *module, "--port", str(port)]
    with log.open("wb") as output:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    try:
        if not comes_up(lambda: _is_listening(port), lambda: process.poll() is None):
            raise CourseError(f"{log.stem} did not start:\n{log.read_text('utf-8', 'replace')}")
        yield f"http://{HOST}:{port}"
    finally:
        process.kill()
        process.wait()


def comes_up(is_ready: Callable[[], bool], is_alive: Callable[[], bool]) -> bool:
    """Wait until a server is ready. False if it ends first, or takes too long."""
    deadline = time.monotonic() + START_SECONDS
    while is_alive() and time.monotonic() < deadline:
        if is_ready():
            return True
        time.sleep(0.03)
    return False


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
