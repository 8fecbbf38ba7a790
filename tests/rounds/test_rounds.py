"""Every answer of every blind round gets the verdict that it deserves."""

import itertools

import pytest

from toolcourse.authoring import rounds
from toolcourse.grading import feedback

GROUPS = {
    f"{folder.name}-{exercise.id}": list(answers)
    for folder in rounds.rounds()
    for exercise, answers in itertools.groupby(rounds.answers(folder), key=lambda answer: answer.exercise)
}


@pytest.mark.parametrize("group", GROUPS)
def test_each_answer_is_judged_rightly(runner, group):
    for answer in GROUPS[group]:
        result = runner.grade(answer.exercise, answer.source.encode())
        assert result.passed == answer.deserves_full_marks, f"{answer.why}\n{feedback.as_text(result)}"
