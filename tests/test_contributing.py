import re
import tomllib

from toolcourse.course.catalog import course_root


def test_the_page_shows_the_layers_that_are_enforced():
    settings = tomllib.loads((course_root() / "pyproject.toml").read_text(encoding="utf-8"))
    (contract,) = settings["tool"]["importlinter"]["contracts"]
    layers = [layer.split(" | ") for layer in contract["layers"] if layer != "__main__"]
    enforced = {part: row for row, parts in enumerate(layers, start=1) for part in parts}

    page = (course_root() / "site" / "contributing.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (\d) \| (.*?) \|", page, flags=re.MULTILINE)
    assert {part: int(row) for row, parts in rows for part in re.findall(r"`(\w+)`", parts)} == enforced
