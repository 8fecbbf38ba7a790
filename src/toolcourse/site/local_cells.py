"""Which of a lesson's cells cannot run in the page, worked out from their code alone."""

import ast
import re
from collections.abc import Iterator

SERVER = "It starts a server on a port, which a browser cannot do."
PROGRAM = "It starts another program, which a browser cannot do."
MISSING = ("fastapi", "jwt", "langchain_qwq", "matplotlib")
# By a module's name, or a part of a dotted one. The browser tests run every cell that this lets through.
BEYOND_A_BROWSER = {
    **dict.fromkeys(["mcp_http", "server_process", "web_server"], SERVER),
    **dict.fromkeys(["subprocess", "executable", "pytest_runner", "PythonStdioTransport"], PROGRAM),
    "Thread": "It needs a second thread, and Python in a browser has only one.",
    "Image": "It shows a picture, which code in the page cannot do.",
    **{name: f"It uses {name}, which the page does not have." for name in MISSING},
}
MAGIC = "It has a command that only Jupyter knows."
WRITES_FILE = re.compile(r"%%writefile (?:-a )?([\w/]+)")
DEPENDS = "It needs “{name}” from a cell above that cannot run in a browser."


class LocalCells:
    """Give it a lesson's code cells in order."""

    def __init__(self) -> None:
        self._usable: set[str] = set()
        self._files: list[str] = []  # that cells above write with a Jupyter command, without their endings
        self._unusable: dict[str, str] = {}  # for each name, why a cell that uses it cannot run

    def reason(self, source: str) -> str:
        """Why this cell cannot run in the page, or nothing if it can."""
        try:
            tree = ast.parse(source)
        except SyntaxError:
            self._files += WRITES_FILE.findall(source)
            return MAGIC
        imported = dict(_imports(tree))
        reason = next(self._reasons(tree, imported), "")
        for name in _defined(tree):
            self._unusable.pop(name, None)
            if reason:
                self._unusable[name] = DEPENDS.format(name=name)
        for name, parts in imported.items():
            if cause := _cause(parts):
                self._unusable[name] = cause
            elif not reason:
                self._usable.add(name)
                self._unusable.pop(name, None)
            elif name not in self._usable:
                self._unusable[name] = DEPENDS.format(name=name)
        return reason

    def _reasons(self, tree: ast.Module, imported: dict[str, list[str]]) -> Iterator[str]:
        """Importing what cannot work does no harm, unless the whole library is missing."""
        yield from (BEYOND_A_BROWSER[parts[0]] for parts in imported.values() if parts[0] in MISSING)
        texts = [str(node.value) for node in ast.walk(tree) if isinstance(node, ast.Constant)]
        for file in self._files:
            if f"{file}.py" in texts or any(parts[0] == file for parts in imported.values()):
                yield DEPENDS.format(name=f"{file}.py")
        own = {name: _cause(parts) for name, parts in imported.items()}
        for statement in tree.body:
            inner = {each.arg for each in ast.walk(statement) if isinstance(each, ast.arg)}
            if not isinstance(statement, ast.Assign | ast.AugAssign):
                inner |= _stored(statement)
            for node in ast.walk(statement):
                if isinstance(node, ast.Attribute) and node.attr in BEYOND_A_BROWSER:
                    yield BEYOND_A_BROWSER[node.attr]
                elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id not in inner:
                    yield from filter(None, [own.get(node.id, self._unusable.get(node.id))])
            own |= dict.fromkeys(_defined(statement), "")


def _cause(parts: list[str]) -> str:
    return next((BEYOND_A_BROWSER[part] for part in parts if part in BEYOND_A_BROWSER), "")


def _imports(tree: ast.AST) -> Iterator[tuple[str, list[str]]]:
    """Each name that an import binds, and the parts of its whole dotted name."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = node.module.split(".") if isinstance(node, ast.ImportFrom) and node.module else []
            for alias in node.names:
                parts = alias.name.split(".")
                yield alias.asname or parts[0], [*module, *parts]


def _stored(tree: ast.AST) -> set[str]:
    return {
        each.id for each in ast.walk(tree) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
    }


def _defined(node: ast.AST) -> Iterator[str]:
    """The names that code gives a value for the cells below, other than by importing."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _defined(child)
