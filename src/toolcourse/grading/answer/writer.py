"""Write what happened in the form that `grading.observed` describes."""

import itertools
from collections.abc import Iterable
from dataclasses import asdict
from numbers import Integral
from types import CoroutineType
from typing import Any

from toolcourse.grading import observed
from toolcourse.grading.diagnosis import text_of
from toolcourse.grading.explain import describe_error
from toolcourse.grading.process import limits
from toolcourse.grading.shared import Shared

SMALL = range(-(2**63), 2**63)
SHAREABLE = (list, set, dict)
ERROR_TEXT = 100_000  # characters of an error's message that a check can see


class TooDeep(Exception):
    """A value is nested past the limit."""


class Writer:
    def __init__(self, shared: Shared, filename: str) -> None:
        self._shared, self._filename = shared, filename
        self._numbers = itertools.count(-1, -1)

    def write(self, value: Any, depth: int = 0, *, share: bool = True) -> Any:
        """`share` is off inside a message, whose many small containers nobody changes."""
        kind = type(value)
        if value is None or kind in (bool, float, str) or (kind is int and value in SMALL):
            return value
        if depth > limits.REPLY_DEPTH:
            raise TooDeep
        if isinstance(value, BaseException):  # even a known one, for the line at which it was raised
            return self._error(value, depth)
        if (number := self._shared.numbers.get(id(value))) is not None:
            return ["known", number]
        if kind in observed.ATOMS:
            return ["atom", kind.__name__, observed.ATOMS[kind][0](value)]
        if kind in SHAREABLE:
            number = self._watched(value) if share else None
            return [kind.__name__, number, self._each(_flat(value), depth, share)]
        if kind in (tuple, frozenset):
            return [kind.__name__, self._each(value, depth, share)]
        if kind in observed.RECORDS:
            return ["record", kind.__name__, self._each(_flat(vars(value)), depth, share=False)]
        return self._by_number(value, depth)

    def _by_number(self, value: Any, depth: int) -> list[Any]:
        """What stays here, with as much about it as the judge needs to stand in for it."""
        kind = type(value)
        base = next((each for each in observed.TWINNED if issubclass(kind, each)), None)
        if base := int if issubclass(kind, Integral) else base:  # NumPy's integers are not `int`s
            plain = str.__str__(value) if base is str else base(value)  # `str` would give an enum's name
            number = self._watched(value) if base in SHAREABLE else self._numbered(value)
            return ["twin", number, self._classes(kind), self._contents(base, plain, depth + 1)]
        if isinstance(value, type) and value in observed.PLAIN_TYPES.values():
            return ["type", value.__name__]
        if isinstance(value, type) and issubclass(value, BaseException):
            bases = [base for base in value.__bases__ if issubclass(base, BaseException)]
            return ["errors", self._numbered(value), observed.name_of(value), self._each(bases, depth, False)]
        if isinstance(value, CoroutineType):
            return ["coroutine", self._numbered(value), value.__name__]
        return ["reference", self._numbered(value), self._classes(kind), callable(value), _hash(value)]

    def _contents(self, base: type, plain: Any, depth: int) -> Any:
        """A twin's data. The twin is what is shared, so this copy gets no number."""
        if base in SHAREABLE:
            return [base.__name__, None, self._each(_flat(plain), depth, share=True)]
        return self.write(plain, depth)

    def _classes(self, kind: type) -> list[int | str]:
        """A class and its bases: by number if the judge sent it, and otherwise by name."""
        numbers = [(self._shared.numbers.get(id(each), 0), each) for each in kind.__mro__]
        return [number if number > 0 else observed.name_of(each) for number, each in numbers]

    def _error(self, error: BaseException, depth: int) -> list[Any]:
        failure = asdict(describe_error(error, self._filename))
        number = self._shared.numbers.get(id(error)) or self._numbered(error)
        return ["error", number, self.write(type(error), depth + 1), text_of(error)[:ERROR_TEXT], failure]

    def _each(self, values: Iterable[Any], depth: int, share: bool) -> list[Any]:
        return [self.write(value, depth + 1, share=share) for value in values]

    def _numbered(self, value: Any) -> int:
        self._shared.add(number := next(self._numbers), value)
        return number

    def _watched(self, container: Any) -> int:
        self._shared.watch(number := self._numbered(container))
        return number


def _hash(value: Any) -> int:
    """So that objects which are equal here make one member of a set in the judge too."""
    try:
        return hash(value)
    except Exception:
        return id(value)


def _flat(container: Any) -> list[Any]:
    return list(itertools.chain(*container.items()) if isinstance(container, dict) else container)
