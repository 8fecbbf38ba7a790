"""A recording: what a real model replied to each request of one lesson or trial, as a file in the package."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from toolcourse.errors import CourseError
from toolcourse.files import PACKAGE

Json = dict[str, Any]
FOLDER = PACKAGE / "recordings"
NAME = re.compile(r"[a-z0-9_]{1,80}")
HOW_IT_IS_DELIVERED = ("model", "stream", "stream_options")  # a reply is the same whatever these are
KEY_LENGTH = 16
TOOL_ID_LENGTH = 8


@dataclass
class Exchange:
    request: Json
    response: Json  # unedited
    used_by: set[str] = field(default_factory=set)  # lessons and scripts, by their paths in the course


@dataclass
class Recording:
    model: Json  # its name, revision and settings
    exchanges: dict[str, Exchange] = field(default_factory=dict)  # by `key_of` the request

    @classmethod
    def read(cls, path: Path) -> Self:
        """The recording in a file, which must be as it was written."""
        try:
            stored = json.loads(path.read_bytes())
            is_whole = stored.pop("seal") == _digest(stored)
        except (ValueError, KeyError, TypeError, AttributeError):
            is_whole = False
        if not is_whole:
            raise CourseError(
                f"The recording {path} has been edited or damaged. Restore it, or delete it and run "
                "`course author record`."
            )
        lists = {name: [stored["tools"][each] for each in ids] for name, ids in stored["tool_lists"].items()}
        recording = cls(stored["model"])
        for key, entry in stored["exchanges"].items():
            request = entry["request"]
            if "tools" in request:
                request["tools"] = lists[request["tools"]]
            recording.exchanges[key] = Exchange(request, entry["response"], set(entry["used_by"]))
        return recording

    def to_bytes(self) -> bytes:
        """JSON with one entry to a line. Each tool, and each list of tools, is written once."""
        tools: Json = {}
        lists: Json = {}
        entries: Json = {}
        for key, exchange in self.exchanges.items():
            request = dict(exchange.request)
            if "tools" in request:
                ids = [_entered(tools, spec) for spec in request["tools"]]
                request["tools"] = _entered(lists, ids)
            used_by = sorted(exchange.used_by)
            entries[key] = {"request": request, "response": exchange.response, "used_by": used_by}
        tables = {"model": self.model, "tools": tools, "tool_lists": lists, "exchanges": entries}
        parts = [f'"{title}":{{\n{_lines(table)}\n}},\n' for title, table in tables.items()]
        return f'{{\n{"".join(parts)}"seal":"{_digest(tables)}"\n}}\n'.encode()


def path_of(name: str) -> Path:
    if not (isinstance(name, str) and NAME.fullmatch(name)):
        raise CourseError(
            f"A recording's name is made of a-z, 0-9 and _, such as 'first_agent', not {name!r}."
        )
    return FOLDER / f"{name}.json"


def stored_at(path: Path) -> Recording:
    """The recording in a file, for replay. It is empty if there is no file yet."""
    return _read(path, path.stat().st_mtime_ns) if path.is_file() else Recording({})


@lru_cache(maxsize=16)
def _read(path: Path, changed_at: int) -> Recording:
    """A trial may make a model for each of hundreds of questions."""
    return Recording.read(path)


def request_in(body: Json) -> Json:
    """The part of a request's body that decides the reply."""
    return {name: value for name, value in body.items() if name not in HOW_IT_IS_DELIVERED}


def key_of(request: Json) -> str:
    """The order of keys counts only within the tools, whose JSON the model reads as it is written."""
    canonical = json.dumps({**request, "tools": json.dumps(request.get("tools"))}, sort_keys=True)
    return _digest(canonical)[:KEY_LENGTH]


def _entered(table: Json, value: Any) -> str:
    """Put a value in a table under a name that follows from it, and return the name."""
    digest = _digest(value)
    short = digest[:TOOL_ID_LENGTH]
    name = short if table.setdefault(short, value) == value else digest
    table[name] = value
    return name


def _lines(table: Json) -> str:
    return ",\n".join(f"{_compact(name)}:{_compact(value)}" for name, value in table.items())


def _compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
