import pytest

from toolcourse.errors import CourseError
from toolcourse.grading.results import CheckResult, ExerciseResult, Failure
from toolcourse.student import commands, watch
from toolcourse.student.progress import Progress, Standing
from toolcourse.student.workspace import Workspace


class CannotCheckStepTwo:
    """A stand-in for the runner, on a machine that lacks what step 2 needs."""

    def grade_file(self, exercise, path):
        first = None if "Hello'" in path.read_text() else Failure(advice="Say hello.")
        second = Failure(advice="This system has no links.", kind="unchecked")
        return ExerciseResult.of(exercise, [CheckResult("a", 1, first), CheckResult("b", 2, second)])


def test_a_step_that_cannot_be_checked_is_not_earned_and_holds_nobody_up(polite, capsys):
    workspace, runner = Workspace.find(), CannotCheckStepTwo()
    first, second = workspace.exercises
    session = watch.Watch(workspace, runner)
    polite.pass_steps(1)
    session.check(first)
    assert "Nothing more can be checked here. Press n" in capsys.readouterr().out
    assert Progress(workspace).standing(first) == Standing("in progress", score=1, finished=True)
    assert watch.Watch(workspace, runner).current == second
    session.press("h")
    assert "No step of polite fails" in capsys.readouterr().out
    workspace.file(second).write_bytes(polite.answer.read_bytes())
    session.press("n")
    assert watch.ALL_DONE_HERE in capsys.readouterr().out


@pytest.mark.parametrize(
    "use",
    [
        lambda workspace, runner: commands.list_exercises(as_json=True),
        lambda workspace, runner: commands.hint("polite"),
        lambda workspace, runner: Progress(workspace).check(workspace.exercises[0], runner),
        watch.Watch,
    ],
    ids=["list", "hint", "check", "watch"],
)
def test_a_newer_record_is_explained_and_kept(polite, make, use):
    newer = '{"format": 2, "score": {"earned": 2}}'
    make.folder(polite.root, {polite.record: newer})
    with pytest.raises(CourseError, match=r"polite\.json was written by a newer release .* in format 2"):
        use(Workspace.find(), CannotCheckStepTwo())
    assert polite.record.read_text() == newer
