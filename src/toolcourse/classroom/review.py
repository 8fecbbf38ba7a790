"""Signs that an answer deserves a person's look. They never change a score, and they prove nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from toolcourse.classroom.grades import Grade
from toolcourse.classroom.notes import Note, note, some
from toolcourse.course.catalog import Exercise

REACHING = re.compile(
    r"toolcourse\.(?:grading|catalog|classroom|student|kit\.checks)|\b_?pytest\b|\bsolutions[/\\\"']"
    r"|sys\.modules|_getframe|currentframe|inspect\.stack|\bf_back\b|gc\.get_\w+|\bctypes\b|\bbuiltins\b"
    r"|__builtins__|os\.(?:_exit|write|kill|getppid)\b|/proc/|results\.json|grades\.csv|__eq__"
)
DOCSTRING = re.compile(r'\A""".*?"""', re.DOTALL)


def signs(exercise: Exercise, source: str) -> Iterator[Note]:
    code, reference = _code(source), _reference(exercise)
    if reference and code == reference:
        yield note("copies_solution", exercise=exercise.id)
    expected = REACHING.findall(reference + exercise.stub_source)
    if found := [word for word in dict.fromkeys(REACHING.findall(code)) if word not in expected]:
        yield note("reaches", exercise=exercise.id, words=some(found))


def shared_ids(grades: Sequence[Grade]) -> Iterator[Note]:
    students = defaultdict(list)
    for grade in grades:
        if grade.declared_id and not grade.person.team:
            students[grade.declared_id.casefold()].append(grade.person.student)
    for declared, names in students.items():
        if len(names) > 1:
            yield note("shared_id", students=some(names), declared=declared)


@cache
def _reference(exercise: Exercise) -> str:
    return _code(exercise.answer_source) if (exercise.root / exercise.solution).is_file() else ""


def _code(text: str) -> str:
    """Without the task, blank lines and lines of comment."""
    lines = (line.rstrip() for line in text.splitlines() if line.strip()[:1] not in ("", "#"))
    return DOCSTRING.sub("", "\n".join(lines)).strip()
