"""The judge's line to one answer's process."""

import json
import os
import sys
import threading
from collections.abc import Callable
from typing import Any

from toolcourse.grading.answer.writer import TooDeep
from toolcourse.grading.explain import Diagnosed
from toolcourse.grading.judge.forms import stays_with_judge
from toolcourse.grading.judge.halts import AT_ONCE, GARBLED, TOO_MUCH, UNSENDABLE, Halted
from toolcourse.grading.judge.reader import Reader
from toolcourse.grading.judge.sender import Sender
from toolcourse.grading.process import limits
from toolcourse.grading.process.channel import Channel, TooLong
from toolcourse.grading.results import ENDED, Failure, printable
from toolcourse.grading.shared import Shared
from toolcourse.kit.checks.probes import settled


class Link:
    """`module` names the check file. `why_ended` is asked what to say if the process goes."""

    def __init__(self, channel: Channel, module: str, why_ended: Callable[[], Failure]) -> None:
        self.ended: Failure | None = None
        self._channel, self._why_ended = channel, why_ended
        self._shared = Shared()
        self._sender, self._reader = Sender(self._shared, module), Reader(self._shared, self.ask)
        self._allowance = limits.REPLY_BYTES
        self._folder, self._environment = os.getcwd(), dict(os.environ)  # noqa: PTH109 (compared as text)

    def ask(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Call a function in the answer's process. Returns what it returned, or raises what it raised."""
        if self.ended:
            raise Halted(self.ended)
        if threading.current_thread() is not threading.main_thread():
            raise self.halt(AT_ONCE)  # taking turns would hide the very race that such a check looks for
        try:
            request = self._sender.pack((function, args, kwargs), self._surroundings())
        except Exception as error:
            raise self.halt(Failure(advice=printable(UNSENDABLE.format(cause=error)), kind="error")) from None
        try:
            self._channel.send(request)
            reply = self._channel.receive(self._allowance)
        except OSError:
            reply = b""
        except TooLong:
            raise self.halt(TOO_MUCH) from None
        if not reply:
            raise self.halt(self._why_ended())
        self._allowance -= len(reply)
        raised, outcome = self._read(reply)
        if raised:
            raise outcome
        return outcome

    def probe(self, function: Callable[..., Any], /, *args: Any) -> Any:
        return self.ask(settled, function, *args)

    def act(self, action: Callable[[], Any]) -> Any:
        return settled(action) if stays_with_judge(action, self._sender.module) else self.probe(action)

    def halt(self, failure: Failure) -> Halted:
        """End the conversation. This check and all that follow fail in this way."""
        self.ended = self.ended or failure
        return Halted(self.ended)

    def close(self) -> None:
        self.halt(ENDED)
        self._sender.undo_changes()

    def _read(self, data: bytes) -> tuple[bool, Any]:
        """Whether the call raised, and its error or result."""
        try:
            reply = json.loads(data)
            if "too_deep" in reply:
                raise TooDeep
            for change in reply["changes"]:
                self._shared.apply(self._sender.permitted(self._reader.read(change)))
            raised = "raised" in reply
            outcome = self._reader.read(reply["raised" if raised else "returned"])
            if raised and not issubclass(type(outcome), Diagnosed):
                raise TypeError("Only an error can be raised.")
            sys.stdout.write(reply["printed"])
        except (TooDeep, RecursionError):
            raise self.halt(TOO_MUCH) from None
        except Exception:
            raise self.halt(GARBLED) from None
        return raised, outcome

    def _surroundings(self) -> tuple[str | None, dict[str, str | None]]:
        """The check's folder and variables, where it has changed them since the last request."""
        folder, environment = os.getcwd(), dict(os.environ)  # noqa: PTH109
        environment.pop("PYTEST_CURRENT_TEST", None)  # it names a check, with its parameters
        names = environment.keys() | self._environment.keys()
        changed = {n: environment.get(n) for n in names if environment.get(n) != self._environment.get(n)}
        moved = folder if folder != self._folder else None
        self._folder, self._environment = folder, environment
        return moved, changed
