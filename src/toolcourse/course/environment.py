"""The reader's settings: the `.env` file, staying offline, and tracing. Imports no LangChain."""

import io
import json
import os
from pathlib import Path

from toolcourse.errors import CourseError

ENV_FILE = ".env"
YES = ("1", "true", "yes", "on")

# With tracing off, LangChain raises on every call if one of the last two, from its first tracer, is on.
UNTRACED = {
    "LANGSMITH_TRACING_V2": "false",
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "LANGCHAIN_TRACING": "false",
    "LANGCHAIN_HANDLER": "false",
}
TRACED = {"LANGSMITH_TRACING_V2": "true"}  # the one that LangSmith reads first
# FastMCP reads the current folder's `.env` as it is imported, and fails on one that is not UTF-8.
FASTMCP_READS_NO_FILE = {"FASTMCP_ENV_FILE": os.devnull}
# The environment of checks, tests and stored outputs: no live model, no traces, and `.env` left unread.
OFFLINE = {"COURSE_OFFLINE": "1", **UNTRACED, **FASTMCP_READS_NO_FILE}


def go_offline() -> None:
    """Keep this process and its children offline, whatever the environment said."""
    os.environ.update(OFFLINE)


def is_offline() -> bool:
    return bool(os.environ.get("COURSE_OFFLINE"))


def env_file_text(path: Path) -> str:
    """The text of a settings file, in any of the encodings that editors and shells save one in."""
    data = path.read_bytes()
    text = data.decode(json.detect_encoding(data), errors="replace")
    return text.replace("\0", "")  # PowerShell 5's `>>` adds UTF-16 lines to a UTF-8 file


def parse_env_text(text: str) -> dict[str, str]:
    from dotenv import dotenv_values

    values = dotenv_values(stream=io.StringIO(text, newline=None))
    return {name: value for name, value in values.items() if value is not None}


def saved_settings() -> dict[str, str]:
    """What the nearest `.env`, here or in a folder above, sets. Offline, it is not even opened."""
    if is_offline():
        return {}
    from dotenv import find_dotenv

    path = find_dotenv(ENV_FILE, usecwd=True)
    return parse_env_text(env_file_text(Path(path))) if path else {}


def load_settings() -> None:
    """Add the nearest `.env` to the environment. What is already set there wins."""
    try:
        for name, value in saved_settings().items():
            os.environ.setdefault(name, value)
    except (OSError, ValueError) as error:
        raise CourseError(f"Your {ENV_FILE} file could not be read: {error}") from None


def settle_tracing() -> bool:
    """Trace only if COURSE_TRACING asks for it, whatever other work left set. Returns whether it does."""
    try:
        settings = saved_settings() | dict(os.environ)
    except OSError:
        settings = dict(os.environ)  # `load_settings` reports the file, to a lesson that needs it
    if is_offline() or settings.get("COURSE_TRACING", "").strip().lower() not in YES:
        os.environ.update(UNTRACED)
        return False
    for name, value in settings.items():
        if name.startswith(("LANGSMITH_", "LANGCHAIN_")):
            os.environ[name] = value
    os.environ.update(TRACED)
    return True
