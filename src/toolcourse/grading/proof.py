"""Try an exercise's checks on its solution first: one that cannot pass would cost a class its points."""

from collections.abc import Callable, Sequence
from pathlib import Path

from toolcourse.course.assignment import Assignment
from toolcourse.course.catalog import Exercise
from toolcourse.errors import CourseError
from toolcourse.grading.results import CheckResult
from toolcourse.grading.runner import Runner

RunChecks = Callable[[Exercise, bytes, Path], list[CheckResult]]

FAILS_THE_COURSES = (
    "The solution to {id} fails its own checks here, so nothing was graded. "
    "Try `course doctor`, or leave it out with --only.\n{message}"
)
FAILS_YOURS = (
    "{file}:{line}: the solution to {id} fails {check}, so right answers would too.\n{message}\n"
    "Ask only for what the task states. If the check passes under plain pytest, the judge cannot follow it: "
    "use the answer inside `attempt(called, action)`, return what was seen, and test that."
)


def prove_own_checks(assignment: Assignment) -> None:
    """Prove what the instructor wrote: their own exercises, and their private checks."""
    own = [e for e in assignment.exercises if e.root == assignment.folder or assignment.private_checks(e)]
    if own:
        with Runner() as runner:
            for exercise in own:
                prove(exercise, assignment, runner.run_checks)


def prove(exercise: Exercise, assignment: Assignment, run_checks: RunChecks) -> None:
    """Raises `CourseError`, by file and line. A copy that has no solution can only load the checks."""
    solved = (exercise.root / exercise.solution).is_file()
    source = (exercise.answer_source if solved else exercise.stub_source).encode()
    public = exercise.root / exercise.checks
    for file in (public, *assignment.private_checks(exercise)):
        checks = run_checks(exercise, source, file)
        _require_known_steps(exercise, file, checks)
        if file == public:
            _require_every_step(exercise, checks)
        if solved:
            the_courses = file == public and exercise.root != assignment.folder
            _require_passes(exercise, file, checks, FAILS_THE_COURSES if the_courses else FAILS_YOURS)


def _require_known_steps(exercise: Exercise, file: Path, checks: Sequence[CheckResult]) -> None:
    if not checks:
        raise CourseError(f"{file}:1: it has no checks. Each is a function named test_..., with @step(N).")
    for check in checks:
        if not 1 <= check.step <= exercise.points:
            raise CourseError(
                f"{file}:{check.line}: {check.name} is for a step that {exercise.id} does not have."
            )


def _require_every_step(exercise: Exercise, checks: Sequence[CheckResult]) -> None:
    for number, name in enumerate(exercise.steps, start=1):
        if all(check.step != number for check in checks):
            about = exercise.root / exercise.about
            lines = about.read_text(encoding="utf-8-sig").splitlines()
            line = next((n for n, text in enumerate(lines, start=1) if name in text), 1)
            raise CourseError(
                f"{about}:{line}: step {number}, '{name}', has no check, so nobody could earn it. "
                f"Add one with @step({number}) to {exercise.checks.name}."
            )


def _require_passes(exercise: Exercise, file: Path, checks: Sequence[CheckResult], complaint: str) -> None:
    for check in checks:
        if check.failure and not check.unchecked:
            facts = {"file": file, "line": check.line, "check": check.name, "message": check.failure.message}
            raise CourseError(complaint.format(id=exercise.id, **facts))
