"""Keep settings that were left over from other work out of a lesson."""

import os

import langsmith

from toolcourse.course import environment


def prepare_for_lessons() -> None:
    """Settle tracing for this process and its children, and keep FastMCP away from `.env`."""
    if not environment.settle_tracing():
        # LangSmith remembers the variables from the first time that it looks, which may have been earlier.
        langsmith.configure(enabled=False)
    for name, value in environment.FASTMCP_READS_NO_FILE.items():
        os.environ.setdefault(name, value)
