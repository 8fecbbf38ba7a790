"""Pack a request for the answer's process: a function, its arguments, and only what those refer to."""

import functools
import io
import itertools
import sys
import threading
from collections.abc import Callable, Iterable
from enum import Enum
from types import BuiltinMethodType, CellType, FunctionType, MethodType, ModuleType
from typing import Any

import cloudpickle

from toolcourse.grading.answer import arrivals
from toolcourse.grading.judge.forms import uses
from toolcourse.grading.shared import CONTAINERS, Change, Global, Shared, restore, snapshot

FUNCTION_ATTRIBUTES = [*functools.WRAPPER_ASSIGNMENTS, "__annotations__", "__defaults__", "__kwdefaults__"]
LOCKS: dict[type, Callable[[], Any]] = {type(make()): make for make in (threading.Lock, threading.RLock)}
CACHED = type(functools.cache(len))
# Their instances describe types, and no check looks for a change in one.
UNCHANGING = ("builtins", "typing", "pydantic", "annotated_types", "pathlib", "logging", "functools")


class Sender:
    """Numbers what it sends, and knows which of that the answer's side may change."""

    def __init__(self, shared: Shared, module: str) -> None:
        self.shared, self.module = shared, module
        self.globals: dict[str, Global] = {}
        self.rebound: set[int] = set()  # by `id`: the variables that a function which was sent assigns to
        self._numbers = itertools.count(1)
        self._originals: dict[int, tuple[Any, ...]] = {}
        self._owners: dict[int, type] = {}  # of the dicts that hold an object's attributes

    def pack(self, call: tuple[Any, tuple[Any, ...], dict[str, Any]], surroundings: Any) -> bytes:
        """Two pickles: the request, and the numbers of what it sent for the first time."""
        changes = list(self.shared.changes())
        pickler = _Pickler(buffer := io.BytesIO(), self)
        pickler.dump((call, changes, surroundings))
        given = [*call[1], *call[2].values(), *(value for _, _, changed in changes for _, value in changed)]
        new = self._first_sent(pickler, given)
        numbered = [(next(self._numbers), value, owner) for value, owner in new]
        pickler.dump(
            [(n, value if o is None else _Attributes(o), _is_container(value)) for n, value, o in numbered]
        )
        for number, value, owner in numbered:
            self._register(number, value, owner)
        return buffer.getvalue()

    def permitted(self, change: Change) -> Change:
        """The part of the answer's change that a check's own code could have made there.

        It could not have replaced a method, or a variable that it only reads, with an object of the answer's.
        """
        number, lost, changed = change
        if not self.shared.is_watched(number):
            raise ValueError("Only a shared container can change.")
        container = self.shared.objects[number]
        if isinstance(container, CellType | Global) and id(container) not in self.rebound:
            return number, [], []
        if owner := self._owners.get(number):
            changed = [(name, value) for name, value in changed if not callable(getattr(owner, name, None))]
        return number, lost, changed

    def undo_changes(self) -> None:
        """Put back what was sent, since some of it will serve the next answer too."""
        for number, held in self._originals.items():
            restore(self.shared.objects[number], held)

    def _first_sent(self, pickler: "_Pickler", given: list[Any]) -> list[tuple[Any, Any]]:
        """Each object that needs a number, with its owner if it is the dict of an object's attributes."""
        found = {id(value): (value, None) for value in pickler.objects}
        waiting = [*given, *pickler.bound]
        for value in pickler.objects:
            if isinstance(value, CellType | Global):
                waiting += snapshot(value)
            elif not isinstance(value, type | FunctionType | CACHED | Enum):
                waiting += _attributes(value)
                if hasattr(value, "__dict__") and not _is_frozen(value):
                    found[id(vars(value))] = (vars(value), value)
        walked: dict[int, Any] = {}
        while waiting:
            value = waiting.pop()
            if id(value) in walked or id(value) in self.shared.numbers:
                continue
            if issubclass(type(value), (*CONTAINERS, tuple)):
                walked[id(value)] = value
                waiting += value if isinstance(value, tuple) else snapshot(value)
                # An object may have had a copy pickled in place of one of its own containers.
                if id(value) in pickler.seen and not isinstance(value, tuple):
                    found.setdefault(id(value), (value, None))
        return [each for key, each in found.items() if key not in self.shared.numbers]

    def _register(self, number: int, value: Any, owner: Any) -> None:
        self.shared.add(number, value)
        if _is_container(value):
            self.shared.watch(number)
            self._originals[number] = snapshot(value)
        if owner is not None:
            self._owners[number] = type(owner)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """cloudpickle, but for a check file's functions, whose variables stay shared with the judge's."""

    def __init__(self, file: io.BytesIO, sender: Sender) -> None:
        super().__init__(file)
        self.sender, self.numbers = sender, sender.shared.numbers
        self.seen: set[int] = set()  # by `id`: all that is in this pickle
        self.objects: list[Any] = []  # those of them that keep their identity, plain containers apart
        self.bound: list[Any] = []  # what its functions and classes carry with them

    def persistent_id(self, value: Any) -> int | None:
        number = self.numbers.get(id(value))
        if number is None:
            self.seen.add(id(value))
        return number

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        if kind in LOCKS:
            return LOCKS[kind], ()
        if kind is _Attributes:
            return vars, (value.owner,)
        if kind is object and (home := _home_of(value)):
            return arrivals.library_global, home
        if kind in (CellType, Global):
            self.objects.append(value)
            return self._variable(value)
        if kind is FunctionType and value.__globals__.get("__name__") == self.sender.module:
            self.objects.append(value)
            return self._function(value)
        if kind is CACHED and value.__module__ == self.sender.module:
            self.objects.append(value)
            return functools.cache, (value.__wrapped__,)
        if isinstance(value, type):
            return self._class(value)
        if kind in (MethodType, BuiltinMethodType):
            self.bound.append(value.__self__)
        elif kind is functools.partial:
            self.bound += [*value.args, *value.keywords.values()]
        elif kind is object or isinstance(value, Enum) or _can_change(value):
            self.objects.append(value)
        return super().reducer_override(value)

    def _variable(self, variable: CellType | Global) -> Any:
        if isinstance(variable, Global):
            place = (variable.namespace["__name__"], variable.name)
            return arrivals.variable, place, snapshot(variable), None, None, restore
        return arrivals.cell, (), snapshot(variable), None, None, restore

    def _function(self, function: FunctionType) -> Any:
        code, module, cells = function.__code__, function.__globals__["__name__"], function.__closure__ or ()
        used = uses(code)
        if used.decides:
            return arrivals.withheld, (function.__qualname__,)
        variables: dict[str, Any] = {
            name: self.sender.globals.setdefault(name, Global(function.__globals__, name))
            for name in sorted(used.reads & function.__globals__.keys())
        }
        named = [*variables.items(), *zip(code.co_freevars, cells, strict=True)]
        self.sender.rebound.update(id(variable) for name, variable in named if name in used.rebinds)
        self.bound += [*(function.__defaults__ or ()), *vars(function).values()]
        attributes = {name: getattr(function, name) for name in FUNCTION_ATTRIBUTES if name != "__annotate__"}
        state = (attributes | vars(function), list(variables.values()))
        return arrivals.function, (code, cells, module), state, None, None, arrivals.finish_function

    def _class(self, kind: type) -> Any:
        reduced = super().reducer_override(kind)
        if kind.__module__ == self.sender.module:
            if kind.__name__.startswith("Test"):
                raise TypeError(f"it refers to `self`, and so to all of {kind.__name__}")
            self.objects.append(kind)
            attributes, _ = reduced[2]
            self.bound += [value for name, value in attributes.items() if not name.startswith("__")]
            # Pydantic keeps the variables of the function in which a model was defined.
            attributes.pop("__pydantic_parent_namespace__", None)
        return reduced


