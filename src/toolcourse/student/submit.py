"""Hand work in: as a zip, or as the summary of a GitHub Actions run."""

from collections.abc import Iterator
from pathlib import Path

from toolcourse.bundles import submission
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
            earned = runner.grade(exercise, answers[exercise]).score if exercise in answers else 0
            remark = "" if exercise in answers else f"  {exercise.stub} is missing"
            mark = "✓" if earned == exercise.points else "✗"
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
        yield f"| {'✓' if result.passed else '✗'} | `{result.id}` | {score} |"
    for exercise, result in results.items():
        file = workspace.file(exercise)
        if not result.passed and not (file.is_file() and is_stub(exercise, file.read_bytes())):
            yield ""  # an indented block is code, whatever the student's text has in it
            yield from (f"    {line}" for line in feedback.as_text(result).splitlines())


def _destination(out: Path, student: str) -> Path:
    if out.is_dir():
        out /= submission.zip_name(student)
    submission.refuse_to_overwrite(out, submission.MANIFEST, "submission")
    return out
