"""Every entry of the error index is reproduced and then fixed, so that none can outlive its error."""

import pytest

from toolcourse.course import catalog
from toolcourse.course.mistakes import recognise, topics

MISTAKES = [mistake for mistakes in topics().values() for mistake in mistakes]
pytestmark = [
    pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake.title),
    pytest.mark.filterwarnings("ignore:coroutine .* was never awaited", "ignore:.*(sunset|in beta)"),
]


@pytest.fixture(autouse=True)
def shared_cell(run_cell, listings):
    run_cell(listings("errors.md")[0])


def test_the_mistake_gives_its_symptom(mistake, run_cell, capsys):
    try:
        run_cell(mistake.program(fixed=False))
        seen = capsys.readouterr().out
    except Exception as error:
        assert mistake.loud, f"listed as silent, but raised {error!r}"
        seen = f"{type(error).__name__}: {error}"
    assert mistake.gives in seen
    if mistake.pattern:  # the grader sees the student's line, then the error
        assert recognise(f"{mistake.program(fixed=False)}\n{seen}") == mistake


def test_the_fix_works(mistake, run_cell, capsys):
    run_cell(mistake.program(fixed=True))
    printed = capsys.readouterr().out
    assert mistake.fixed_gives in printed
    assert not printed.strip().endswith(mistake.gives)


def test_its_lesson_exists(mistake):
    chapter, lesson = mistake.lesson
    assert {each.number: each for each in catalog.chapters()}[chapter].lessons[lesson - 1].title
