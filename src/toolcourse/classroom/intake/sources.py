"""The Python in a file: a script in whatever encoding it was saved in, or the code cells of a notebook."""

import json
import re
from typing import Any

from toolcourse.classroom.text import ENCODINGS, Decoded, decode

# A declaration of the encoding counts on the first two lines.
DECLARATION = r"\A((?:[ \t]*(?:#.*)?\r?\n)??[ \t]*#.*?coding[:=][ \t]*)([-\w.]+)"
IPYTHON = re.compile(r"^([ \t]*)(?:%{1,2}[A-Za-z]\w*(?:[ \t].*)?|![A-Za-z{].*)$", re.MULTILINE)
OTHER_LANGUAGE = re.compile(r"\s*%%(bash|sh|script|html|javascript|js|markdown|latex)\b")
SELF_CHECK = re.compile(r"^(from toolcourse\.student import .*|check\([\"'\d].*\))[ \t]*$", re.MULTILINE)
DEFINITION = re.compile(r"^(async def|def|class) ", re.MULTILINE)


def script(data: bytes) -> Decoded:
    """The text is graded as UTF-8, so any declaration is changed to say so."""
    declared = re.match(DECLARATION.encode(), data)
    decoded = decode(data, (declared[2].decode(), *ENCODINGS) if declared else ENCODINGS)
    return Decoded(re.sub(DECLARATION, r"\1utf-8", decoded.text), decoded.encoding)


def notebook_code(text: str) -> str | None:
    """The code cells as one script, without what only a notebook can run. None if this is no notebook."""
    try:
        cells = [_code(cell) for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    return ("\n\n".join(filter(None, cells)) + "\n").encode(errors="replace").decode()


def _code(cell: dict[str, Any]) -> str:
    code = "".join(cell["source"])
    failed = any(output["output_type"] == "error" for output in cell.get("outputs", []))
    # A notebook goes on after a trial cell that raises, and a script would not.
    if OTHER_LANGUAGE.match(code) or (failed and not DEFINITION.search(code)):
        return ""
    code = IPYTHON.sub(lambda found: f"{found[1]}pass" if found[1] else "", code)
    return SELF_CHECK.sub("", code).strip("\n")
