"""Syntax that is newer than Python 3.11, found in the text so that every Python finds the same."""

import re
from collections.abc import Iterator

from toolcourse.grading.portable import strings
from toolcourse.grading.portable.problems import Problem

TYPE_STATEMENT = "Python 3.11 has no `type` statement. Leave the word out, as in `Seats = list[int]`."
TYPE_PARAMETERS = (
    "Python 3.11 cannot read type parameters in square brackets after a name. "
    'Remove them, and define each one above, as in `T = TypeVar("T")`.'
)
BARE_EXCEPTIONS = (
    "Python 3.11 needs brackets around several exceptions. Write them as in `except (KeyError, ValueError):`."
)

GAP = r"(?:[ \t\f]|\\\n)"
# `type` is also an ordinary name, but then no other name follows it, only a keyword.
OPERATOR = r"(?:in|is|if|or|and|not|else|for|async|as|import|from)\b"
FORMS = {
    TYPE_STATEMENT: re.compile(rf"type(?<![\w.]type){GAP}+(?!{OPERATOR})\w+{GAP}*[=\[]"),
    TYPE_PARAMETERS: re.compile(rf"(?:def(?<!\wdef)|class(?<!\wclass)){GAP}+\w+{GAP}*\["),
}
EXCEPT = re.compile(r"except\b(?<!\wexcept)")
PUNCTUATION = re.compile(r"[][(){},:]|(?<!\\)\n")


def first_problem(text: str) -> Problem | None:
    scan = strings.scan(text)
    code = strings.blanked(text, scan.spans)
    problems = [*scan.problems, *_bare_exceptions(code)]
    problems += [(found.start(), message) for message, form in FORMS.items() if (found := form.search(code))]
    if not problems:
        return None
    place, message = min(problems, key=lambda problem: problem[0])
    return Problem(text.count("\n", 0, place) + 1, message)


def _bare_exceptions(code: str) -> Iterator[tuple[int, str]]:
    position = 0
    while clause := EXCEPT.search(code, position):
        position, open_brackets = len(code), 0
        for mark in PUNCTUATION.finditer(code, clause.end()):
            open_brackets += (mark[0] in "([{") - (mark[0] in ")]}")
            if not open_brackets and mark[0] in ",:\n":
                if mark[0] == ",":
                    yield clause.start(), BARE_EXCEPTIONS
                position = mark.end()
                break
