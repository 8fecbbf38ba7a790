import re
import sys
from types import ModuleType

import pytest

from toolcourse.authoring import cells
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
    """Runs a page's listings as the cells of one notebook, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    module = ModuleType("page")
    monkeypatch.setitem(sys.modules, "page", module)

    return lambda source: cells.run_cell(source, module)
