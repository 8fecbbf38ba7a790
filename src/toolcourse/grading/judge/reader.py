"""Read what an answer's process says happened. Nothing in it is trusted: it is only ever built into data."""

import asyncio
import sys
import types
from dataclasses import fields
from functools import lru_cache
from typing import Any, get_args

from toolcourse.grading import observed
from toolcourse.grading.answer.writer import SHAREABLE, TooDeep
from toolcourse.grading.judge.halts import AT_ONCE, Halted
from toolcourse.grading.judge.references import (
    AnswersErrors,
    Ask,
    CallableReference,
    Reference,
    Twin,
    error_like,
)
from toolcourse.grading.process import limits
from toolcourse.grading.results import Failure, Kind, printable
from toolcourse.grading.shared import Global, Shared, restore

ATOMS = {kind.__name__: read for kind, (_, read) in observed.ATOMS.items()}
RECORDS = {kind.__name__: build for kind, build in observed.RECORDS.items()}
TWINS = {base: type(base.__name__, (Twin, base), {}) for base in observed.TWINNED}
# The built-in classes that a reference may claim. Never a plain type, whose values arrive whole.
CLAIMABLE = {
    observed.name_of(kind): kind
    for kind in (type, types.FunctionType, types.MethodType, types.GeneratorType, types.ModuleType)
}
TURNS_FOR_A_TIMEOUT = 5  # of the event loop, in which one that has passed fires and cancels its task
ANSWERS_KINDS = set(get_args(Kind)) - {"unchecked"}  # only the judge can excuse a step


