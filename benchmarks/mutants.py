"""Make small changes, one at a time, to the answer parts of a solution."""

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass

from toolcourse.course.markers import parts

SWAPS: dict[type, type] = {
    **{ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.Is: ast.IsNot, ast.IsNot: ast.Is},
    **{
        ast.Lt: ast.LtE,
        ast.LtE: ast.Lt,
        ast.Gt: ast.GtE,
        ast.GtE: ast.Gt,
        ast.In: ast.NotIn,
        ast.NotIn: ast.In,
    },
    **{ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.FloorDiv: ast.Mult},
    **{ast.Mod: ast.FloorDiv, ast.Pow: ast.Mult, ast.And: ast.Or, ast.Or: ast.And},
}
OPPOSITES = {"any": "all", "all": "any", "min": "max", "max": "min"}
REMOVABLE_CALLS = {"sorted", "reversed", "abs", "round"}
REMOVABLE_METHODS = {"strip", "lower", "upper", "casefold", "resolve", "copy"}
WORD = re.compile(r"[\w.-]+")  # a key, a name or a setting; sentences are the student's to word


@dataclass(frozen=True)
class Mutant:
    change: str
    source: str


def mutants(solution: str) -> Iterator[Mutant]:
    lines = [(part, line) for part, line in parts(solution) if part != "stub"]
    in_answer = {number for number, (part, _) in enumerate(lines, start=1) if part == "answer"}
    tree = ast.parse("\n".join(line for _, line in lines))
    seen = {ast.unparse(tree)}
    for parent, field, index, node in list(_slots(tree)):
        if getattr(node, "lineno", None) not in in_answer:
            continue
        for replacement in _replacements(node, field):
            original = getattr(parent, field)
            rest = [replacement] if replacement else []
            setattr(
                parent,
                field,
                replacement if index is None else [*original[:index], *rest, *original[index + 1 :]],
            )
            source = ast.unparse(tree)
            setattr(parent, field, original)
            if source not in seen:
                seen.add(source)
                context = lines[node.lineno - 1][1].strip()[:60]
                yield Mutant(f"{context} :: {_brief(node)} -> {_brief(replacement)}", source)


def _slots(parent: ast.AST) -> Iterator[tuple[ast.AST, str, int | None, ast.AST]]:
    """Every node, with the place where it hangs. Return annotations and f-strings' words are left out."""
    for field, value in ast.iter_fields(parent):
        for index, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
            words = isinstance(parent, ast.JoinedStr) and isinstance(node, ast.Constant)
            if isinstance(node, ast.AST) and field not in ("returns", "format_spec") and not words:
                yield parent, field, index, node
                yield from _slots(node)


def _replacements(node: ast.AST, field: str) -> Iterator[ast.AST | None]:
    """What to put in a node's place. None removes it."""
    if field in ("decorator_list", "keywords", "ifs"):
        yield None
    if field == "test":
        yield from (ast.Constant(True), ast.Constant(False))
    match node:
        case ast.Compare(ops=ops):
            for i, op in enumerate(ops):
                yield _with(node, ops=[*ops[:i], SWAPS[type(op)](), *ops[i + 1 :]])
        case ast.BoolOp(op=op, values=values):
            yield _with(node, op=SWAPS[type(op)]())
            yield from values
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in SWAPS:
            yield _with(node, op=SWAPS[type(op)]())
        case ast.UnaryOp(op=ast.Not() | ast.USub(), operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield ast.Constant(value + 1)
        case ast.Constant(value=str(value)) if WORD.fullmatch(value):
            yield ast.Constant("XX")
        case ast.JoinedStr():
            yield ast.Constant("XX")
        case ast.Name(id=name) if name in OPPOSITES:
            yield ast.Name(OPPOSITES[name])
        case ast.Call(func=ast.Name(id=name), args=[first, *_]) if name in REMOVABLE_CALLS:
            yield first
        case ast.Call(func=ast.Attribute(value=owner, attr=name)) if name in REMOVABLE_METHODS:
            yield owner
        case ast.Break():
            yield ast.Continue()
        case ast.Continue():
            yield ast.Break()
        case ast.ExceptHandler(type=kind) if kind and ast.unparse(kind) != "Exception":
            yield _with(node, type=ast.Name("Exception"))
        case ast.Return(value=value) if value and ast.unparse(value) != "None":
            yield ast.Return(ast.Constant(None))
        case ast.Raise() | ast.Assign() | ast.Assert() | ast.Expr(value=ast.Call() | ast.Await()):
            yield ast.Pass()


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _brief(node: ast.AST | None) -> str:
    return ast.unparse(node).strip().partition("\n")[0][:50] if node else "(removed)"
