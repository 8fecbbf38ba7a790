"""Read typeshed's stubs, which mypy carries, as one version of Python sees them."""

import ast
import operator
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path

Version = tuple[int, int]
Function = ast.FunctionDef | ast.AsyncFunctionDef
COMPARISONS = {ast.GtE: operator.ge, ast.Lt: operator.lt}
ITERATORS = ("Generator", "Iterator")
# Importing these opens a window or a browser, or prints.
UNSAFE = {"antigravity", "idlelib", "this", "tkinter", "turtle", "turtledemo"}


@dataclass
class Library:
    names: set[str] = field(default_factory=set)
    keywords: dict[str, set[str]] = field(default_factory=dict)  # "**" stands for any keyword
    positional: set[str] = field(default_factory=set)  # each as `function(parameter)`
    results: dict[str, str] = field(default_factory=dict)


def read(versions: list[Version]) -> list[Library]:
    folder = Path(str(resources.files("mypy") / "typeshed" / "stdlib"))
    libraries = [Library() for _ in versions]
    for path in sorted(folder.rglob("*.pyi")):
        module = ".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__")
        if module.partition(".")[0] in UNSAFE or module.endswith("__main__"):
            continue
        stub = ast.parse(path.read_bytes())
        for version, library in zip(versions, libraries, strict=True):
            statements = list(_live(stub.body, version))
            classes = {each.name: each for each in statements if isinstance(each, ast.ClassDef)}
            for home in _homes(module):
                _Reader(library, version, home, classes).add(home, statements)
    return libraries


def modules_with_limits() -> set[str]:
    """The modules that typeshed lists as added or removed at some time in Python 3."""
    listing = (resources.files("mypy") / "typeshed" / "stdlib" / "VERSIONS").read_text(encoding="utf-8")
    rows = (line.partition("#")[0].strip().partition(": ") for line in listing.splitlines())
    return {module for module, _, span in rows if span not in ("", "3.0-")}


def _homes(module: str) -> set[str]:
    """Where a module's names may be imported from. The real Pythons rule out the wrong guesses."""
    if module in ("posixpath", "genericpath"):
        return {"os.path"}
    if module == "_collections_abc":
        return {"collections.abc"}
    return {module.lstrip("_"), module.partition(".")[0].lstrip("_")}


def _live(statements: list[ast.stmt], version: Version) -> Iterator[ast.stmt]:
    """The statements that hold in this version, on any platform."""
    for statement in statements:
        if not isinstance(statement, ast.If):
            yield statement
            continue
        holds = _holds(statement.test, version)
        yield from _live(statement.body if holds is not False else [], version)
        yield from _live(statement.orelse if holds is not True else [], version)


def _holds(test: ast.expr, version: Version) -> bool | None:
    match test:
        case ast.Compare(ast.Attribute(attr="version_info"), [comparison], [limit]):
            return bool(COMPARISONS[type(comparison)](version, ast.literal_eval(limit)))
        case ast.BoolOp(ast.And(), parts) if any(_holds(part, version) is False for part in parts):
            return False
    return None


@dataclass
class _Reader:
    library: Library
    version: Version
    module: str
    classes: dict[str, ast.ClassDef]

    def add(self, owner: str, statements: list[ast.stmt]) -> None:
        for statement in statements:
            match statement:
                case ast.ClassDef(name=name):
                    self.library.names.add(f"{owner}.{name}")
                    self.add(f"{owner}.{name}", self._members(statement))
                case ast.FunctionDef() | ast.AsyncFunctionDef():
                    self._add_function(owner, statement)
                case ast.AnnAssign(target=ast.Name(name)) | ast.Assign(targets=[ast.Name(name)]):
                    self.library.names.add(f"{owner}.{name}")
                case ast.ImportFrom(names=aliases):  # a stub exports a name by importing it `as` itself
                    self.library.names.update(f"{owner}.{each.asname}" for each in aliases if each.asname)

    def _members(self, definition: ast.ClassDef) -> list[ast.stmt]:
        """A class's statements, with those of its bases in the same stub."""
        members = list(_live(definition.body, self.version))
        own = {each.name for each in members if isinstance(each, Function)}
        for base in definition.bases:
            parent = self.classes.get(ast.unparse(base).partition("[")[0])
            if parent and parent is not definition:
                members += [each for each in self._members(parent) if getattr(each, "name", None) not in own]
        return members

    def _add_function(self, owner: str, function: Function) -> None:
        name, parameters = f"{owner}.{function.name}", function.args
        self.library.names.add(name)
        called = owner if function.name in ("__init__", "__new__") else name
        keywords = self.library.keywords.setdefault(called, set())  # overloads add up
        self.library.positional.update(f"{called}({each.arg})" for each in parameters.posonlyargs)
        named = (*parameters.args, *parameters.kwonlyargs)
        keywords.update({each.arg for each in named} - {"self", "cls"})
        keywords.update(["**"] if parameters.kwarg else [])
        if isinstance(function, ast.FunctionDef) and (result := self._class_of(function.returns, owner)):
            is_property = "property" in map(ast.unparse, function.decorator_list)
            self.library.results.setdefault(name if is_property else f"{name}()", result)

    def _class_of(self, annotation: ast.expr | None, owner: str) -> str | None:
        match annotation:
            case ast.Name("Self"):
                return owner
            case ast.Name(name) if name in self.classes:
                return f"{self.module}.{name}"
            case ast.Subscript(ast.Name(kind), ast.Tuple([item, *_]) | item) if kind in ITERATORS:
                each = self._class_of(item, owner)
                return each and f"{each}[]"
        return None
