"""Run an answer's file, and present it to the checks."""

import linecache
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from toolcourse.grading.diagnosis import MissingName
from toolcourse.grading.portable import compile_answer


class Answer:
    """The student's module as a check sees it. Asking for a name that it lacks is explained as such."""

    def __init__(self, module: ModuleType) -> None:
        self.__dict__ = module.__dict__  # shared, so that `monkeypatch.setattr(answer, ...)` reaches the code

    def __getattr__(self, name: str) -> Any:
        raise MissingName(name)


def load_answer(path: Path, source: bytes | None = None) -> Answer:
    """Run a UTF-8 file, or else its `source`, as a fresh module. No cached bytecode can go stale."""
    module = sys.modules["answer"] = ModuleType("answer")
    module.__file__ = str(path)
    linecache.cache.pop(str(path), None)
    exec(compile_answer(source or path.read_bytes(), str(path)), module.__dict__)
    return Answer(module)
