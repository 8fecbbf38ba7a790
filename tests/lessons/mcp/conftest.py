import pytest

SERVER = """
import os
from fastmcp import FastMCP

server = FastMCP("sample")
{before}

@server.tool
def process_id() -> int:
    print("working", flush=True)
    return os.getpid()

if __name__ == "__main__":
    server.run(show_banner=False)
"""


@pytest.fixture
def server_file(tmp_path):
    """Write a small server, with any code that it should run before it serves."""

    def write(before=""):
        path = tmp_path / "服务 server.py"
        path.write_text(SERVER.format(before=before), encoding="utf-8")
        return path

    return write
