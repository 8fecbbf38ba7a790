"""Where the supported Pythons give the same code different meanings, change the tree so that they agree."""

import ast
import sys
from typing import TypeVar

from toolcourse.grading.portable.names import FUNCTIONS, Names

Node = TypeVar("Node", bound=ast.AST)
Function = ast.FunctionDef | ast.AsyncFunctionDef
# Missing from Python 3.11, but supplied here: an answer's text seldom shows whether a number is an int.
SUPPLIED = {"builtins.int.is_integer", "builtins.bool.is_integer"}
TYPED_DICT = ("TypedDict", "is_typeddict")


def even_out(names: Names) -> bool:
    """Returns whether the tree may have changed."""
    if sys.version_info < (3, 12):
        return _typed_dicts_for_pydantic(names) | _is_integer_for_ints(names)
    if sys.version_info >= (3, 13):
        keep_docstrings(names)
    if sys.version_info >= (3, 14):
        evaluate_annotations(names)
    return sys.version_info >= (3, 13)


def _typed_dicts_for_pydantic(names: Names) -> bool:
    """Before Python 3.12, Pydantic takes only the `TypedDict` of `typing_extensions`."""
    changed = False
    for statement in names.every(ast.ImportFrom):
        if statement.module == "typing" and not statement.level:
            starred = statement.names[0].name == "*"
            imported = [ast.alias(name) for name in TYPED_DICT] if starred else statement.names
            if wanted := [alias for alias in imported if alias.name in TYPED_DICT]:
                _add_after(statement, ast.ImportFrom("typing_extensions", wanted, 0), names)
                changed = True
    for attribute in names.every(ast.Attribute):
        if attribute.attr in TYPED_DICT and names.meaning(attribute.value) == "typing":
            attribute.value = _expression("__import__('typing_extensions')", attribute)
            changed = True
    return changed


def _is_integer_for_ints(names: Names) -> bool:
    """Only a float has `is_integer` in Python 3.11, so a whole float answers for an int."""
    uses = [each for each in names.every(ast.Attribute) if each.attr == "is_integer"]
    for use in uses:
        stand_in = _expression("lambda n: 0.0 if (0).__class__ in n.__class__.__mro__ else n", use)
        use.value = ast.copy_location(ast.Call(stand_in, [use.value], []), use)
    return bool(uses)


def keep_docstrings(names: Names) -> None:
    """From Python 3.13 the compiler strips a docstring's indentation, which changes a tool's description."""
    for kind in (*FUNCTIONS, ast.ClassDef):
        for definition in names.every(kind):
            assert isinstance(definition, Function | ast.ClassDef)
            docstring = ast.get_docstring(definition, clean=False)
            if docstring is None or docstring == " ".join(docstring.split()):
                continue
            if isinstance(definition, ast.ClassDef):
                _add_after(definition.body[0], ast.parse(f"__doc__ = {docstring!r}").body[0], names)
            else:
                _once_defined(definition, f"function.__setattr__('__doc__', {docstring!r})")


def evaluate_annotations(names: Names) -> None:
    """Python 3.14 puts off evaluating an annotation until it is asked for. Earlier ones do it on the spot."""
    futures = [statement for statement in names.every(ast.ImportFrom) if statement.module == "__future__"]
    if any(alias.name == "annotations" for statement in futures for alias in statement.names):
        return
    for function in [*names.every(ast.FunctionDef), *names.every(ast.AsyncFunctionDef)]:
        assert isinstance(function, Function)
        _once_defined(function, "function.__annotations__")  # which keeps what it finds
    scopes = set()
    for statement in names.every(ast.AnnAssign):
        scope = names.scope(statement)
        if isinstance(scope, ast.Module | ast.ClassDef):
            _record_annotation(statement, scope, names)
            scopes.add(scope)
    for scope in scopes:
        # A docstring and any `__future__` imports have to stay first.
        start = (ast.get_docstring(scope) is not None) + (len(futures) if scope is names.tree else 0)
        scope.body.insert(start, _placed(ast.parse("__annotations__ = {}").body[0], scope.body[0]))


def _record_annotation(statement: ast.AnnAssign, scope: ast.Module | ast.ClassDef, names: Names) -> None:
    """Follow `name: kind = value` with `__annotations__["name"] = kind`, and leave only `name = value`."""
    recording: ast.stmt = ast.Expr(statement.annotation)
    if statement.simple and isinstance(statement.target, ast.Name):
        key = ast.Constant(_mangled(statement.target.id, scope))
        entry = ast.Subscript(ast.Name("__annotations__", ast.Load()), key, ast.Store())
        recording = ast.Assign([entry], statement.annotation)
    _add_after(statement, recording, names)
    block = _block_of(statement, names)
    plain = ast.Assign([statement.target], statement.value) if statement.value else ast.Pass()
    block[block.index(statement)] = ast.copy_location(plain, statement)


def _mangled(name: str, scope: ast.Module | ast.ClassDef) -> str:
    if isinstance(scope, ast.ClassDef) and name.startswith("__") and not name.endswith("__"):
        return f"_{scope.name.lstrip('_')}{name}"
    return name


def _once_defined(function: Function, action: str) -> None:
    """Add a decorator that runs before any of the answer's own, and needs no name in its module."""
    function.decorator_list.append(_expression(f"lambda function: ({action}, function)[1]", function))


def _add_after(statement: ast.stmt, addition: ast.stmt, names: Names) -> None:
    block = _block_of(statement, names)
    block.insert(block.index(statement) + 1, _placed(addition, statement))


def _block_of(statement: ast.stmt, names: Names) -> list[ast.stmt]:
    fields = vars(names.parents[statement]).values()
    return next(block for block in fields if isinstance(block, list) and statement in block)


def _expression(source: str, place: ast.AST) -> ast.expr:
    return _placed(ast.parse(source, mode="eval").body, place)


def _placed(tree: Node, place: ast.AST) -> Node:
    """Put new code on the first line of what it belongs to, which is where a traceback should point."""
    line = vars(place)["lineno"]
    for node in ast.walk(tree):
        if "lineno" in node._attributes:
            vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    return tree
