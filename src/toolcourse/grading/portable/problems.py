"""The supported Pythons, and the refusal of code that only some of them can run."""

from typing import NamedTuple

VERSIONS = [(3, 11), (3, 12), (3, 13), (3, 14)]


class NotPortable(SyntaxError):
    """The answer would score differently on another Python. The message says what to write instead."""


class Problem(NamedTuple):
    line: int
    message: str