class _Attributes:
    """Stands for the dict of an object's attributes, which is a new dict on the other side."""

    def __init__(self, owner: Any) -> None:
        self.owner = owner


@functools.lru_cache(maxsize=1000)
def _home_of(marker: object) -> tuple[str, str] | None:
    """The library that has this bare `object()`, and its name there. It would not recognise a copy."""
    check_files = cloudpickle.list_registry_pickle_by_value()
    for module_name in sorted(sys.modules.keys() - check_files):
        for name, value in getattr(sys.modules[module_name], "__dict__", {}).items():
            if value is marker:
                return module_name, name
    return None


def _is_container(value: Any) -> bool:
    return issubclass(type(value), (*CONTAINERS, CellType, Global))


def _is_frozen(value: Any) -> bool:
    return getattr(getattr(type(value), "__dataclass_params__", None), "frozen", False)


def _can_change(value: Any) -> bool:
    if isinstance(value, CONTAINERS):
        return True
    return not isinstance(value, ModuleType | tuple) and not type(value).__module__.startswith(UNCHANGING)


def _attributes(value: Any) -> Iterable[Any]:
    """The values of an object's attributes, slots included, and its items if it is a container."""
    slots = [name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ())]
    yield from (getattr(value, name, None) for name in slots if name not in ("__dict__", "__weakref__"))
    yield from getattr(value, "__dict__", {}).values()
    if isinstance(value, CONTAINERS):
        yield from snapshot(value)
