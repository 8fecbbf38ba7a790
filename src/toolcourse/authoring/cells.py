"""Run a lesson's cells in this process, so that a test or a benchmark can use what they define."""

import ast
import asyncio
import inspect
import json
from types import ModuleType
from typing import Any

from toolcourse.course.catalog import course_root


def run_lesson(pattern: str, *marks: str, tag: str = "", until: str = "", **given: Any) -> ModuleType:
    """What the code cells of the one lesson at `chapters/PATTERN` define, beside the names `given`.

    With `marks`, only cells that hold one of them run, and with `tag`, only those so tagged.
    With `until`, none runs once that name is defined.
    """
    [path] = (course_root() / "chapters").glob(pattern)
    lesson = ModuleType("__main__")
    vars(lesson).update(given)
    for cell in json.loads(path.read_bytes())["cells"]:
        source = "".join(cell["source"])
        is_marked = not marks or any(mark in source for mark in marks)
        is_tagged = not tag or tag in cell["metadata"].get("tags", [])
        if cell["cell_type"] == "code" and is_marked and is_tagged and not hasattr(lesson, until):
            run_cell(source, lesson)
    return lesson


def run_cell(source: str, module: ModuleType) -> None:
    """As a notebook does: in one namespace, inside an event loop, with `await` allowed."""

    async def run() -> None:
        pending = eval(compile(source, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), vars(module))
        if inspect.iscoroutine(pending):
            await pending

    asyncio.run(run())
