"""The Python in a notebook that was handed in."""

import json
import re
from typing import Any

IPYTHON = re.compile(r"^([ \t]*)(?:%{1,2}[A-Za-z]\w*(?:[ \t].*)?|![A-Za-z{].*)$", re.MULTILINE)
OTHER_LANGUAGE = re.compile(r"\s*%%(bash|sh|script|html|javascript|js|markdown|latex)\b")
SELF_CHECK = re.compile(r"^(from toolcourse\.student import .*|check\([\"'\d].*\))[ \t]*$", re.MULTILINE)
DEFINITION = re.compile(r"^(async def|def|class) ", re.MULTILINE)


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
