"""Every entry of the error index is reproduced and then fixed, so that none can outlive its error."""

import ast
import asyncio
import inspect
import linecache
import re
import sys
import tomllib
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import pytest

from toolcourse.course import catalog
from toolcourse.course.mistakes import topics
from toolcourse.grading.diagnosis import diagnose, tidy

MISTAKES = {mistake.title: mistake for mistakes in topics().values() for mistake in mistakes}
# Programs that go wrong in a way that looks like an entry's, but for another cause.
NEIGHBOURS = [
    neighbour
    for path in sorted(Path(__file__).with_name("neighbours").glob("*.toml"))
    for neighbour in tomllib.loads(path.read_text(encoding="utf-8"))["neighbour"]
]
PAGE = (catalog.course_root() / "site" / "reference" / "errors.md").read_text(encoding="utf-8")
SHARED_CELL = compile(re.findall(r"```python\n(.*?)```", PAGE, flags=re.DOTALL)[0], "shared cell", "exec")

every_mistake = pytest.mark.parametrize("mistake", MISTAKES.values(), ids=MISTAKES)
pytestmark = pytest.mark.filterwarnings("ignore:coroutine .* was never awaited", "ignore:.*(sunset|in beta)")


class Outcome(NamedTuple):
    error: Exception | None
    shown: str  # to someone who runs the program
    got: str  # as the grader's feedback would have it


@pytest.fixture
def run(monkeypatch, tmp_path, capsys):
    """Runs a program after the page's shared cell: as a file, or as a notebook does, inside an event loop."""
    monkeypatch.chdir(tmp_path)
    module = ModuleType("page")
    monkeypatch.setitem(sys.modules, "page", module)
    exec(SHARED_CELL, vars(module))
    path = tmp_path / "01_answer.py"

    async def as_cell(source):
        pending = eval(compile(source, path, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), vars(module))
        if inspect.iscoroutine(pending):
            await pending

    def run_program(source, in_file):
        path.write_text(source, encoding="utf-8")
        linecache.checkcache(str(path))
        try:
            exec(compile(source, path, "exec"), vars(module)) if in_file else asyncio.run(as_cell(source))
        except Exception as error:
            return Outcome(error, f"{type(error).__name__}: {error}", diagnose(error, str(path)).got)
        printed = capsys.readouterr().out
        return Outcome(None, printed, tidy(printed))

    return run_program


@every_mistake
def test_the_mistake_gives_its_symptom_and_no_other_entry_claims_it(mistake, run):
    outcome = run(mistake.program(fixed=False), mistake.in_file)
    assert mistake.gives in outcome.shown, outcome.got
    assert mistake.loud or outcome.error is None
    claimed = [each for each in MISTAKES.values() if each.shows_in(outcome.got)]
    if mistake.pattern:
        assert claimed == [mistake], outcome.got
    else:  # entries that give the very same message share the one pattern, whose cause covers them all
        assert [each.title for each in claimed if each.gives != mistake.gives] == [], outcome.got


@every_mistake
def test_the_fix_works(mistake, run):
    outcome = run(mistake.program(fixed=True), mistake.in_file)
    assert outcome.error is None, outcome.got
    assert mistake.fixed_gives in outcome.shown
    assert not outcome.shown.strip().endswith(mistake.gives)


@pytest.mark.parametrize("neighbour", NEIGHBOURS, ids=lambda neighbour: neighbour["of"])
def test_a_pattern_is_silent_on_its_neighbour(neighbour, run):
    mistake = MISTAKES[neighbour["of"]]
    outcome = run(neighbour["program"], mistake.in_file)
    assert outcome.got
    assert not mistake.shows_in(outcome.got), outcome.got


def test_every_pattern_has_a_neighbour():
    assert {each["of"] for each in NEIGHBOURS} == {title for title, each in MISTAKES.items() if each.pattern}


def test_titles_differ():
    assert len(MISTAKES) == sum(map(len, topics().values()))
