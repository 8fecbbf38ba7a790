"""Commands to show the reader, which work in the environment that they really have."""

import os
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec


def find_uv() -> str | None:
    """`uv run` names itself in UV, so it need not be on the path."""
    return os.environ.get("UV") or shutil.which("uv")


def install_command(*requirements: str) -> str:
    """What installs these for this very Python. In uv's environments a bare `pip` is some other Python's."""
    pip = command_line(sys.executable, "-m", "pip", "install", *requirements)
    if find_spec("pip"):
        return pip
    if uv := find_uv():
        return command_line(uv, "pip", "install", "--python", sys.executable, *requirements)
    return f"{command_line(sys.executable, '-m', 'ensurepip')} && {pip}"


def command_line(*words: str) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
