"""Standard streams for an answer under test: it may print a fair amount, and nobody is there to type."""

import io
from typing import NoReturn

from toolcourse.grading.process import limits

KEPT_BYTES = 500


# Neither is an Exception, so that an answer's own `except Exception` does not hide them.
class OutputFlood(BaseException):
    pass


class InputRequested(BaseException):
    pass


class Output(io.RawIOBase):
    """Counts what is written, and keeps the start of it for the feedback."""

    name = "<output>"

    def __init__(self) -> None:
        self.count = 0
        self.kept = b""

    def writable(self) -> bool:
        return True

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.count += len(data)
        self.kept += bytes(data[: max(0, KEPT_BYTES - len(self.kept))])
        if self.count > limits.OUTPUT_BYTES:
            raise OutputFlood
        return len(data)

    def as_stream(self) -> io.TextIOWrapper:
        """A full text stream, since answers use `sys.stdout.buffer` and `reconfigure` too."""
        return io.TextIOWrapper(self, "utf-8", "replace", newline="\n", write_through=True)

    def take(self) -> str:
        """What was printed since the last call."""
        kept, self.kept = self.kept, b""
        return kept.decode(errors="replace").strip()


class NoInput(io.TextIOBase):
    def read(self, size: int | None = -1, /) -> NoReturn:
        raise InputRequested

    readline = read
