"""Which of a check file's code must stay with the judge, and which may be sent."""

import dis
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

from toolcourse.grading.judge.references import EXPECTATIONS, Reference

DECIDING_NAMES = EXPECTATIONS | {"Mismatch", "refused"}
SEEING_THROUGH = {"type", "issubclass", "id"}  # these would see a reference, and not what it stands for
COMPARISONS = {"COMPARE_OP", "CONTAINS_OP"}


@dataclass(frozen=True)
class Uses:
    """What a function's code does, its inner functions included."""

    reads: frozenset[str]  # global names
    rebinds: frozenset[str]  # global names, and those of enclosing functions
    decides: bool  # it has an `assert` or an expectation
    compares: bool  # its own result is a comparison
    needs_live_objects: bool  # it imports, awaits, or asks for an object's own class


@cache
def uses(code: CodeType) -> Uses:
    steps = list(_instructions(code))
    own = [step.opname for step in dis.get_instructions(code)]
    asserts = any(step.opname == "LOAD_ASSERTION_ERROR" or _loads_assertion_error(step) for step in steps)
    names = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_ATTR", "LOAD_METHOD")}
    return Uses(
        reads=frozenset(s.argval for s in steps if s.opname in ("LOAD_GLOBAL", "LOAD_NAME", "STORE_GLOBAL")),
        rebinds=frozenset(step.argval for step in steps if step.opname in ("STORE_GLOBAL", "STORE_DEREF")),
        decides=asserts or bool(names & DECIDING_NAMES),
        compares=any(a in COMPARISONS and b == "RETURN_VALUE" for a, b in zip(own, own[1:], strict=False)),
        needs_live_objects=bool(names & SEEING_THROUGH)
        or any(step.opname in ("IMPORT_NAME", "GET_AWAITABLE", "GET_AITER") for step in steps),
    )


def stays_with_judge(action: Any, module: str) -> bool:
    """Whether an action runs in the judge, on references. If not, it is sent with all that it refers to.

    One that decides must stay. One that calls nothing but the answer can, and then only the arguments
    of its calls are sent, and not an expected value that shares a dict with them.
    """
    if type(action) is not FunctionType:
        return False
    functions = _reached(action, module)
    if uses(action.__code__).compares or any(uses(each.__code__).decides for each in functions):
        return True
    if any(uses(each.__code__).needs_live_objects for each in functions):
        return False
    values = [value for each in functions for value in _referred_to(each)]
    return all(_is_inert(value, module) or any(value is each for each in functions) for value in values)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _loads_assertion_error(step: dis.Instruction) -> bool:
    """How `assert` is compiled from Python 3.14."""
    return step.opname == "LOAD_COMMON_CONSTANT" and step.argrepr == "AssertionError"


def _reached(action: FunctionType, module: str) -> list[FunctionType]:
    """The action, and the functions of the check file that it names, directly or not."""
    found = [action]
    for function in found:
        found += [
            value
            for value in _referred_to(function)
            if type(value) is FunctionType and value.__module__ == module and value not in found
        ]
    return found


def _referred_to(function: FunctionType) -> Iterator[Any]:
    yield from (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values())
    yield from (function.__globals__.get(name) for name in uses(function.__code__).reads)
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # it has no value yet
            yield cell.cell_contents


def _is_inert(value: Any, module: str) -> bool:
    """Whether this is only ever something to hand over, and not code that might be given a reference."""
    kind = type(value)
    if kind in (list, tuple, set, frozenset, dict):
        return all(_is_inert(each, module) for each in (value.values() if kind is dict else value))
    if issubclass(kind, Reference):
        return True
    return not callable(value) and kind is not ModuleType and kind.__module__ != module
