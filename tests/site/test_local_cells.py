import pytest

from toolcourse.site.local_cells import DEPENDS, MAGIC, PROGRAM, SERVER, LocalCells

SERVE = "from toolcourse.kit.web_server import serve_app as serve"


@pytest.mark.parametrize(
    "cells, reasons",
    [
        ([SERVE, "with serve(x) as url: pass", "url", "1"], ["", SERVER, DEPENDS.format(name="url"), ""]),
        ([f"{SERVE}\nurl = serve(x)", "url = 1", "url", "def f(url): url"], [SERVER, "", "", ""]),
        (["import subprocess as s\ns.run(x)", "import sys\nsys.executable"], [PROGRAM, PROGRAM]),
        (["import json", f"{SERVE}\nimport json\nserve(x)", "json"], ["", SERVER, ""]),
        (["%%writefile a.py\nx = 1", "await f()", "import a"], [MAGIC, "", DEPENDS.format(name="a.py")]),
    ],
)
def test_a_cell_is_local_by_what_it_uses(cells, reasons):
    assert list(map(LocalCells().reason, cells)) == reasons
