"""What the judge holds in place of an object that lives in the answer's process.

Reading an attribute or calling one is a request to that process. Comparing is never one, since that would
send the expected value there and let the answer say that it matches.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any

from toolcourse.grading.answer.arrivals import advance, comparable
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


def _between_references(function: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    """An operator. Anything but another reference might be an expected value, and is not sent."""

    def operate(self: "Reference", other: Any) -> Any:
        return self._reference_ask(function, self, other) if is_reference(other) else NotImplemented

    return operate


def is_reference(value: Any) -> bool:
    """`isinstance` would go by the class that it claims."""
    return issubclass(type(value), Reference)


class Reference:
    __slots__ = ("_reference_ask", "_reference_class", "_reference_hash", "__weakref__")

    def __init__(self, ask: Ask, known_class: type | None = None, its_hash: int = 0) -> None:
        object.__setattr__(self, "_reference_hash", its_hash)
        object.__setattr__(self, "_reference_ask", ask)
        object.__setattr__(self, "_reference_class", known_class or type(self))

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """What `isinstance` goes by: the nearest of the object's classes that the judge has too."""
        return self._reference_class  # type: ignore[no-any-return]

    def __getattribute__(self, name: str) -> Any:
        if name in ("__doc__", "__module__"):  # every class has these, so `__getattr__` would not be asked
            return self._reference_ask(getattr, self, name)
        return object.__getattribute__(self, name)

    def __getattr__(self, name: str) -> Any:
        if name in NEVER_ASKED:
            raise AttributeError(f"The result is not plain data, so `{name}` cannot be used on it.")
        return self._reference_ask(getattr, self, name)

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if is_reference(other):  # both are the answer's own, and may define what is equal
            return self._reference_ask(operator.eq, self, other) is True
        if (wanted := comparable(other)) is None:
            return NotImplemented
        found = self._reference_ask(comparable, self)
        return type(found) is type(wanted) and bool(found == wanted)

    def __hash__(self) -> int:
        return self._reference_hash  # type: ignore[no-any-return]

    def __iter__(self) -> Iterator[Any]:
        """One item at a time, since a generator may be endless, or do its work as it goes."""
        iterator = self._reference_ask(iter, self)
        while boxed := self._reference_ask(advance, iterator):
            yield boxed[0]

    def __enter__(self) -> Any:
        return self._reference_ask(getattr, self, "__enter__")()

    def __exit__(self, kind: Any, error: BaseException | None, _traceback: Any) -> bool:
        """A failed expectation holds what was expected, so the answer neither sees it nor can hide it."""
        leave = self._reference_ask(getattr, self, "__exit__")
        if isinstance(error, AnswersError):
            return leave(error.__class__, error, None) is True
        leave(None, None, None)
        return False

    __lt__ = _between_references(operator.lt)
    __le__ = _between_references(operator.le)
    __gt__ = _between_references(operator.gt)
    __ge__ = _between_references(operator.ge)
    __add__ = _between_references(operator.add)
    __sub__ = _between_references(operator.sub)
    __or__ = _between_references(operator.or_)
    __int__ = _asking(int)
    __float__ = _asking(float)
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

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        claimed = self._twin_of.__class__
        return type(self) if issubclass(claimed, Reference) else claimed

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("_twin_of"), name)

    def __missing__(self, key: Any) -> Any:
        """A Counter or a defaultdict has a value for any key."""
        return self._twin_of[key]

    def __repr__(self) -> str:
        return repr(self._twin_of)

    def __str__(self) -> str:
        return str(self._twin_of)

    def __format__(self, spec: str) -> str:
        return format(self._twin_of, spec)


class AnswersErrors(type):
    """The judge's stand-in for an exception class that the answer defines."""

    _twin_of: CallableReference

    def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return cls._twin_of(*args, **kwargs)


class AnswersError(Diagnosed):
    """The judge's stand-in for an exception. It is of the same classes, so a check can catch it."""

    def __getattribute__(self, name: str) -> Any:
        if name == "__class__":
            return vars(self)["_class"]
        own = name.startswith("_") or name in ("with_traceback", "add_note")
        if own and name not in ("__cause__", "__notes__"):
            return super().__getattribute__(name)
        return getattr(vars(self)["_twin_of"], name)

    def __str__(self) -> str:
        return str(vars(self)["_said"])

    def __repr__(self) -> str:
        return repr(vars(self)["_twin_of"])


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
