"""An answer's text, read from its bytes in the same way on every Python."""

import re
from importlib.util import decode_source

from toolcourse.grading.portable import strings
from toolcourse.grading.portable.problems import NotPortable

NOT_UTF8 = "Non-UTF-8 text cannot be read. Save the file again as UTF-8."
UNREADABLE = "\N{REPLACEMENT CHARACTER}"


def decode(source: bytes, filename: str) -> str:
    try:
        return decode_source(source)
    except (SyntaxError, UnicodeError, LookupError):
        text = re.sub(r"\r\n?", "\n", source.decode("utf-8-sig", errors="replace"))
    # Before 3.14, Python passes over such bytes in a comment. An answer that has them only there runs.
    comments = [(start, end) for start, end in strings.scan(text).spans if text[start] == "#"]
    code = strings.blanked(text, comments)
    if UNREADABLE in code or UNREADABLE not in text:
        line = text.count("\n", 0, max(code.find(UNREADABLE), 0)) + 1
        raise NotPortable(NOT_UTF8, (filename, line, None, text.split("\n")[line - 1]))
    return text
