"""Which libraries an exercise imports, so that they are loaded before its time starts to count."""

import ast
import contextlib
from functools import cache

from toolcourse.course.catalog import Exercise

HEAVY = ("fastmcp", "langchain_community", "langchain_openai")  # each more than doubles a process's size


@cache
def libraries_of(exercise: Exercise) -> list[str]:
    """What to load before any answer to it. Never from an answer, nor from a private check."""
    used_by_checks = _imports((exercise.root / exercise.checks).read_bytes())
    return _imports(exercise.stub_source) + [each for each in used_by_checks if not each.startswith("pytest")]


def is_heavy(exercise: Exercise) -> bool:
    return bool(exercise.local_only) or any(each.startswith(HEAVY) for each in libraries_of(exercise))


def _imports(source: str | bytes) -> list[str]:
    """A file's imports, as `module` or `module:name`."""
    found = []
    with contextlib.suppress(SyntaxError, ValueError):  # the judge says what is wrong with a check file
        for node in ast.parse(source).body:
            if isinstance(node, ast.Import):
                found += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                found += [f"{node.module}:{alias.name}" for alias in node.names]
    return found
