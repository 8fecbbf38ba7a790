"""Find a source's strings and comments as Python 3.14 would, whichever Python is running.

`tokenize` will not do, since it reads an f-string by the rules of the Python that it belongs to.
"""

import re
from dataclasses import dataclass, field
from functools import cache

QUOTE_REUSED = (
    "Python 3.11 cannot read an f-string's own quote mark inside its braces. "
    "Use the other kind there, as in f\"{row['fare']}\"."
)
BACKSLASH = (
    "Python 3.11 cannot read a backslash inside an f-string's braces. "
    "Work the value out on a line before, and put its name in the braces."
)
COMMENT = "Python 3.11 cannot read a comment inside an f-string's braces. Move it out of the string."
LINE_BREAK = (
    "Python 3.11 cannot read a line break inside this f-string's braces. "
    "Keep them on one line, or work the value out on a line before."
)
SPACE_AFTER_CONVERSION = "Python 3.11 cannot read a space after `!r`, `!s` or `!a`. Remove the space."
DEEP_FORMAT = (
    "Python 3.11 cannot read braces three deep in an f-string's format. Work the format out on a line before."
)
BARE_GENERATOR = (
    "Python 3.12 cannot read a bare `for` inside an f-string's braces. "
    "Put it inside a call, such as `', '.join(...)`."
)
TEMPLATE = "Python 3.11 has no t-strings. Write an f-string or a plain string."

OPENING = r"""(?P<quote>\"\"\"|'''|"|')"""
IN_CODE = re.compile(rf"(?P<comment>#.*)|{OPENING}")
IN_BRACES = re.compile(rf"(?P<comment>#.*)|{OPENING}|[][(){{}}:]|![rsa]\s|\bfor\b")
PREFIX = re.compile(r"(?<!\w)(?:[ft]r?|r[ft])\Z", re.IGNORECASE)
DEEPEST = 50  # far more than any Python 3.11 can read, and few enough for the stack


class Unreadable(Exception):
    """No Python can read the string, and each says so well enough by itself."""


@dataclass
class Scan:
    text: str
    spans: list[tuple[int, int]] = field(default_factory=list)  # of the outermost strings and comments
    problems: list[tuple[int, str]] = field(default_factory=list)  # each with its place in the text


def scan(text: str) -> Scan:
    found, position = Scan(text), 0
    while opening := IN_CODE.search(text, position):
        problems_before = len(found.problems)
        try:
            position = opening.end() if opening["comment"] else _string(found, opening, depth=0)
        except Unreadable:
            del found.problems[problems_before:]
            found.spans.append((opening.start(), len(text)))
            break
        found.spans.append((opening.start(), position))
    return found


def blanked(text: str, spans: list[tuple[int, int]]) -> str:
    """The text with these spans covered over, and everything else in its place."""
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], "#" * (end - start)]
        position = end
    return "".join([*pieces, text[position:]])


@cache
def _marks(quote: str, prefix: str) -> re.Pattern[str]:
    """What matters in the literal part of a string."""
    if not prefix:
        return re.compile(rf"\\.|{quote}|\n", re.DOTALL)
    named_character = "" if "r" in prefix else r"\\N\{[^}]*\}|"
    return re.compile(rf"{named_character}\\[^{{}}]|{quote}|[{{}}\n]")


def _string(found: Scan, opening: re.Match[str], depth: int) -> int:
    """Where the string that opens here ends."""
    quote, position = opening["quote"], opening.end()
    letters = PREFIX.search(found.text, max(opening.start() - 2, 0), opening.start())
    prefix = letters[0].lower() if letters else ""
    if "t" in prefix:
        found.problems.append((opening.start(), TEMPLATE))
    while mark := _marks(quote, prefix).search(found.text, position):
        position = mark.end()
        if mark[0] == quote:
            return position
        if mark[0] == "\n" and len(quote) == 1:
            break
        if mark[0] == "{" and found.text.startswith("{", position):
            position += 1
        elif mark[0] == "{":
            position = _braces(found, position, quote, prefix, depth + 1, formats_deep=0)
    raise Unreadable


def _braces(found: Scan, start: int, quote: str, prefix: str, depth: int, formats_deep: int) -> int:
    """Where the replacement field that opens here ends."""
    if depth > DEEPEST:
        raise Unreadable
    if formats_deep > 1:
        found.problems.append((start, DEEP_FORMAT))
    position = _expression(found, start, depth)
    refused = {quote: QUOTE_REUSED, "\\": BACKSLASH} | ({"\n": LINE_BREAK} if len(quote) == 1 else {})
    expression = found.text[start:position]
    found.problems += [(start, message) for piece, message in refused.items() if piece in expression]
    while mark := _marks(quote, prefix).search(found.text, position):
        position = mark.end()
        if mark[0] == "}":
            return position
        if mark[0] == quote:
            break
        if mark[0] == "\n" and len(quote) == 1:
            found.problems.append((start, LINE_BREAK))
        if mark[0] == "{":
            position = _braces(found, position, quote, prefix, depth + 1, formats_deep + 1)
    raise Unreadable


def _expression(found: Scan, start: int, depth: int) -> int:
    """The place of the colon or the brace that ends a field's expression."""
    position, open_brackets = start, 0
    while mark := IN_BRACES.search(found.text, position):
        position = mark.end()
        if mark["quote"]:
            position = _string(found, mark, depth)
        elif mark["comment"]:
            found.problems.append((start, COMMENT))
        elif mark[0] in ("(", "[", "{"):
            open_brackets += 1
        elif open_brackets:
            open_brackets -= mark[0] in (")", "]", "}")
        elif mark[0] in (":", "}"):
            return mark.start()
        elif mark[0] in (")", "]"):
            break
        else:
            found.problems.append((start, BARE_GENERATOR if mark[0] == "for" else SPACE_AFTER_CONVERSION))
    raise Unreadable
