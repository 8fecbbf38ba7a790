import pytest

from toolcourse.grading import feedback
from toolcourse.student import commands, hints
from toolcourse.student.progress import Progress
from toolcourse.student.workspace import Workspace


def no_runner():
    pytest.fail("There was no need to grade.")


def reveal(get_runner=no_runner):
    workspace = Workspace.find()
    return feedback.joined(hints.reveal(workspace.exercises[0], Progress(workspace), get_runner))


def test_hints_follow_the_first_failing_step_and_each_step_keeps_its_count(polite, runner):
    assert reveal() == "Hint 1 of 2 for step 1: greets\n  Nudge one."
    polite.pass_steps(1)
    assert reveal(lambda: runner) == "Hint 1 of 2 for step 2: parts\n  Nudge two."
    for _ in range(2):
        assert reveal().split("\n")[1::2] == ["  Nudge two.", "  Answer two."]
    polite.pass_steps(2)
    assert reveal(lambda: runner).split("\n")[1::2] == ["  Nudge one.", "  Answer one."]
    polite.pass_steps(1, 2)
    assert reveal(lambda: runner) == "No step of polite fails, so there is nothing to hint at."


def test_the_command_grades_a_file_that_has_changed(polite, capsys):
    polite.pass_steps(1)
    commands.hint("20.1")
    assert capsys.readouterr().out == "Hint 1 of 2 for step 2: parts\n  Nudge two.\n"


def test_a_plain_list_comes_one_at_a_time_whatever_fails(polite):
    polite.settings.write_text('steps = ["greets", "parts"]\nhints = ["First.", "Second.", "Third."]')
    polite.pass_steps(1)
    assert reveal() == "Hint 1 of 3\n  First."
    assert reveal() == "Hint 1 of 3\n  First.\nHint 2 of 3\n  Second."


@pytest.mark.parametrize(
    ("given", "said"),
    [("", "polite has no hints."), ('hints.2 = ["Wave."]', "Step 1 of polite is the first that fails")],
)
def test_a_lack_of_hints_is_said(polite, given, said):
    polite.settings.write_text(f'steps = ["greets", "parts"]\n{given}')
    assert reveal().startswith(said)


@pytest.mark.parametrize(
    "damage",
    [
        "{half",
        "[1]",
        '{"hints": "2"}',
        '{"hints": -9}',
        '{"step_hints": [1]}',
        '{"to_fix": 3}',
        '{"format": []}',
    ],
)
def test_a_damaged_record_counts_as_none(polite, make, damage):
    make.folder(polite.root, {polite.record: damage})
    assert reveal() == "Hint 1 of 2 for step 1: greets\n  Nudge one."
