"""Whole messages over a pair of pipes."""

import contextlib
import os
import sys
from typing import IO

HEADER_BYTES = 4


class TooLong(Exception):
    """A message announced a length past what the reader allows. None of it was read."""


class Channel:
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing

    def send(self, message: bytes) -> None:
        self._outgoing.write(len(message).to_bytes(HEADER_BYTES) + message)
        self._outgoing.flush()

    def receive(self, longest: int = sys.maxsize) -> bytes:
        """The next message, or nothing if the other end has gone."""
        length = int.from_bytes(self._incoming.read(HEADER_BYTES))
        if length > longest:
            raise TooLong
        message = self._incoming.read(length)
        return message if len(message) == length else b""

    def close(self) -> None:
        for pipe in (self._incoming, self._outgoing):
            with contextlib.suppress(OSError):  # the other end has gone, and left something unread
                pipe.close()


def over(incoming: int, outgoing: int) -> Channel:
    """A channel that owns these two descriptors."""
    return Channel(os.fdopen(incoming, "rb"), os.fdopen(outgoing, "wb"))


def take_standard_streams() -> Channel:
    """This process's input and output as a channel. Whatever is printed from now on goes nowhere."""
    channel = over(os.dup(0), os.dup(1))
    silence(0, 1)
    return channel


def silence(*descriptors: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(nowhere, descriptor)
    os.close(nowhere)
