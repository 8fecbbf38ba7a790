import ast
import asyncio
import inspect
import re
import sys
from types import ModuleType

import pytest

from toolcourse.course.catalog import course_root


@pytest.fixture(scope="session")
def listings():
    """The Python listings on a reference page, apart from those titled as another version's."""

    def read(page):
        text = (course_root() / "site" / "reference" / page).read_text(encoding="utf-8")
        return re.findall(r"^```python\n(.*?)^```$", text, flags=re.MULTILINE | re.DOTALL)

    return read


@pytest.fixture
def run_cell(monkeypatch, tmp_path):
    """Runs code as a notebook does: in one namespace, inside an event loop, with `await` allowed."""
    monkeypatch.chdir(tmp_path)
    module = ModuleType("page")
    monkeypatch.setitem(sys.modules, "page", module)

    async def run(source):
        pending = eval(compile(source, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), vars(module))
        if inspect.iscoroutine(pending):
            await pending

    return lambda source: asyncio.run(run(source))
