"""Gather what a reader's code prints, displays and raises, as the HTML that stored outputs have."""

import contextlib
import io
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from html import escape

from toolcourse.browser import absent
from toolcourse.course.cell_outputs import rich_block, text_block
from toolcourse.course.mistakes import recognise
from toolcourse.grading.process import limits
from toolcourse.grading.results import printable
from toolcourse.grading.streams import InputRequested, NoInput, OutputFlood

LONGEST_ERROR = 5000
MOST_FRAMES = 8
STOPPED_BECAUSE: dict[type[BaseException], str] = {
    OutputFlood: limits.TOO_LOUD,
    InputRequested: "The page cannot take typed input. Put a value in place of input().",
}


class Outputs:
    """`show` gets all of the HTML so far: every second while the code runs, and when it ends."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show
        self._parts: list[tuple[str, io.StringIO]] = []  # each with its stream's name, "value" or "html"
        self._size = 0
        self._error = ""
        self.line = 0  # where an error last passed through the file that was running

    @property
    def failed(self) -> bool:
        return bool(self._error)

    def add(self, kind: str, text: str) -> None:
        """What is printed joins what was printed just before it, as in a notebook."""
        self._size += len(text)
        if self._size > limits.OUTPUT_BYTES:
            raise OutputFlood
        if kind in ("value", "html") or not self._parts or self._parts[-1][0] != kind:
            self._parts.append((kind, io.StringIO()))
        self._parts[-1][1].write(text)

    @contextlib.contextmanager
    def gathering(self, filename: str, is_readers: Callable[[str], bool]) -> Iterator[None]:
        """An error ends the block, and is shown with the frames of those files that are the reader's."""
        saved = sys.stdin, sys.stdout, sys.stderr
        sys.stdin, sys.stdout, sys.stderr = NoInput(), _stream(self, "stdout"), _stream(self, "stderr")
        signal.signal(signal.SIGUSR1, self._send)
        try:
            yield
        except BaseException as error:
            if not (isinstance(error, SystemExit) and not error.code):
                self._fail(error, filename, is_readers)
        finally:
            signal.signal(signal.SIGUSR1, signal.SIG_IGN)
            sys.stdin, sys.stdout, sys.stderr = saved
            self._send()

    def _fail(self, error: BaseException, filename: str, is_readers: Callable[[str], bool]) -> None:
        frames = [each for each in traceback.extract_tb(error.__traceback__) if is_readers(each.filename)]
        self.line = next((each.lineno or 0 for each in reversed(frames) if each.filename == filename), 0)
        if isinstance(error, SyntaxError) and error.filename == filename:
            self.line = error.lineno or 0
        said = STOPPED_BECAUSE.get(type(error)) or "".join(traceback.format_exception_only(error))
        text = "".join([*traceback.format_list(frames[-MOST_FRAMES:]), printable(said, LONGEST_ERROR)])
        known = recognise(said[:LONGEST_ERROR])
        advice = absent.advice_on(error) or (known.explanation if known else "")
        self._error = (
            f'<div class="output raised"><pre>{escape(text.rstrip())}</pre><p>{escape(advice)}</p></div>'
        )

    def _send(self, *_: object) -> None:
        parts = [(kind, text.getvalue().rstrip()) for kind, text in self._parts]
        blocks = [rich_block(text) if kind == "html" else text_block(text) for kind, text in parts if text]
        self._show("".join([*blocks, self._error]))


class _Sink(io.RawIOBase):
    def __init__(self, outputs: Outputs, name: str) -> None:
        self._outputs, self.name = outputs, name

    def writable(self) -> bool:
        return True

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._outputs.add(self.name, bytes(data).decode(errors="replace"))
        return len(data)


def _stream(outputs: Outputs, name: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(_Sink(outputs, name), "utf-8", "replace", newline="\n", write_through=True)
