"""The next hint, for the first step that fails. The terminal and a notebook show the same rows."""

from collections.abc import Callable, Iterator

from toolcourse.course.catalog import Exercise
from toolcourse.course.settings import ANY_STEP
from toolcourse.grading.feedback import Row, paragraph
from toolcourse.grading.runner import Runner
from toolcourse.student.progress import Progress

INDENT = 2


def reveal(exercise: Exercise, progress: Progress, get_runner: Callable[[], Runner]) -> list[Row]:
    """The hints seen so far, and one more. A runner is asked for only if the answer has to be graded."""
    hints = exercise.settings.hints
    if not hints:
        return [Row("aside", f"{exercise.id} has no hints.")]
    step = ANY_STEP if ANY_STEP in hints else progress.first_to_fix(exercise, get_runner)
    if step is None:
        return [Row("aside", f"No step of {exercise.id} fails, so there is nothing to hint at.")]
    if step not in hints:
        return [Row("aside", f"Step {step} of {exercise.id} is the first that fails, and it has no hints.")]
    return list(_rows(exercise, step, progress.reveal_hint(exercise, step)))


def _rows(exercise: Exercise, step: int, shown: tuple[str, ...]) -> Iterator[Row]:
    for number, text in enumerate(shown, start=1):
        yield Row("hint", exercise.settings.hint_title(step, number))
        yield from paragraph("detail", text, INDENT)
    if shown == exercise.settings.hints[step] and (exercise.root / exercise.solution).is_file():
        yield Row("aside", f"That is every hint for now. `course solution {exercise.id}` shows an answer.")
