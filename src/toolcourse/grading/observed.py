"""The form in which an answer's process says what happened: JSON, with no way to say "passed".

None, booleans, floats, text and small integers stand for themselves. Anything else is `[tag, *parts]`:

    known      number                             something that both sides already have
    list, set  number, items                      shared from then on
    dict       number, [key, value, key, ...]     likewise
    tuple, frozenset   items
    atom       name, text                         a value of a type in ATOMS
    record     name, [field, value, field, ...]   a value of a type in RECORDS
    twin       number, classes, data              an instance of a subclass of plain data
    type       name                               one of the plain types itself
    errors     number, name, bases                an exception class
    error      number, class, text, failure       an exception
    coroutine  number, name
    reference  number, classes, callable, hash    anything else, which stays in the answer's process
"""

import base64
import datetime
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any
from uuid import UUID

from langchain_core import messages

from toolcourse.kit.script import Call, Conversation, Step


def _delta(text: str) -> datetime.timedelta:
    return datetime.timedelta(microseconds=int(text))


# For each type, how to write a value as text and how to read it back.
ATOMS: dict[type, tuple[Callable[[Any], str], Callable[[str], Any]]] = {
    int: (hex, lambda text: int(text, 16)),  # Python refuses to write a very long one in decimal
    complex: (repr, complex),
    bytes: (lambda value: base64.b64encode(value).decode(), base64.b64decode),
    datetime.date: (datetime.date.isoformat, datetime.date.fromisoformat),
    datetime.time: (datetime.time.isoformat, datetime.time.fromisoformat),
    datetime.datetime: (datetime.datetime.isoformat, datetime.datetime.fromisoformat),
    datetime.timedelta: (lambda value: str(value // datetime.timedelta(microseconds=1)), _delta),
    type(Path()): (str, Path),
    UUID: (str, UUID),
    Decimal: (str, Decimal),
    Fraction: (str, Fraction),
}
MESSAGES: list[type[messages.BaseMessage]] = [
    messages.AIMessage,
    messages.AIMessageChunk,
    messages.HumanMessage,
    messages.SystemMessage,
    messages.ToolMessage,
]
RECORDS: dict[type, Callable[..., Any]] = {
    **{kind: kind.model_construct for kind in MESSAGES},
    **{kind: kind for kind in (Call, Conversation, Step)},
}
TWINNED: tuple[type, ...] = (str, int, float, bytes, list, dict, set, tuple, frozenset)
PLAIN_TYPES: dict[str, type] = {kind.__name__: kind for kind in (*TWINNED, bool, type(None))}


def name_of(kind: type) -> str:
    """How a class is named on the wire. The judge only looks such a name up among what it has loaded."""
    return f"{kind.__module__}:{kind.__qualname__}"
