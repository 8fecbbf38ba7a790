"""Do something to an answer and keep what came of it, wherever the answer runs."""

import asyncio
import contextlib
import inspect
from collections.abc import Callable, Iterator
from typing import Any, Protocol

from toolcourse.kit.checks.outcome import Mismatch, Outcome, describe


class Reach(Protocol):
    """How checks get at an answer: by a direct call, or through the judge's line to its process."""

    def probe(self, function: Callable[..., Any], /, *args: Any) -> Any: ...

    def act(self, action: Callable[[], Any]) -> Any: ...


def settled(function: Callable[..., Any], /, *args: Any) -> Any:
    """Call a function, and await what it returns if that is a coroutine."""
    result = function(*args)
    return asyncio.run(result) if inspect.iscoroutine(result) else result


class _Direct:
    probe = act = staticmethod(settled)


_reaches: list[Reach] = [_Direct()]


@contextlib.contextmanager
def reaching_by(reach: Reach) -> Iterator[None]:
    _reaches.append(reach)
    try:
        yield
    finally:
        _reaches.pop()


def attempt(called: str, action: Callable[[], Any]) -> Outcome:
    """Run `action`, and await what it returns if that is a coroutine. `called` tells the student what ran.

    An action only does things and returns what it saw, since it may be sent to the answer's process.
    """
    return _outcome(called, lambda: _reaches[-1].act(action))


def probe(called: str, function: Callable[..., Any], /, *args: Any) -> Outcome:
    """Like `attempt`, for the kit's own functions, which always run beside the answer."""
    return _outcome(called, lambda: _reaches[-1].probe(function, *args))


def run(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Outcome:
    """Call a plain or async function."""
    shown = [*map(describe, args), *(f"{name}={describe(value)}" for name, value in kwargs.items())]
    name = getattr(function, "__name__", None) or describe(function)
    return probe(f"{name}({', '.join(shown)})", _call, function, args, kwargs)


def _call(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return function(*args, **kwargs)


def _outcome(called: str, get: Callable[[], Any]) -> Outcome:
    try:
        return Outcome(called, get())
    except Mismatch:
        raise
    except Exception as error:
        return Outcome(called, error=error)
