"""Each figure and count in the README comes from somewhere that is checked."""

import json
import re
from importlib import metadata

import pytest

from toolcourse.authoring import rounds
from toolcourse.course import catalog
from toolcourse.site.local_cells import LocalCells

ROOT = catalog.course_root()
README = " ".join((ROOT / "README.md").read_text(encoding="utf-8").split())
LESSONS = [lesson for chapter in catalog.chapters() for lesson in chapter.lessons]
EXERCISES = catalog.exercises()


def page(name):
    return (ROOT / "site" / "about" / name).read_text(encoding="utf-8")


def code_of(lesson):
    cells = json.loads((ROOT / lesson.path).read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def test_the_counts():
    chapters = len(catalog.chapters())
    assert f"{chapters} chapters, {len(LESSONS)} notebook lessons and {len(EXERCISES)} exercises" in README
    recorded = sum("recorded_model(" in "".join(code_of(lesson)) for lesson in LESSONS)
    assert f" {recorded} lessons replay" in README
    assert f"(LangChain {metadata.version('langchain')})" in README


def test_what_runs_in_the_browser():
    graded = sum(not exercise.local_only for exercise in EXERCISES)
    assert f"exercises that are graded there | {graded} of {len(EXERCISES)} |" in README
    whole = sum(not any(map(LocalCells().reason, code_of(lesson))) for lesson in LESSONS)
    assert f"lessons that run there whole | {whole} of {len(LESSONS)} |" in README


def test_the_blind_rounds():
    for folder in rounds.rounds():
        first = {label: f"{agreed} of {total}" for label, (agreed, total) in rounds.first_run(folder).items()}
        exercises = len(list(folder.glob("*.toml")))
        assert f"| {folder.name} | {exercises} | {first['wrong']} | {first['right']} |" in page("checks.md")
    assert f"first run | {first['wrong']} |" in README and f"the same round | {first['right']} |" in README


@pytest.mark.parametrize(
    "workload", ["three exercises of chapter 1", "chapter 7", "chapters 1 to 12, all answered"]
)
def test_the_speed_of_a_class(workload):
    (row,) = re.findall(rf"(?im)^\| {workload} \|.*\| ([\d.]+)× \| \d+× \|$", page("class-speed.md"))
    assert f"| {workload} | {row} times as fast |" in README


def test_the_speed_of_a_save():
    (lowest, median) = re.search(
        r"as a student would type it \| ([\d.]+) \| ([\d.]+) \|", page("speed.md")
    ).groups()
    assert f"| {median} times as fast at the median, {lowest} at the least |" in README
