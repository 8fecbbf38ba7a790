"""Every lesson asks a question, and no rule of thumb answers the questions."""

import math
import re
from itertools import pairwise

import pytest

from toolcourse.course import catalog
from toolcourse.site import notebooks

BY_LESSON = {
    lesson: notebooks.convert(lesson, str).questions
    for chapter in catalog.chapters()
    for lesson in chapter.lessons
}
QUESTIONS = [question for questions in BY_LESSON.values() for question in questions]


def assert_no_better_than_chance(hits, questions):
    """A rule that is seldom right gives as much away as one that often is, so both sides count."""
    chances = [1 / len(question.options) for question in questions]
    spread = math.sqrt(sum(chance * (1 - chance) for chance in chances))
    assert hits == pytest.approx(sum(chances), abs=2 * spread)


def share_at_rank(question, rank):
    """How often a reader is right who picks the option of this rank in length, and guesses among equals."""
    lengths = [len(re.sub(r"<.*?>", "", label)) for label, _ in question.options]
    picked = sorted(lengths)[rank]
    return (lengths[question.right - 1] == picked) / lengths.count(picked)


@pytest.mark.parametrize("lesson", BY_LESSON, ids=lambda lesson: lesson.path.stem)
def test_a_lesson_has_a_question_and_explains_every_option(lesson):
    assert BY_LESSON[lesson]
    for question in BY_LESSON[lesson]:
        assert len(question.options) >= 3
        for number, (_, why) in enumerate(question.options, start=1):
            verdict = "Right" if number == question.right else "No"
            assert re.match(rf"\*\*{verdict}\.\*\* \S", why), question.asked


@pytest.mark.parametrize("place", [1, 2, 3])
def test_the_place_of_an_option_tells_nothing(place):
    assert_no_better_than_chance(sum(question.right == place for question in QUESTIONS), QUESTIONS)


@pytest.mark.parametrize("move", [0, 1, 2])
def test_the_place_of_the_last_answer_tells_nothing(move):
    hits = sum((now.right - last.right) % len(now.options) == move for last, now in pairwise(QUESTIONS))
    assert_no_better_than_chance(hits, QUESTIONS[1:])


@pytest.mark.parametrize("rank", [0, 1, -1], ids=["shortest", "middle", "longest"])
def test_the_length_of_an_option_tells_nothing(rank):
    assert_no_better_than_chance(sum(share_at_rank(question, rank) for question in QUESTIONS), QUESTIONS)
