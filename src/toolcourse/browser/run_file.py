"""Run an exercise's file as `python FILE` would, for the page's Run button."""

import json
import linecache
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

from toolcourse.browser.fresh_start import fresh_start
from toolcourse.browser.shown import Outputs
from toolcourse.grading.portable import compile_answer


def run(filename: str, source: str, show: Callable[[str], None]) -> str:
    """`show` gets the output as HTML. Returns JSON with the `line` of an error, or 0."""
    outputs, data = Outputs(show), source.encode(errors="replace")
    with fresh_start(), outputs.gathering(filename, filename.__eq__):
        Path(filename).write_bytes(data)
        linecache.cache.pop(filename, None)
        module = sys.modules["__main__"] = ModuleType("__main__")
        module.__file__ = filename
        sys.argv = [filename]
        exec(compile_answer(data, filename), vars(module))
    return json.dumps({"line": outputs.line})
