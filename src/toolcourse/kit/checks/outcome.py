"""What came of trying something, and the expectations that can be put to it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NoReturn, Self

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.tools import BaseTool

from toolcourse.kit.display import format_call
from toolcourse.kit.model.in_process import ScriptedModel

ErrorKinds = type[Exception] | tuple[type[Exception], ...]


@dataclass(eq=False)
class Mismatch(AssertionError):
    called: str
    got: str | Exception
    expected: str
    tip: str = ""

    def __str__(self) -> str:
        return f"{self.called}: got {self.got}, expected {self.expected}"


class CannotCheck(Exception):
    """This machine lacks what a check needs. The step is shown as unchecked, with this reason."""


@dataclass(frozen=True)
class Outcome:
    """What came of one attempt: a result or an error. Expectations return it, so they chain."""

    called: str
    result: Any = None
    error: Exception | None = None
    label: str = ""
    error_tip: str = ""

    @property
    def value(self) -> Any:
        """The result, for a check that goes on to use it. Fails the check if the attempt raised."""
        return self.satisfies(lambda _: True, "no error").result

    def part(self, label: str, pick: Callable[[Any], Any]) -> "Outcome":
        """Narrow to one part of the result: `.part("status", lambda message: message.status)`."""
        if self.error is not None:
            return replace(self, label=label)
        try:
            return Outcome(self.called, pick(self.result), label=label)
        except (AttributeError, LookupError, TypeError, ValueError, StopIteration):
            self.fail(f"a result that has {label}")

    def satisfies(self, test: Callable[[Any], object], expected: str, tip: str = "") -> Self:
        try:
            met = self.error is None and test(self.result)
        except (AttributeError, LookupError, TypeError, ValueError):
            met = False  # a result of the wrong shape is a wrong result, not a broken check
        if not met:
            self.fail(expected, tip)
        return self

    def equals(self, expected: Any, tip: str = "") -> Self:
        return self.satisfies(lambda got: got == expected, self._labelled(expected), tip)

    def contains(self, *words: str, tip: str = "") -> Self:
        """The result's text has all of these, in any case."""
        wanted = f"{self.label or 'text'} with {' and '.join(map(repr, words))} in it"
        return self.satisfies(lambda got: all(w.casefold() in _folded(got) for w in words), wanted, tip)

    def lacks(self, *words: str, tip: str = "") -> Self:
        """The result's text has none of these, in any case."""
        wanted = f"{self.label or 'text'} without {' or '.join(map(repr, words))}"
        return self.satisfies(lambda got: not any(w.casefold() in _folded(got) for w in words), wanted, tip)

    def raises(self, kind: ErrorKinds, tip: str = "") -> "Outcome":
        """The attempt raised this kind of error. What is returned has the error as its result."""
        if not isinstance(self.error, kind):
            names = [each.__name__ for each in (kind if isinstance(kind, tuple) else [kind])]
            self.fail(f"{' or '.join(names)} to be raised", tip)
        return Outcome(self.called, self.error)

    def if_raised(self, kind: ErrorKinds, tip: str, *, saying: str = "") -> Self:
        """Give the expectations that follow a tip for this error, and for no other."""
        fits = isinstance(self.error, kind) and saying in str(self.error)
        return replace(self, error_tip=tip) if fits else self

    def after(self, *earlier: "Outcome | str") -> Self:
        """Show the earlier calls on which this one depends, since one of them may have done the damage."""
        calls = [each if isinstance(each, str) else each.called for each in (*earlier, self)]
        return replace(self, called=", then ".join(calls))

    def fail(self, expected: str, tip: str = "") -> NoReturn:
        """`tip` is about a wrong result, so code that raised instead does not get it."""
        if self.error is not None:
            raise Mismatch(self.called, self.error, expected, self.error_tip)
        raise Mismatch(self.called, self._labelled(self.result), expected, tip)

    def _labelled(self, value: Any) -> str:
        return f"{self.label}: {describe(value)}" if self.label else describe(value)


def describe(value: Any) -> str:
    """A value as feedback shows it: short, and with no ids or addresses that change between runs."""
    if isinstance(value, ToolMessage):
        return f"ToolMessage({str(value.text)!r}, id={value.tool_call_id!r}, status={value.status!r})"
    if isinstance(value, AIMessage) and value.tool_calls:
        return f"AIMessage(calls {', '.join(format_call(c['name'], c['args']) for c in value.tool_calls)})"
    if isinstance(value, BaseMessage):
        return f"{type(value).__name__}({str(value.text)!r})"
    if isinstance(value, BaseTool):
        return f"<tool {value.name}>"
    if isinstance(value, ScriptedModel):
        return "<scripted model>"
    if isinstance(value, Exception):
        return f"{type(value).__name__}: {value}"
    if inspect.isfunction(value) or inspect.iscoroutine(value):
        return f"<{type(value).__name__} {value.__name__}>"
    if type(value) is list:
        return f"[{', '.join(map(describe, value))}]"
    if type(value) is dict:
        return "{" + ", ".join(f"{key!r}: {describe(item)}" for key, item in value.items()) + "}"
    return repr(value) if " at 0x" not in repr(value) else f"<{type(value).__name__}>"


def _folded(value: Any) -> str:
    return str(value.text if isinstance(value, BaseMessage) else value).casefold()
