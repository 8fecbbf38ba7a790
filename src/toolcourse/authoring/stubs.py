"""Generate exercises/ from solutions/, and start a new exercise."""

import re
from collections.abc import Iterator, Sequence

from toolcourse.course import catalog
from toolcourse.course.catalog import Exercise
from toolcourse.errors import CourseError
from toolcourse.files import fingerprint, replace_with_backup, write_atomically

SOLUTION = '''"""Say in one line what the student will do.

A line of story.

1. Make `greet` return a greeting for the given name.

    greet("Li Wei")  ->  "Hello, Li Wei"
"""


def greet(name: str) -> str:
    # --- answer
    return f"Hello, {name}"
    # --- stub
    # raise NotImplementedError
    # --- end
'''
CHECKS = """from toolcourse.kit.checks import run, step


@step(1)
def test_greets_by_name(answer):
    for name in ("Li Wei", "王芳"):
        run(answer.greet, name).equals(f"Hello, {name}", tip="Use the name that was passed in.")
"""
ABOUT = """lesson = "{lesson}"
steps = ["greets by name"]

[hints]
1 = ["A nudge.", "Nearly the answer."]
"""
WRONG_ANSWERS = """[[answer]]
why = "hard-codes the example"
fails = [1]
edits = [['f"Hello, {name}"', '"Hello, Li Wei"']]

[[answer]]
why = "prints the greeting"
fails = [1]
edits = [['return f"Hello, {name}"', 'print(f"Hello, {name}")']]
"""


def stale(exercises: Sequence[Exercise]) -> list[Exercise]:
    """The exercises whose file in exercises/ is not what their solution generates."""
    return [
        each
        for each in exercises
        if not (path := each.root / each.stub).is_file()
        or fingerprint(path.read_bytes()) != fingerprint(each.stub_source.encode())
    ]


def write_stubs(exercises: Sequence[Exercise]) -> Iterator[str]:
    for each in stale(exercises):
        backup = replace_with_backup(each.root, each.root / each.stub, each.stub_source.encode())
        if backup:
            yield f"Wrote {each.stub}. What it held is in {backup.relative_to(each.root)}."
        else:
            yield f"Wrote {each.stub}."


def require_fresh(exercises: Sequence[Exercise]) -> None:
    if names := [str(each.stub) for each in stale(exercises)]:
        raise CourseError(f"Not what solutions/ generates: {', '.join(names)}. Run `course author stubs`.")


def new_exercise(chapter_number: int, name: str) -> Iterator[str]:
    """Write the files of a small working exercise, for the author to turn into the real one."""
    chapter = next((each for each in catalog.chapters() if each.number == chapter_number), None)
    if not chapter or not chapter.lessons:
        raise CourseError(f"Chapter {chapter_number} has no lesson yet. Write one under chapters/ first.")
    existing = catalog.exercises()
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name) or any(each.id == name for each in existing):
        raise CourseError(f"'{name}' must be a new id, in lower case with underscores.")
    number = 1 + max((int(each.stem[:2]) for each in existing if each.chapter == chapter_number), default=0)
    exercise = Exercise(chapter.root, chapter.folder, f"{number:02}_{name}")
    files = {
        exercise.solution: SOLUTION,
        exercise.checks: CHECKS,
        exercise.about: ABOUT.format(lesson=chapter.lessons[-1].path.stem),
        exercise.wrong_answers: WRONG_ANSWERS,
    }
    if taken := [path for path in files if (exercise.root / path).exists()]:
        raise CourseError(f"{taken[0]} already exists.")
    for path, text in files.items():
        write_atomically(exercise.root / path, text.encode())
        yield f"Wrote {path}"
    yield from write_stubs([exercise])
