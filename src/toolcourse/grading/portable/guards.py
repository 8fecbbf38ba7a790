"""Tell whether an answer has allowed for a Python that lacks something."""

import ast
import re
from dataclasses import dataclass

from toolcourse.grading.portable.names import Names

# A test that mentions one of these chooses by version, or keeps the code from running in a check.
SWITCHES = {"version_info", "hexversion", "python_version_tuple", "TYPE_CHECKING", "__main__"}
LOOKUPS = {"hasattr", "getattr", "find_spec"}
IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError"}
ANY_ERROR = {"Exception", "BaseException"}


def guarded(node: ast.AST, used: str, errors: set[str], names: Names) -> bool:
    """`errors` are the exceptions that show, when caught, that the lack of `used` was foreseen."""
    guards = _Guards(set(re.findall(r"\w+", used)), errors, names)
    return any(guards.shields(parent, child) for parent, child in names.lineage(node))


@dataclass
class _Guards:
    used: set[str]
    errors: set[str]
    names: Names

    def shields(self, parent: ast.AST, child: ast.AST) -> bool:
        match parent:
            case ast.If(test=test) | ast.IfExp(test=test) if child is not test and self._switches(test):
                return True
            case ast.BoolOp(values=values) if isinstance(child, ast.expr):
                return any(map(self._switches, values[: values.index(child)]))
            case ast.Try(handlers=handlers) if child not in parent.finalbody:
                caught = [_words(each.type) if each.type else ANY_ERROR for each in handlers]
                return any(words & self.errors for words in caught)
            case ast.With(items=items) if child in parent.body:
                return any("suppress" in words and words & self.errors for words in map(_words, items))
            case ast.FunctionDef() | ast.AsyncFunctionDef() if isinstance(child, ast.stmt):
                earlier = parent.body[: parent.body.index(child)]
                return self._is_trial_code(parent.name) or any(map(self._leaves_early, earlier))
        return False

    def _switches(self, test: ast.expr) -> bool:
        words = _words(test)
        for flag in ast.walk(test):  # as in `NEW = sys.version_info >= (3, 12)`
            if isinstance(flag, ast.Name):
                settings = (self.names.parents[binding] for binding in self.names.bindings_of(flag))
                words = words.union(*(_words(each) for each in settings if isinstance(each, ast.Assign)))
        looked_up = {each.value for each in ast.walk(test) if isinstance(each, ast.Constant)}
        asks_for_it = bool(words & LOOKUPS and (looked_up or words) & self.used)
        return asks_for_it or bool(words & SWITCHES)

    def _leaves_early(self, statement: ast.stmt) -> bool:
        match statement:
            case ast.If(test=test, body=[*_, ast.Return() | ast.Raise()]):
                return self._switches(test)
        return False

    def _is_trial_code(self, function: str) -> bool:
        """A check may call any other function that the answer defines, but not its `main`."""
        if function != "main":
            return False
        calls = [name for name in self.names.every(ast.Name) if name.id == function]
        return all(
            any(isinstance(parent, ast.If) and self._switches(parent.test) for parent, _ in lineage)
            for lineage in map(self.names.lineage, calls)
        )


def _words(tree: ast.AST) -> set[str]:
    """The names, attributes and strings in a piece of code."""
    words = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=word) | ast.Attribute(attr=word) | ast.Constant(value=str(word)):
                words.add(word)
    return words
