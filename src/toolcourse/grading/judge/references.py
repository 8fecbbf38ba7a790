"""What the judge holds in place of an object that lives in the answer's process.

Reading an attribute or calling one is a request to that process. Comparing is never one, since that would
send the expected value there and let the answer say that it matches.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any

from toolcourse.grading.answer.arrivals import comparable
from toolcourse.grading.explain import Diagnosed
from toolcourse.grading.results import Failure

Ask = Callable[..., Any]
"""Calls a function in the answer's process."""

EXPECTATIONS = frozenset({"equals", "contains", "lacks", "satisfies", "raises"})
# Methods that take the expected value and give a verdict. Real text and sets arrive whole, and never ask.
NEVER_ASKED = EXPECTATIONS | {
    "startswith",
    "endswith",
    "issubset",
    "issuperset",
    "isdisjoint",
    "__contains__",
}


def _asking(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *args: self._reference_ask(function, self, *args)


class Reference:
    __slots__ = ("_reference_ask", "_reference_class", "__weakref__")

    def __init__(self, ask: Ask, known_class: type | None = None) -> None:
        object.__setattr__(self, "_reference_ask", ask)
        object.__setattr__(self, "_reference_class", known_class or type(self))

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """What `isinstance` goes by: the nearest of the object's classes that the judge has too."""
        return self._reference_class  # type: ignore[no-any-return]

    def __getattr__(self, name: str) -> Any:
        if name in NEVER_ASKED:
            raise AttributeError(f"The result is not plain data, so `{name}` cannot be used on it.")
        return self._reference_ask(getattr, self, name)

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if issubclass(type(other), Reference):  # both are the answer's own, and may define what is equal
            return self._reference_ask(operator.eq, self, other) is True
        fields = self._reference_ask(comparable, self)
        return type(fields) in (tuple, dict, set) and bool(fields == comparable(other))

    def __iter__(self) -> Iterator[Any]:
        yield from self._reference_ask(list, self)

    __hash__ = object.__hash__
    __setattr__ = _asking(setattr)
    __delattr__ = _asking(delattr)
    __getitem__ = _asking(operator.getitem)
    __setitem__ = _asking(operator.setitem)
    __delitem__ = _asking(operator.delitem)
    __next__ = _asking(next)
    __len__ = _asking(len)
    __bool__ = _asking(bool)
    __str__ = _asking(str)
    __repr__ = _asking(repr)
    __format__ = _asking(format)
    __dir__ = _asking(dir)


class CallableReference(Reference):
    __slots__ = ()

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._reference_ask(operator.call, self, *args, **kwargs)

    def __instancecheck__(self, instance: Any) -> bool:
        return self._reference_ask(isinstance, instance, self) is True

    def __subclasscheck__(self, subclass: Any) -> bool:
        return self._reference_ask(issubclass, subclass, self) is True


class Twin:
    """Mixed into a plain type for an instance of a subclass, such as a named tuple. It compares as data."""

    _twin_of: Reference

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("_twin_of"), name)

    def __repr__(self) -> str:
        return repr(self._twin_of)


class AnswersErrors(type):
    """The judge's stand-in for an exception class that the answer defines."""

    _twin_of: CallableReference

    def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return cls._twin_of(*args, **kwargs)


class AnswersError(Diagnosed):
    """The judge's stand-in for an exception. It is of the same classes, so a check can catch it."""

    def __getattribute__(self, name: str) -> Any:
        own = name.startswith("_") or name in ("with_traceback", "add_note")
        if name == "__class__":
            return vars(self)["_class"]
        return super().__getattribute__(name) if own else getattr(vars(self)["_twin_of"], name)

    def __str__(self) -> str:
        return str(vars(self)["_said"])


def error_like(kind: type[BaseException], reference: Reference, said: str, failure: Failure) -> BaseException:
    """An exception of this class, made without running any of the class's own constructors."""
    for base in kind.__mro__:
        try:
            stand_in: Any = type(kind.__name__, (AnswersError, base), {})
            error: BaseException = stand_in.__new__(stand_in)
        except TypeError:  # such as Pydantic's, which allows no subclass
            continue
        vars(error).update(_class=kind, _twin_of=reference, _said=said, _failure=failure)
        return error
    raise TypeError(f"{kind.__name__} is not an exception.")
