"""The objects that the judge and an answer's process both know, by number.

A check may hand the answer a list and look at it afterwards. So each side has its own copy of every such
container, and each message carries what has changed in them since the last.
"""

import operator
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from types import CellType
from typing import Any

CONTAINERS = (list, dict, set, deque)


@dataclass(eq=False)
class Global:
    """One global variable of a check file. With a cell, it counts as a container of at most one value."""

    namespace: dict[str, Any]
    name: str


Change = tuple[int, list[Any], list[tuple[Any, Any]]]
"""A container's number, the keys that it has lost, and the keys that have a new value."""


class Shared:
    """The judge numbers what it sends from 1 upward, and the answer's side from -1 downward."""

    def __init__(self) -> None:
        self.objects: dict[int, Any] = {}
        self.numbers: dict[int, int] = {}  # by `id`
        self._kept: list[Any] = []
        self._last_seen: dict[int, tuple[Any, ...]] = {}

    def add(self, number: int, value: Any) -> None:
        self.objects[number] = value
        self.numbers[id(value)] = number

    def alias(self, number: int, *stand_ins: Any) -> None:
        """Let more of this side's objects mean the same object of the other side's."""
        self._kept += stand_ins  # or another object could come to have the same `id`
        self.numbers.update(dict.fromkeys(map(id, stand_ins), number))

    def watch(self, number: int) -> None:
        """Count changes to this container from now on."""
        self._last_seen[number] = snapshot(self.objects[number])

    def is_watched(self, number: int) -> bool:
        return number in self._last_seen

    def changes(self) -> Iterator[Change]:
        """What this side has changed since the last call."""
        for number, before in list(self._last_seen.items()):
            container = self.objects[number]
            now = snapshot(container)
            if not _same(now, before):
                self._last_seen[number] = now
                old, new = _entries(container, before), _entries(container, now)
                changed = [(key, value) for key, value in new.items() if old.get(key, old) is not value]
                yield number, [key for key in old if key not in new], changed

    def apply(self, change: Change) -> None:
        """Make the other side's change to this side's copy."""
        number, lost, changed = change
        container = self.objects[number]
        entries = _entries(container, snapshot(container))
        for key in lost:
            entries.pop(key, None)
        _refill(container, entries | dict(changed))
        self.watch(number)


def snapshot(container: Any) -> tuple[Any, ...]:
    """All that a container holds, flat, since this is compared for every container in every message."""
    if isinstance(container, dict):
        return (*container, *container.values())
    if isinstance(container, CONTAINERS):
        return tuple(container)
    try:
        if isinstance(container, Global):
            return (container.namespace[container.name],)
        return (container.cell_contents,)
    except (KeyError, ValueError):  # the variable has no value yet
        return ()


def restore(container: Any, held: tuple[Any, ...]) -> None:
    """Make a container hold what it did in this snapshot."""
    if not _same(snapshot(container), held):  # some subclasses of dict and list refuse any change
        _refill(container, _entries(container, held))


def _same(first: tuple[Any, ...], second: tuple[Any, ...]) -> bool:
    return len(first) == len(second) and all(map(operator.is_, first, second))


def _entries(container: Any, held: tuple[Any, ...]) -> dict[Any, Any]:
    """A snapshot as keys and values, so that one kind of change serves every kind of container."""
    if isinstance(container, dict):
        return dict(zip(held[: len(held) // 2], held[len(held) // 2 :], strict=True))
    return dict.fromkeys(held) if isinstance(container, set) else dict(enumerate(held))


def _refill(container: Any, entries: dict[Any, Any]) -> None:
    if isinstance(container, dict | set):
        container.clear()
        container.update(entries)
    elif isinstance(container, list | deque):
        container.clear()
        container.extend(entries.values())
    elif isinstance(container, CellType) and entries:
        container.cell_contents = entries[0]
    elif entries:
        container.namespace[container.name] = entries[0]
