"""Bytes as people's programs save them, turned into text."""

import re
from dataclasses import dataclass

# Strictest first, after a byte order mark. Western text is seldom valid in GB2312, which is GBK's everyday
# characters, but often is in all of GBK. A statistical detector cannot tell the two apart from a few names.
ENCODINGS = ("utf-8", "gb2312", "cp1252", "gb18030", "latin-1")
ZIP_NAME_ENCODINGS = ("utf-8", "gb2312", "cp437")
# A declaration of the encoding counts on the first two lines.
DECLARATION = r"\A((?:[ \t]*(?:#.*)?\r?\n)??[ \t]*#.*?coding[:=][ \t]*)([-\w.]+)"


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str

    @property
    def guessed(self) -> bool:
        """Whether a letter beyond ASCII may have been misread."""
        return not self.encoding.startswith("utf")


def decode(data: bytes, encodings: tuple[str, ...] = ENCODINGS) -> Decoded:
    from bs4.dammit import UnicodeDammit  # here, since the page fetches this library only to load a file

    if not data:
        return Decoded("", "utf-8")
    found = UnicodeDammit(data, user_encodings=encodings)
    return Decoded(found.unicode_markup or "", found.original_encoding or "utf-8")


def script(data: bytes) -> Decoded:
    """The text is graded as UTF-8, so any declaration is changed to say so."""
    declared = re.match(DECLARATION.encode(), data)
    decoded = decode(data, (declared[2].decode(), *ENCODINGS) if declared else ENCODINGS)
    return Decoded(re.sub(DECLARATION, r"\1utf-8", decoded.text), decoded.encoding)
