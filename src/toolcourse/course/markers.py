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
# A slip in a marker would leave the answer in the stub, so whatever was surely meant as one is refused.
MISSPELT = re.compile(
    r"#[#\s]*[-–—=_*~]+[-–—=_*~\s]*(answers?|stub|end)(\s*(\d+|\(.*\)))?[-–—=_*~\s:.#]*$"
    r"|^\s*#+\s*begin solution\s*$",
    re.IGNORECASE,
)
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
    return ((part, line) for _, part, line in _numbered_parts(source, filename))


def check(source: str, filename: str) -> None:
    """Refuse a solution file that would hand out its answer, or a stub that Python cannot read."""
    for number, line in enumerate(source.split("\n"), start=1):
        if MISSPELT.search(line) and not MARKER.fullmatch(line):
            raise CourseError(
                f"{filename}:{number}: '{line.strip()}' is not quite a marker. Write '# --- answer', "
                "'# --- stub' or '# --- end', on a line of its own."
            )
    numbered = list(_numbered_parts(source, filename))
    if all(part != "answer" for _, part, _ in numbered):
        raise CourseError(f"{filename}:1: the solution must mark its answer with '# --- answer'.")
    if error := _syntax_error({number: line for number, part, line in numbered if part != "stub"}):
        raise CourseError(f"{filename}:{error.lineno}: the solution is not valid Python: {error.msg}.")
    if error := _syntax_error({number: line for number, part, line in numbered if part != "answer"}):
        raise CourseError(
            f"{filename}:{error.lineno}: without its answer, the file is not valid Python: {error.msg}. "
            "Give the answer a '# --- stub' part, such as '# raise NotImplementedError'."
        )


def _syntax_error(lines: dict[int, str]) -> SyntaxError | None:
    """The lines that are left out become blank, so that an error has the solution file's line number."""
    text = "\n".join(lines.get(number, "") for number in range(1, max(lines, default=0) + 1))
    try:
        compile(text, "<solution>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    return None


def _numbered_parts(source: str, filename: str) -> Iterator[tuple[int, Part, str]]:
    part: Part = "shared"
    opened = 0
    for number, line in enumerate(source.removesuffix("\n").split("\n"), start=1):
        if marker := MARKER.fullmatch(line):
            if (part, marker[1]) not in NEXT:
                raise CourseError(f"{filename}:{number}: '# --- {marker[1]}' is out of order.")
            part = NEXT[part, marker[1]]
            opened = number if part == "answer" else opened
        elif part == "stub" and line.strip():
            if not line.lstrip().startswith("#"):
                raise CourseError(f"{filename}:{number}: every line of a stub part must be a comment.")
            yield number, part, re.sub(r"# ?", "", line, count=1).rstrip()
        else:
            yield number, part, line
    if part != "shared":
        raise CourseError(f"{filename}:{opened}: this '# --- answer' has no '# --- end'.")


def _without(dropped: Part, source: str, filename: str) -> str:
    text = "\n".join(line for part, line in parts(source, filename) if part != dropped)
    return re.sub(r"\n{4,}", "\n\n\n", text).rstrip("\n") + "\n"
