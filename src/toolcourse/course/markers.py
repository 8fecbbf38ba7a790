"""Derive an exercise's stub and its reference answer from the marked solution file.

    # --- answer
    return lines_that_the_student_writes
    # --- stub
    # return what_the_stub_has_in_their_place
    # --- end

The stub part is optional. Each of its lines is commented out once, so that the solution file runs as it is.
"""

import re
from collections.abc import Iterator
from typing import Literal

from toolcourse.errors import CourseError

Part = Literal["shared", "answer", "stub"]
MARKER = re.compile(r"\s*# --- (answer|stub|end)\s*")
NEXT: dict[tuple[Part, str], Part] = {
    ("shared", "answer"): "answer",
    ("answer", "stub"): "stub",
    ("answer", "end"): "shared",
    ("stub", "end"): "shared",
}


def stub_of(source: str, filename: str = "solution") -> str:
    """The file that a student starts from."""
    return _without("answer", source, filename)


def answer_of(source: str, filename: str = "solution") -> str:
    """The reference answer, with no markers."""
    return _without("stub", source, filename)


def parts(source: str, filename: str = "solution") -> Iterator[tuple[Part, str]]:
    """Each line that is not a marker, with the part it belongs to. Stub lines come uncommented."""
    part: Part = "shared"
    for number, line in enumerate(source.removesuffix("\n").split("\n"), start=1):
        if marker := MARKER.fullmatch(line):
            if (part, marker[1]) not in NEXT:
                raise CourseError(f"{filename}:{number}: '# --- {marker[1]}' is out of order.")
            part = NEXT[part, marker[1]]
        elif part == "stub" and line.strip():
            if not line.lstrip().startswith("#"):
                raise CourseError(f"{filename}:{number}: every line of a stub part must be a comment.")
            yield part, re.sub(r"# ?", "", line, count=1).rstrip()
        else:
            yield part, line
    if part != "shared":
        raise CourseError(f"{filename}: the last '# --- answer' has no '# --- end'.")


def _without(dropped: Part, source: str, filename: str) -> str:
    text = "\n".join(line for part, line in parts(source, filename) if part != dropped)
    return re.sub(r"\n{4,}", "\n\n\n", text).rstrip("\n") + "\n"
