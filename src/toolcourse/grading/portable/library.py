"""Uses of the standard library that not every supported Python has."""

import ast
import tomllib
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from toolcourse.grading.portable.guards import ANY_ERROR, IMPORT_ERRORS, guarded
from toolcourse.grading.portable.names import Names
from toolcourse.grading.portable.problems import Problem
from toolcourse.grading.portable.rewrites import SUPPLIED
from toolcourse.grading.portable.table import MISSING

ADVICE = Path(__file__).with_name("instead.toml")
NO_NAME = "Python {version} has no `{name}`. {instead}"
NO_KEYWORD = "In Python {version}, `{name}` takes no `{keyword}=`. {instead}"
GET_LOOP = "asyncio.get_event_loop"
NO_LOOP = (
    "In Python 3.14, `asyncio.get_event_loop()` makes no event loop. "
    "Use `asyncio.run(...)`, or `await` inside an `async def`."
)
# Nearly every name is dismissed by its last word, before the work of finding what it means.
LAST_WORDS = {name.rpartition(".")[2] for name in MISSING}

Place = ast.stmt | ast.expr | ast.alias | ast.keyword


def first_problem(names: Names) -> Problem | None:
    problems = [
        Problem(node.lineno, _message(used))
        for node, used, errors in _uses(names)
        if used in MISSING and used not in SUPPLIED and not guarded(node, used, errors, names)
    ]
    problems += [Problem(node.lineno, NO_LOOP) for node in _loops_never_made(names)]
    return min(problems, key=lambda problem: problem.line, default=None)


def _uses(names: Names) -> Iterator[tuple[Place, str, set[str]]]:
    """What may be in the table: its place, its name there, and the errors that a guard for it would catch."""
    for alias in names.every(ast.alias):
        statement = names.parents[alias]
        dotted = f"{statement.module}.{alias.name}" if isinstance(statement, ast.ImportFrom) else alias.name
        for name in accumulate(dotted.split("."), "{}.{}".format):
            yield alias, name, IMPORT_ERRORS | ANY_ERROR
    # `except Exception` is no guard for the rest: one Python would fail quietly where another works.
    for attribute in names.every(ast.Attribute):
        if attribute.attr in LAST_WORDS and isinstance(attribute.ctx, ast.Load):
            yield attribute, names.member(attribute) or "", {"AttributeError"}
    for plain in names.every(ast.Name):
        if plain.id in LAST_WORDS and isinstance(plain.ctx, ast.Load):
            yield from ((plain, name, {"NameError"}) for name in names.starred(plain))
            if names.meaning(plain) == f"builtins.{plain.id}":
                yield plain, f"builtins.{plain.id}", {"NameError"}
    for call in names.every(ast.Call):
        for keyword in call.keywords:
            yield keyword, f"{names.meaning(call.func)}({keyword.arg})", {"TypeError"}


def _message(used: str) -> str:
    name, _, keyword = used.removesuffix(")").partition("(")
    advice = tomllib.loads(ADVICE.read_text(encoding="utf-8"))
    general = advice["keyword"] if keyword else advice["in"].get(name.rpartition(".")[0], advice["name"])
    instead = advice["for"].get(used, general)
    sentence = NO_KEYWORD if keyword else NO_NAME
    shown = name.removeprefix("builtins.")
    return sentence.format(version=MISSING[used][0], name=shown, keyword=keyword, instead=instead)


def _loops_never_made(names: Names) -> Iterator[ast.expr]:
    """Calls of `get_event_loop` where no loop can be running: outside any function, or to start one."""
    attributes = names.every(ast.Attribute)
    if any(each.attr == "set_event_loop" for each in attributes):
        return
    started = [each.value for each in attributes if each.attr in ("run_until_complete", "run_forever")]
    outermost = [call for call in names.every(ast.Call) if names.scope(call) is names.tree]
    errors = {"RuntimeError", *ANY_ERROR}
    for node in (*outermost, *started):
        if names.meaning(node) == GET_LOOP and not guarded(node, GET_LOOP, errors, names):
            yield node
