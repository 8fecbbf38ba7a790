"""Hand work in: as a zip, or as the summary of a GitHub Actions run."""

from collections.abc import Iterator
from pathlib import Path

from toolcourse.bundles import submission
from toolcourse.course.catalog import Exercise
from toolcourse.course.untouched import is_stub
from toolcourse.files import write_atomically
from toolcourse.grading import feedback
from toolcourse.grading.runner import Runner
from toolcourse.student.leaks import refuse_keys
from toolcourse.student.workspace import Workspace


def submit(student: str, out: Path | None) -> Iterator[str]:
    """Each file is read once, so the score that is shown is the score of what is packed."""
    workspace = Workspace.find()
    answers = {e: workspace.file(e).read_bytes() for e in workspace.exercises if workspace.file(e).is_file()}
    packed = submission.pack(student, answers)
    refuse_keys(workspace.root, answers)
    out = _destination(out or workspace.root, student)
    assignment = workspace.assignment
    score, width = 0.0, max(len(exercise.id) for exercise in assignment.exercises)
    with Runner() as runner:
        for exercise in assignment.exercises:
            mark, earned, remark = _standing(exercise, answers.get(exercise), runner)
            points = assignment.worth(exercise, earned)
            yield f"{mark} {exercise.id:{width}}  {points}/{assignment.maximum(exercise)}{remark}"
            score += points
    write_atomically(out, packed)
    yield f"\nTotal {score:g}/{assignment.points}"
    if len(workspace.homeworks) > 1:
        yield "That is for the latest homework. Your answers to the earlier ones are packed too."
    if assignment.folder:
        yield "That is by the checks you have. Your instructor may add more for the same steps."
    yield f"Hand in {out}."


def job_summary() -> Iterator[str]:
    """The score of every exercise in GitHub's Markdown, and feedback on those begun but not finished."""
    workspace = Workspace.find()
    assignment = workspace.assignment
    with Runner() as runner:
        results = {each: runner.grade_file(each, workspace.file(each)) for each in assignment.exercises}
    points = {exercise: assignment.worth(exercise, result.score) for exercise, result in results.items()}
    yield f"## Score {sum(points.values()):g}/{assignment.points}\n"
    yield "| | Exercise | Score |\n|---|---|---|"
    for exercise, result in results.items():
        score = f"{points[exercise]}/{assignment.maximum(exercise)}"
        yield f"| {feedback.MARKS[feedback.overall(result)]} | `{result.id}` | {score} |"
    for exercise, result in results.items():
        file = workspace.file(exercise)
        if not result.passed and not (file.is_file() and is_stub(exercise, file.read_bytes())):
            yield ""  # an indented block is code, whatever the student's text has in it
            yield from (f"    {line}" for line in feedback.as_text(result).splitlines())


def _standing(exercise: Exercise, answer: bytes | None, runner: Runner) -> tuple[str, int, str]:
    """An exercise's mark, the steps that it earns here, and any remark."""
    if answer is None:
        return feedback.MARKS["failed"], 0, f"  {exercise.stub} is missing"
    result = runner.grade(exercise, answer)
    unchecked = any(feedback.outcome_of(step) == "unchecked" for step in result.steps)
    remark = "  a step cannot be checked here, and your instructor's run will decide it" if unchecked else ""
    return feedback.MARKS[feedback.overall(result)], result.score, remark


def _destination(out: Path, student: str) -> Path:
    if out.is_dir():
        out /= submission.zip_name(student)
    submission.refuse_to_overwrite(out, submission.MANIFEST, "submission")
    return out
