"""A note of each recorded reply that a run uses, for `course author record` and the tests to read."""

import json
import os
import threading
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

JOURNAL = "COURSE_RECORDING_JOURNAL"  # names the file. Without it, nothing is noted
RECORDING = "COURSE_RECORDING"  # while this is set, the local model is asked for what a recording lacks

_writing = threading.Lock()


@dataclass(frozen=True)
class Use:
    recording: str
    key: str
    request: dict[str, Any] | None = None  # these two only for a reply that is new
    response: dict[str, Any] | None = None
    model: dict[str, Any] | None = None  # what made a new reply, unless that was the chat model


def is_recording() -> bool:
    return bool(os.environ.get(RECORDING))


def note(use: Use) -> None:
    if path := os.environ.get(JOURNAL):
        with _writing, Path(path).open("ab") as journal:
            journal.write(json.dumps(asdict(use)).encode() + b"\n")


def read(path: Path) -> list[Use]:
    return [Use(**json.loads(line)) for line in path.read_bytes().splitlines()] if path.exists() else []
