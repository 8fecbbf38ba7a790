"""`create_agent` as the judge's checks get it: the agent is built in the answer's process.

Built here, it would leave the answer's middleware out without a word, since it goes by each one's class.
"""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

import langchain.agents
from langchain.agents import factory

from toolcourse.grading.judge.link import Link

_build_here = factory.create_agent
_links: list[Link] = []


@functools.wraps(_build_here)
def create_agent(*args: Any, **kwargs: Any) -> Any:
    """This is sent by the name that it has taken, which on the other side means LangChain's own."""
    return _links[-1].ask(create_agent, *args, **kwargs) if _links else _build_here(*args, **kwargs)


def install() -> None:
    """Before any check file is loaded."""
    factory.create_agent = langchain.agents.create_agent = create_agent


@contextlib.contextmanager
def built_through(link: Link) -> Iterator[None]:
    _links.append(link)
    try:
        yield
    finally:
        _links.pop()
