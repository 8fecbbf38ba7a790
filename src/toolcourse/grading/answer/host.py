"""Serve the judge: call what it asks for, and say what came of it."""

import io
import json
import os
import pickle
import sys
from typing import Any

from toolcourse.grading.answer.writer import TooDeep, Writer
from toolcourse.grading.process.channel import Channel
from toolcourse.grading.shared import Shared
from toolcourse.grading.streams import NoInput, Output, ignore_beta_warnings


class Host:
    def __init__(self, filename: str) -> None:
        self._shared = Shared()
        self._writer = Writer(self._shared, filename)
        self._output = Output()

    def serve(self, channel: Channel) -> None:
        """Until the judge hangs up."""
        ignore_beta_warnings()
        sys.stdin = NoInput()
        sys.stdout = sys.stderr = self._output.as_stream()
        while request := channel.receive():
            try:
                reply = self._reply(request)
            except TooDeep:
                reply = {"too_deep": True}
            channel.send(json.dumps(reply, check_circular=False).encode())

    def _reply(self, request: bytes) -> dict[str, Any]:
        try:
            function, args, kwargs = self._read(request)
            ending, outcome = "returned", function(*args, **kwargs)
        except BaseException as error:
            ending, outcome = "raised", error
        changes = [
            self._writer.write((n, tuple(lost), tuple(new))) for n, lost, new in self._shared.changes()
        ]
        return {"changes": changes, ending: self._writer.write(outcome), "printed": self._output.take()}

    def _read(self, request: bytes) -> tuple[Any, tuple[Any, ...], dict[str, Any]]:
        """Unpickling is safe in this direction: the judge is trusted."""
        reader = _Reader(io.BytesIO(request))
        reader.shared = self._shared
        call, changes, surroundings = reader.load()
        for number, value, watched in reader.load():
            self._shared.add(number, value)
            if watched:
                self._shared.watch(number)
        for change in changes:
            self._shared.apply(change)
        _move_to(*surroundings)
        return call  # type: ignore[no-any-return]


class _Reader(pickle.Unpickler):
    shared: Shared

    def persistent_load(self, number: int) -> Any:
        return self.shared.objects[number]


def _move_to(folder: str | None, environment: dict[str, str | None]) -> None:
    """Follow the changes that a check has made to its own folder and environment."""
    if folder:
        os.chdir(folder)
    for name, value in environment.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