class Reader:
    """Raises an error on anything that an honest writer would not have written."""

    def __init__(self, shared: Shared, ask: Ask) -> None:
        self._shared, self._ask = shared, ask
        self._awaited: list[Reference] = []

    def read(self, data: Any, depth: int = 0) -> Any:
        if type(data) not in (list, dict):
            return data
        if depth > limits.REPLY_DEPTH:
            raise TooDeep
        match data:
            case ["known", int(number)]:
                return self._known(number)
            case ["list" | "set" | "dict" as tag, int() | None as number, list(items)]:
                return self._container(observed.PLAIN_TYPES[tag](), number, items, depth)
            case ["tuple" | "frozenset" as tag, list(items)]:
                return observed.PLAIN_TYPES[tag](self._each(items, depth))
            case ["atom", str(name), str(text)]:
                return ATOMS[name](text)
            case ["record", str(name), list(items)]:
                return RECORDS[name](**_pairs(self._each(items, depth)))
            case ["type", str(name)]:
                return observed.PLAIN_TYPES[name]
            case ["twin", int(number), list(classes), plain]:
                return self._twin(number, classes, self.read(plain, depth + 1))
            case ["errors", int(number), str(name), list(bases)]:
                return self._error_class(number, name, self._each(bases, depth))
            case ["error", int(number), kind, str(said), dict(failure)]:
                return self._error(number, self.read(kind, depth + 1), said, _failure(failure))
            case ["coroutine", int(number), str(name)]:
                return self._coroutine(number, name)
            case ["reference", int(number), list(classes), bool(is_callable), int(its_hash)]:
                kind = _named(CallableReference if is_callable else Reference, self._class_name(classes[0]))
                return self._numbered(number, kind(self._ask, self._nearest_class(classes), its_hash))
        raise ValueError("This is not a form of the reply.")

    def _each(self, items: list[Any], depth: int) -> list[Any]:
        return [self.read(item, depth + 1) for item in items]

    def _known(self, number: int) -> Any:
        value = self._shared.objects[number]
        if type(value) in (Global, types.CellType):  # through a `Global`, all of the check file could be read
            raise TypeError("A variable is not a value.")
        return value

    def _twin(self, number: int, classes: list[Any], value: Any) -> Any:
        twin = TWINS[type(value)](value)
        twin._twin_of = self._numbered(number, Reference(self._ask, self._nearest_class(classes)))
        self._in_place_of(number, twin)
        if type(value) in SHAREABLE:
            self._shared.watch(number)
        return twin

    def _container(self, container: Any, number: int | None, items: list[Any], depth: int) -> Any:
        if number is not None:
            self._numbered(number, container)  # first, since it may hold itself
        values = self._each(items, depth)
        restore(container, (*values[::2], *values[1::2]) if type(container) is dict else tuple(values))
        if number is not None:
            self._shared.watch(number)
        return container

    def _error_class(self, number: int, name: str, bases: list[Any]) -> Any:
        reference = self._numbered(number, CallableReference(self._ask))
        if _is_error_class(known := _loaded_class(name)):
            self._shared.alias(number, reference)
            self._shared.objects[number] = known  # and sent back by its name, as any library's class is
            return known
        if not bases or not all(map(_is_error_class, bases)):
            raise TypeError("An exception's bases are exceptions.")
        return self._in_place_of(
            number, AnswersErrors(_plain_name(name), tuple(bases), {"_twin_of": reference})
        )

    def _error(self, number: int, kind: Any, said: str, failure: Failure) -> BaseException:
        if not _is_error_class(kind):
            raise TypeError("An error's class is an exception.")
        reference = Reference(self._ask)
        error = error_like(kind, reference, said, failure)
        self._shared.objects.setdefault(number, error)  # the same one can be raised twice
        self._shared.alias(number, reference, error)
        return error

    def _coroutine(self, number: int, name: str) -> Any:
        reference = self._numbered(number, Reference(self._ask))

        async def finish() -> Any:
            self._awaited.append(reference)
            await asyncio.sleep(0)  # any that are awaited together with this one now get as far
            together, self._awaited = len(self._awaited) > 1, []
            if together:
                raise Halted(AT_ONCE)
            result = self._ask(asyncio.run, reference)
            for _ in range(TURNS_FOR_A_TIMEOUT):
                await asyncio.sleep(0)
            return result

        finish.__name__ = finish.__qualname__ = name
        return self._in_place_of(number, finish())

    def _class_name(self, name: str | int) -> str:
        return _plain_name(self._shared.objects[name].__name__ if isinstance(name, int) else name)

    def _nearest_class(self, classes: list[Any]) -> type | None:
        return next(filter(None, map(self._claimed_class, classes)), None)

    def _claimed_class(self, name: str | int) -> type | None:
        """A class of the check file's, by number, or of a library's, by name."""
        if isinstance(name, int):
            known = self._shared.objects[name] if name > 0 else None
            return known if issubclass(type(known), type) else None
        return CLAIMABLE.get(name) if name.startswith("builtins:") else _loaded_class(name)

    def _numbered(self, number: int, value: Any) -> Any:
        if number >= 0 or number in self._shared.objects:
            raise ValueError("This number is taken.")
        self._shared.add(number, value)
        return value

    def _in_place_of(self, number: int, stand_in: Any) -> Any:
        self._shared.alias(number, self._shared.objects[number])
        self._shared.add(number, stand_in)
        return stand_in


@lru_cache(maxsize=1000)
def _named(kind: type[Reference], name: str) -> type[Reference]:
    """So that feedback names the object's own class."""
    return type(name, (kind,), {"__slots__": ()})


def _plain_name(name: str) -> str:
    return printable(name.rpartition(":")[2].rpartition(".")[2], 100)


def _loaded_class(name: str) -> type | None:
    """A class that is already loaded here. Nothing is imported, and no module is asked."""
    module, _, attribute = name.partition(":")
    found = getattr(sys.modules.get(module), "__dict__", {}).get(attribute)
    # By its own name only: `typing:Text` is `str`.
    return found if isinstance(found, type) and observed.name_of(found) == name else None


def _is_error_class(value: Any) -> bool:
    return issubclass(type(value), type) and issubclass(value, BaseException)


def _pairs(flat: list[Any]) -> dict[Any, Any]:
    return dict(zip(flat[::2], flat[1::2], strict=True))


def _failure(data: dict[str, Any]) -> Failure:
    """The answer's side words its own failures, which can earn nothing. The text is made safe to show."""
    texts: dict[str, Any] = {
        each.name: printable(data[each.name]) for each in fields(Failure) if each.type is str
    }
    kind: Any = data["kind"] if data["kind"] in ANSWERS_KINDS else "error"
    return Failure(**texts, kind=kind, line=int(data["line"]))
