"""What the page lacks. Libraries may import it, and code that really uses it is told to run elsewhere."""

import hmac
import sys
import threading
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from toolcourse.browser import packs

# Other libraries import these as they load, for work that the course does not ask of them.
PLACEHOLDERS = {
    *("cryptography", "httpx2_jsfetch", "joserfc", "jwt"),
    *("mypy_extensions", "sqlite_vec", "tiktoken", "watchfiles"),
}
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
    """A class that may be named, subclassed, caught or called. Using what the call gives is declined."""

    def __getattr__(cls, name: str) -> Any:
        return _placeholder(cls.__module__, name)


class _Unusable(Exception):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        _decline(RuntimeError, NO_LIBRARY.format(module=type(self).__module__))


class _KeyDerivation:
    """HKDF with SHA-256, for one block. Every MCP server derives a key as it starts, needed or not."""

    def __init__(self, algorithm: object, length: int, salt: bytes | None, info: bytes) -> None:
        self._length, self._salt, self._info = length, salt or b"", info

    def derive(self, secret: bytes) -> bytes:
        extracted = hmac.digest(self._salt, secret, "sha256")
        return hmac.digest(extracted, self._info + b"\x01", "sha256")[: self._length]


def _placeholder(module: str, name: str) -> type:
    if name.startswith("_"):
        raise AttributeError(name)
    return _KeyDerivation if name == "HKDF" else _Placeholder(name, (_Unusable,), {"__module__": module})


class _Placeholders(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name.partition(".")[0] in PLACEHOLDERS else None

    def exec_module(self, module: ModuleType) -> None:
        library = module.__name__.partition(".")[0]
        vars(module)["__getattr__"] = lambda name: _placeholder(library, name)
