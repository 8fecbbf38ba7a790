"""What the page lacks. Libraries may import it, and code that really uses it is told to run elsewhere."""

import sys
import threading
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from toolcourse.browser import packs

# Imported as other libraries load, for counting tokens, signing in to servers and watching files.
PLACEHOLDERS = {"cryptography", "joserfc", "jwt", "tiktoken", "watchfiles"}
NO_LIBRARY = "Python in the page does not have {module}. Run this in your own copy of the course."
NO_THREADS = "Python in the page cannot start a thread. Run this in your own copy of the course."


def install() -> None:
    sys.meta_path.append(_Placeholders())
    threading.Thread.start = lambda _: _decline(RuntimeError, NO_THREADS)  # type: ignore[method-assign, assignment]


def load_or_decline(path: Path) -> Any:
    """Load an answer. One that imports a library which only a terminal has is unchecked, and not wrong."""
    from toolcourse.grading.answer.loading import load_answer

    try:
        return load_answer(path)
    except ModuleNotFoundError as error:
        if advice := advice_on(error):
            _decline(ImportError, advice)
        raise


def advice_on(error: BaseException) -> str:
    """What to say of a failed import, if it would have worked in a terminal."""
    is_elsewhere = isinstance(error, ModuleNotFoundError) and error.name in packs.index()["elsewhere"]
    return NO_LIBRARY.format(module=getattr(error, "name", "")) if is_elsewhere else ""


def _decline(kind: type[Exception], reason: str) -> NoReturn:
    """Raise an error that libraries know as `kind`, and that leaves a step unchecked."""
    from toolcourse.kit.checks import CannotCheck  # loaded anew for each check

    raise type(kind.__name__, (kind, CannotCheck), {"__module__": "builtins"})(reason)


class _Placeholder(type):
    """A class that may be named in an annotation, subclassed or caught, and cannot be called."""

    def __getattr__(cls, name: str) -> Any:
        return _placeholder(cls.__module__, name)

    def __call__(cls, *args: Any, **kwargs: Any) -> NoReturn:
        _decline(RuntimeError, NO_LIBRARY.format(module=cls.__module__))


def _placeholder(module: str, name: str) -> type:
    if name.startswith("_"):
        raise AttributeError(name)
    return _Placeholder(name, (Exception,), {"__module__": module})


class _Placeholders(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name.partition(".")[0] in PLACEHOLDERS else None

    def exec_module(self, module: ModuleType) -> None:
        library = module.__name__.partition(".")[0]
        vars(module)["__getattr__"] = lambda name: _placeholder(library, name)
