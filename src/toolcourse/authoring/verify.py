"""Prove an exercise: its solution passes, its stub earns nothing, and its checks catch each wrong answer."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from toolcourse.course.catalog import Exercise, read_toml
from toolcourse.course.settings import ANY_STEP
from toolcourse.errors import CourseError
from toolcourse.grading import feedback
from toolcourse.grading.runner import Runner


@dataclass(frozen=True)
class KnownAnswer:
    why: str
    source: str
    fails: list[int]  # exactly the steps that it must fail; none, for another right answer


def known_answers(exercise: Exercise) -> list[KnownAnswer]:
    """The edits in the exercise's .wrong.toml, each applied to the solution."""
    answers = []
    for entry in read_toml(exercise.root / exercise.wrong_answers).get("answer", []):
        source = exercise.answer_source
        for old, new in entry["edits"]:
            if (count := source.count(old)) != 1:
                raise CourseError(
                    f"{exercise.wrong_answers}: {old!r} is in the solution {count} times, not once."
                )
            source = source.replace(old, new)
        try:
            ast.parse(source)
        except SyntaxError as error:
            raise CourseError(f"{exercise.wrong_answers}: '{entry['why']}' is not Python: {error}") from None
        answers.append(KnownAnswer(entry["why"], source, entry["fails"]))
    return answers


def problems(exercise: Exercise, runner: Runner) -> Iterator[str]:
    """Everything that is wrong with an exercise. Nothing, for a sound one."""
    numbers = list(range(1, exercise.points + 1))
    if [int(n) for n in re.findall(r"^(\d+)\. ", exercise.task, flags=re.MULTILINE)] != numbers:
        yield f"The task's numbered steps are not the {exercise.points} in {exercise.about}."
    yield from _lack_of_hints(exercise)
    if not exercise.lesson:
        yield f"{exercise.about} names no lesson of its chapter."
    answers = known_answers(exercise)
    if sum(bool(answer.fails) for answer in answers) < 2:
        yield f"{exercise.wrong_answers} needs at least two wrong answers."
    solution = KnownAnswer("the solution", exercise.answer_source, [])
    for answer in [solution, KnownAnswer("the stub", exercise.stub_source, numbers), *answers]:
        result = runner.grade(exercise, answer.source.encode())
        failed = [step.number for step in result.steps if step.failure]
        if failed != answer.fails:
            report = feedback.as_text(result, every_failure=True)
            yield f"{answer.why}: fails steps {failed}, and should fail {answer.fails}.\n{report}"
        if answer is solution and sorted({check.step for check in result.checks}) != numbers:
            yield f"The checks in {exercise.checks} do not cover exactly the task's steps."


def _lack_of_hints(exercise: Exercise) -> Iterator[str]:
    hints = exercise.settings.hints
    if ANY_STEP in hints:
        if len(hints[ANY_STEP]) < 2:
            yield f"{exercise.about} needs at least two hints."
        return
    for step in range(1, exercise.points + 1):
        if len(hints.get(step, ())) < 2:
            yield f"{exercise.about} needs at least two hints for step {step}."


def preview(exercise: Exercise, runner: Runner) -> Iterator[str]:
    """The feedback that the stub and each known answer get, for the author to read as a student would."""
    for answer in [KnownAnswer("the stub", exercise.stub_source, []), *known_answers(exercise)]:
        yield f"--- {answer.why}\n{feedback.as_text(runner.grade(exercise, answer.source.encode()))}"


def report(exercises: list[Exercise], *, show_feedback: bool) -> bool:
    """Print what `problems` finds. Returns whether every exercise is sound."""
    sound = True
    with Runner() as runner:
        for exercise in exercises:
            found = list(problems(exercise, runner))
            sound = sound and not found
            print(f"{'✗' if found else '✓'} {exercise.id}", *found, sep="\n  ")
            if show_feedback:
                print(*preview(exercise, runner), sep="\n")
    return sound
