"""Every entry of the error index is reproduced and then fixed, so that none can outlive its error."""

import tomllib
from pathlib import Path

import pytest

from toolcourse.course.mistakes import topics

MISTAKES = {mistake.title: mistake for mistakes in topics().values() for mistake in mistakes}
# Programs that go wrong in a way that looks like an entry's, but for another cause.
NEIGHBOURS = [
    neighbour
    for path in sorted(Path(__file__).with_name("neighbours").glob("*.toml"))
    for neighbour in tomllib.loads(path.read_text(encoding="utf-8"))["neighbour"]
]

every_mistake = pytest.mark.parametrize("mistake", MISTAKES.values(), ids=MISTAKES)
pytestmark = pytest.mark.filterwarnings("ignore:coroutine .* was never awaited", "ignore:.*(sunset|in beta)")


@every_mistake
def test_the_mistake_gives_its_symptom_and_no_other_entry_claims_it(mistake, run_example):
    outcome = run_example(mistake.program(fixed=False), mistake.in_file)
    assert mistake.gives in outcome.shown, outcome.got
    assert mistake.loud or outcome.error is None
    claimed = [each for each in MISTAKES.values() if each.shows_in(outcome.got)]
    if mistake.pattern:
        assert claimed == [mistake], outcome.got
    else:  # entries that give the very same message share the one pattern, whose cause covers them all
        assert [each.title for each in claimed if each.gives != mistake.gives] == [], outcome.got


@every_mistake
def test_the_fix_works(mistake, run_example):
    outcome = run_example(mistake.program(fixed=True), mistake.in_file)
    assert outcome.error is None, outcome.got
    assert mistake.fixed_gives in outcome.shown
    assert not outcome.shown.strip().endswith(mistake.gives)


@pytest.mark.parametrize("neighbour", NEIGHBOURS, ids=lambda neighbour: neighbour["of"])
def test_a_pattern_is_silent_on_its_neighbour(neighbour, run_example):
    mistake = MISTAKES[neighbour["of"]]
    outcome = run_example(neighbour["program"], mistake.in_file)
    assert outcome.got
    assert not mistake.shows_in(outcome.got), outcome.got


def test_every_pattern_has_a_neighbour():
    assert {each["of"] for each in NEIGHBOURS} == {title for title, each in MISTAKES.items() if each.pattern}


def test_titles_differ():
    assert len(MISTAKES) == sum(map(len, topics().values()))
