"""What the judge's requests are rebuilt with: the functions that its pickles name."""

import importlib
import itertools
import sys
from collections import UserList, UserString, deque
from collections.abc import Iterator, Mapping, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from types import CellType, CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, NoReturn

from pydantic import BaseModel

from toolcourse.grading.shared import Global


class KeptByJudge(BaseException):
    """A function of the check file was called that holds an expectation, and so was not sent.

    Not an Exception: a solution that retries or falls back would hide it, and the check would test nothing.
    """


def namespace(name: str) -> dict[str, Any]:
    """The globals of a check file. They hold only what the functions that were sent refer to."""
    return vars(sys.modules.setdefault(name, ModuleType(name)))


def cell() -> CellType:
    return CellType()


def function(code: CodeType, cells: tuple[CellType, ...], module: str) -> FunctionType:
    return FunctionType(code, namespace(module), closure=cells)


def finish_function(made: FunctionType, state: tuple[dict[str, Any], list[Any]]) -> None:
    """A second step, since what a function refers to may refer to it. Its variables set themselves."""
    attributes, _variables = state
    for name, value in attributes.items():
        setattr(made, name, value)


def withheld(name: str) -> Any:
    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise KeptByJudge(
            f"{name} holds an assert or an expectation, so it cannot run beside the answer. "
            "Let it return or record what it sees, and test that in the check itself."
        )

    return refuse


def variable(module: str, name: str) -> Global:
    return Global(namespace(module), name)


def comparable(value: Any) -> Any:
    """What makes two such objects equal, as plain data. None where only an object itself is equal to it."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set):
        return set(value)
    if isinstance(value, list | UserList):
        return list(value)
    if isinstance(value, str | UserString):
        return str(value)
    if isinstance(value, range | deque | bytearray):
        return type(value).__name__, list(value)
    if isinstance(value, Enum):
        return type(value).__name__, value.name
    if isinstance(value, BaseModel):
        return type(value).__name__, dict(value)
    if isinstance(value, SimpleNamespace):
        return type(value).__name__, dict(vars(value))
    if is_dataclass(value):
        return type(value).__name__, {
            each.name: getattr(value, each.name) for each in fields(value) if each.compare
        }
    return None


def advance(iterator: Iterator[Any]) -> tuple[Any, ...]:
    """The next item alone in a tuple, or an empty one at the end."""
    return tuple(itertools.islice(iterator, 1))


def library_global(module: str, name: str) -> Any:
    return getattr(importlib.import_module(module), name)


def itself(value: Any) -> Any:
    """Gets the judge a reference to this side's copy of a module or a class."""
    return value
