"""Standard streams for an answer under test: it may print a fair amount, and nobody is there to type."""

import io
import warnings
from typing import NoReturn

from toolcourse.grading.process import limits

KEPT_BYTES = 100_000  # between one look and the next
SHOWN_CHARACTERS = 500


# Neither is an Exception, so that an answer's own `except Exception` does not hide them.
class OutputFlood(BaseException):
    pass


class InputRequested(BaseException):
    pass


class Output(io.RawIOBase):
    """Counts what is written, and keeps the start of it."""

    name = "<output>"

    def __init__(self) -> None:
        self.count = 0
        self.kept = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.count += len(data)
        if self.count > limits.OUTPUT_BYTES:
            raise OutputFlood
        self.kept += data[: max(0, KEPT_BYTES - len(self.kept))]
        return len(data)

    def as_stream(self) -> io.TextIOWrapper:
        """A full text stream, since answers use `sys.stdout.buffer` and `reconfigure` too."""
        return io.TextIOWrapper(self, "utf-8", "replace", newline="\n", write_through=True)

    def take(self) -> str:
        """What was printed since the last call."""
        kept, self.kept = self.kept, bytearray()
        return kept.decode(errors="replace")


class NoInput(io.TextIOBase):
    def read(self, size: int | None = -1, /) -> NoReturn:
        raise InputRequested

    readline = read


def ignore_beta_warnings() -> None:
    """The exercise chose the feature, not the student."""
    warnings.filterwarnings("ignore", message=".* is in beta")
