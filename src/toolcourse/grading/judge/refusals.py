"""Forms of check that would change or watch only the judge's process, and so catch no wrong answer."""

import ast
from collections.abc import Iterator

PATCHES = (
    "`{name}` changes only the process that runs the checks, and the answer runs in another. "
    "Use the `monkeypatch` fixture, which changes both."
)
WATCHES = (
    "`{name}` concerns only the process that runs the checks, and the answer runs in another. "
    "Do this inside a function that you give to `attempt`, return what it saw, and test that."
)
READS_OWN_COPY = (
    "This tests the checks' own copy of `{name}`, which the answer cannot change. "
    'Get the answer\'s copy with `attempt("{name}", lambda: {name}).value`.'
)
OF_ONE_PROCESS = (
    *("logging.getLogger", "random.seed", "sys.addaudithook", "sys.modules", "sys.settrace"),
    *("threading.active_count", "threading.enumerate", "tracemalloc.start", "time.process_time"),
    *("pytest.warns", "pytest.deprecated_call", "warnings.catch_warnings", "warnings.simplefilter"),
    "warnings.filterwarnings",
)
COURSE_DATA = "toolcourse.kit.rail."
COPYING = ("copy.copy", "copy.deepcopy", "dict", "len", "list", "set", "sorted", "tuple")

Refusal = tuple[int, str]
"""A line of the check file, and how to rewrite it."""


def first_unjudgeable(source: bytes) -> Refusal | None:
    tree = ast.parse(source)
    imports = Imports(tree)
    found = list(_patches(tree, imports))
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef) and _run_by_pytest(function):
            found += [*_of_one_process(function, imports), *_tests_of_own_copy(function, imports)]
    return min(found, default=None)


class Imports:
    """What the names that a file imports stand for."""

    def __init__(self, tree: ast.Module) -> None:
        self._names: dict[str, str] = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                self._names |= {each.asname or each.name: f"{node.module}.{each.name}" for each in node.names}
            elif isinstance(node, ast.Import):
                for each in node.names:
                    package = each.name.partition(".")[0]
                    self._names[each.asname or package] = each.name if each.asname else package

    def full_name(self, node: ast.AST) -> str:
        """Such as `time.sleep`, for something imported or an item of it. Otherwise empty."""
        match node:
            case ast.Name(id=name):
                return self._names.get(name, "")
            case ast.Attribute(value=owner, attr=name) if known := self.full_name(owner):
                return f"{known}.{name}"
            case ast.Subscript(value=owner):
                return self.full_name(owner)
        return ""


def _patches(tree: ast.Module, imports: Imports) -> Iterator[Refusal]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and imports.full_name(node.func).startswith("unittest.mock.patch"):
            target = ast.unparse(node.args[0]).strip("'") if node.args else ""
            by_name = bool(node.args) and isinstance(node.args[0], ast.Constant)
            if target != "os.environ" and (by_name or target.partition(".")[0] != "answer"):
                yield node.lineno, PATCHES.format(name="patch")


def _of_one_process(function: ast.FunctionDef, imports: Imports) -> Iterator[Refusal]:
    for node in _own_nodes(function):
        if isinstance(node, ast.arg) and node.arg == "recwarn":
            yield node.lineno, WATCHES.format(name=node.arg)
        elif isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
            name = imports.full_name(node)
            if name in OF_ONE_PROCESS:
                yield node.lineno, WATCHES.format(name=name)
            elif name not in ("", "os.environ") and not isinstance(node, ast.Name) and _is_set(node):
                yield node.lineno, PATCHES.format(name=f"{ast.unparse(node)} = ...")


def _tests_of_own_copy(function: ast.FunctionDef, imports: Imports) -> Iterator[Refusal]:
    """An `assert`, after the answer has run, about nothing but the course's data and earlier copies of it."""
    nodes = list(_own_nodes(function))
    calls = [node for node in ast.walk(function) if isinstance(node, ast.Call)]
    trials = [
        call for call in calls if (imports.full_name(call.func) or ast.unparse(call.func)) not in COPYING
    ]
    trials = [call for call in trials if call.lineno > function.lineno]  # not its decorators
    handed_over = {ast.unparse(node) for call in trials for given in call.args for node in ast.walk(given)}
    handed_over |= {ast.unparse(each.value) for call in trials for each in call.keywords}

    def data_in(expression: ast.expr) -> list[str]:
        names = [node for node in ast.walk(expression) if isinstance(node, ast.Name | ast.Attribute)]
        return [ast.unparse(node) for node in names if _is_course_data(imports.full_name(node))]

    def is_only_about_data(expression: ast.expr, copies: set[str]) -> bool:
        names = [node for node in ast.walk(expression) if isinstance(node, ast.Name)]
        data = data_in(expression)
        return (
            bool(data)
            and handed_over.isdisjoint(data)
            and all(imports.full_name(name) or name.id in (*COPYING, *copies) for name in names)
        )

    assignments = [node for node in nodes if isinstance(node, ast.Assign)]
    copies = {ast.unparse(each.targets[0]) for each in assignments if is_only_about_data(each.value, set())}
    for claim in (node for node in nodes if isinstance(node, ast.Assert)):
        after_a_trial = any(call.lineno < claim.lineno for call in trials)
        if after_a_trial and is_only_about_data(claim.test, copies - handed_over):
            attribute = data_in(claim.test)[0].rpartition(".")[2]
            yield claim.lineno, READS_OWN_COPY.format(name=f"rail.{attribute}")


def _is_course_data(name: str) -> bool:
    return name.startswith(COURSE_DATA) and name.removeprefix(COURSE_DATA).isupper()


def _is_set(node: ast.Attribute | ast.Subscript) -> bool:
    return not isinstance(node.ctx, ast.Load)


def _run_by_pytest(function: ast.FunctionDef) -> bool:
    decorators = " ".join(map(ast.unparse, function.decorator_list))
    return function.name.startswith("test") or "fixture" in decorators


def _own_nodes(parent: ast.AST) -> Iterator[ast.AST]:
    """All of a function but the functions inside it, which may be sent to the answer's process."""
    for node in ast.iter_child_nodes(parent):
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            yield node
            yield from _own_nodes(node)
