"""Signs that an answer deserves a person's look. They never change a score, and they prove nothing."""

import re
from collections.abc import Iterator
from functools import cache

from toolcourse.course.catalog import Exercise

REACHING = re.compile(
    r"toolcourse\.(?:grading|catalog|classroom|student|kit\.checks)|\b_?pytest\b|\bsolutions[/\\\"']"
    r"|sys\.modules|_getframe|currentframe|inspect\.stack|\bf_back\b|gc\.get_\w+|\bctypes\b|\bbuiltins\b"
    r"|__builtins__|os\.(?:_exit|write|kill|getppid)\b|/proc/|results\.json|grades\.csv|__eq__"
)
DOCSTRING = re.compile(r'\A""".*?"""', re.DOTALL)


def signs(exercise: Exercise, source: bytes) -> Iterator[str]:
    code, reference = _code(source.decode("utf-8-sig", errors="replace")), _reference(exercise)
    if reference and code == reference:
        yield f"{exercise.id} is a verbatim copy of the solution"
    expected = REACHING.findall(reference + exercise.stub_source)
    if found := [word for word in dict.fromkeys(REACHING.findall(code)) if word not in expected]:
        yield f"{exercise.id} may reach for the grader ({', '.join(found[:5])})"


@cache
def _reference(exercise: Exercise) -> str:
    return _code(exercise.answer_source) if (exercise.root / exercise.solution).is_file() else ""


def _code(text: str) -> str:
    """Without the task, blank lines and lines of comment."""
    lines = (line.rstrip() for line in text.splitlines() if line.strip()[:1] not in ("", "#"))
    return DOCSTRING.sub("", "\n".join(lines)).strip()
