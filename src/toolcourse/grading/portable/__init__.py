"""Compile an answer so that it earns the same score on every supported Python, or refuse it on all."""

import ast
import io
from types import CodeType

from toolcourse.grading.portable import library, rewrites, syntax
from toolcourse.grading.portable.names import Names
from toolcourse.grading.portable.problems import VERSIONS, NotPortable, Problem

__all__ = ["NotPortable", "compile_answer"]


def compile_answer(source: bytes, filename: str) -> CodeType:
    """As `compile` of UTF-8, but raises `NotPortable` for what only some of the supported Pythons can run."""
    text = io.TextIOWrapper(io.BytesIO(source), "utf-8-sig").read()  # with any kind of line ending
    if problem := syntax.first_problem(text):
        raise _refusal(problem, text, filename)
    tree = ast.parse(text, filename, feature_version=VERSIONS[0])
    names = Names(tree)
    if problem := library.first_problem(names):
        raise _refusal(problem, text, filename)
    rewritten = rewrites.even_out(names)
    return compile(tree if rewritten else text, filename, "exec", dont_inherit=True)


def _refusal(problem: Problem, text: str, filename: str) -> NotPortable:
    line = text.split("\n")[problem.line - 1]
    return NotPortable(problem.message, (filename, problem.line, None, line))
