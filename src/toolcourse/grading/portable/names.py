"""Work out which part of a library an expression means, where the answer's own text leaves no doubt."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import TypeVar

from toolcourse.grading.portable.table import RESULTS

Node = TypeVar("Node", bound=ast.AST)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
SCOPES = (*FUNCTIONS, *COMPREHENSIONS, ast.Lambda, ast.ClassDef, ast.Module)
LONGEST_TRAIL = 12  # of names and attributes that lead one to another


class Names:
    """An answer's tree, with each node's parent and each name's bindings."""

    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree
        self.parents: dict[ast.AST, ast.AST] = {}
        self._by_type: dict[type, list[ast.AST]] = defaultdict(list)
        pending: list[ast.AST] = [tree]
        for node in pending:
            self._by_type[type(node)].append(node)
            for child in _children(node):
                self.parents[child] = node
                pending.append(child)
        self._bindings: dict[tuple[ast.AST, str], list[ast.AST]] = defaultdict(list)
        for name, binding in self._bound_names():
            self._bindings[self.scope(binding), name].append(binding)
        self._starred = [
            node.module for node in self.every(ast.ImportFrom) if node.module and node.names[0].name == "*"
        ]
        self._meanings: dict[ast.AST, str | None] = {}

    def every(self, *types: type[Node]) -> list[Node]:
        return [node for each in types for node in self._by_type[each] if isinstance(node, types)]

    def lineage(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Each ancestor, from the nearest, with its child that holds the node."""
        while parent := self.parents.get(node):
            yield parent, node
            node = parent

    def scope(self, node: ast.AST) -> ast.AST:
        return next(parent for parent, _ in self.lineage(node) if isinstance(parent, SCOPES))

    def starred(self, name: ast.Name) -> list[str]:
        """What a name that the answer never binds may mean, by way of `from module import *`."""
        if not self._starred or self.bindings_of(name):
            return []
        return [f"{module}.{name.id}" for module in self._starred]

    def meaning(self, node: ast.AST | None, trail: int = 0) -> str | None:
        """A dotted name, such as `pathlib.Path.walk`. An instance goes by the name of its class."""
        if node is None or trail > LONGEST_TRAIL:
            return None
        if node not in self._meanings:
            self._meanings[node] = None  # which is the answer if the name is defined by way of itself
            self._meanings[node] = self._work_out(node, trail + 1)
        return self._meanings[node]

    def member(self, node: ast.Attribute, trail: int = 0) -> str | None:
        owner = self.meaning(node.value, trail)
        return owner and f"{owner}.{node.attr}"

    def _work_out(self, node: ast.AST, trail: int) -> str | None:
        match node:
            case ast.Name():
                return self._name(node, trail)
            case ast.Attribute():
                member = self.member(node, trail)
                return member and RESULTS.get(member, member)
            case ast.Call(func=function):
                called = self.meaning(function, trail)
                return called and RESULTS.get(f"{called}()", called)
            case ast.BinOp(left=left, op=ast.Div()):
                return RESULTS.get(f"{self.meaning(left, trail)}.__truediv__()")
            case ast.Constant(value=str()) | ast.JoinedStr():
                return "builtins.str"
        return None

    def _name(self, name: ast.Name, trail: int) -> str | None:
        for parent, child in self.lineage(name):
            if isinstance(parent, ast.If) and child in parent.body:
                for condition in _conditions(parent.test):
                    match condition:
                        case ast.Call(func=ast.Name("isinstance"), args=[ast.Name(name.id), tested]):
                            return self.meaning(tested, trail)
        bindings = self.bindings_of(name)
        if not bindings:
            return f"builtins.{name.id}"
        meanings = {self._bound_to(binding, trail) for binding in self._reaching(name, bindings)}
        return meanings.pop() if len(meanings) == 1 else None

    def _reaching(self, name: ast.Name, bindings: list[ast.AST]) -> list[ast.AST]:
        """In straight-line code, only the last binding above a name counts, as in `root = Path(root)`."""
        scope = self.scope(name)
        in_line = (ast.arguments, ast.Assign, ast.AnnAssign)
        holders = [self.parents[binding] for binding in bindings]
        if not all(isinstance(each, in_line) and self.parents[each] is scope for each in holders):
            return bindings
        ends = {each: getattr(self.parents[each], "end_lineno", 0) for each in bindings}
        above = [each for each in bindings if ends[each] < name.lineno]
        return [max(above, key=ends.__getitem__)] if above else bindings

    def bindings_of(self, name: ast.Name) -> list[ast.AST]:
        scopes = (parent for parent, _ in self.lineage(name) if isinstance(parent, SCOPES))
        for distance, scope in enumerate(scopes):
            visible = distance == 0 or not isinstance(scope, ast.ClassDef)
            if visible and (bindings := self._bindings.get((scope, name.id))):
                return bindings
        return []

    def _bound_to(self, binding: ast.AST, trail: int) -> str | None:
        match binding, self.parents[binding]:
            case ast.alias(name, asname), ast.Import():
                return name if asname else name.partition(".")[0]
            case ast.alias(name), ast.ImportFrom(module=module, level=0):
                return f"{module}.{name}"
            case ast.arg(annotation=annotation), ast.arguments(vararg=many, kwarg=named):
                return None if binding in (many, named) else self.meaning(annotation, trail)
            case ast.Name(), ast.Assign(value=value) | ast.NamedExpr(value=value):
                return self.meaning(value, trail)
            case ast.Name(), ast.AnnAssign(annotation=annotation):
                return self.meaning(annotation, trail)
            case ast.Name(), ast.For(iter=source) | ast.comprehension(iter=source):
                items = self.meaning(source, trail) or ""
                return items.removesuffix("[]") if items.endswith("[]") else None
        return None

    def _bound_names(self) -> Iterator[tuple[str, ast.AST]]:
        yield from ((node.id, node) for node in self.every(ast.Name) if type(node.ctx) is ast.Store)
        yield from ((node.arg, node) for node in self.every(ast.arg))
        yield from ((node.asname or node.name.partition(".")[0], node) for node in self.every(ast.alias))
        for kind in (*FUNCTIONS, ast.ClassDef, ast.ExceptHandler, ast.MatchAs, ast.MatchStar):
            yield from ((name, node) for node in self._by_type[kind] if (name := vars(node)["name"]))


def _conditions(test: ast.expr) -> list[ast.expr]:
    """What must all hold for a test to pass."""
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]


def _children(node: ast.AST) -> list[ast.AST]:
    """As `ast.iter_child_nodes`, in half the time, and without `Load` and `Store`."""
    children: list[ast.AST] = []
    if type(node) not in (ast.Name, ast.Constant):
        for value in vars(node).values():
            if type(value) is list:
                children += [item for item in value if isinstance(item, ast.AST)]
            elif isinstance(value, ast.AST) and value._fields:
                children.append(value)
    return children
