"""Say what an error means for a student, with their own line. Needs the traceback, so it runs beside it."""

import linecache
import re
import traceback
from dataclasses import replace
from pathlib import Path

from toolcourse.grading.process import limits
from toolcourse.grading.results import Failure, Kind, printable
from toolcourse.grading.streams import InputRequested, OutputFlood
from toolcourse.kit.display import HELP_LINK
from toolcourse.kit.script import ScriptError

LONGEST = 600
NULL_BYTES = re.compile(r"source code .*null bytes")  # a ValueError before Python 3.11.4
NOISE = re.compile(rf"{HELP_LINK}| at 0x[0-9a-fA-F]+")
PYTEST_EXITS = ("_pytest.outcomes.Exit", "builtins.Skipped")  # by name, since an answer runs without pytest

NOT_TEXT = "The file is not plain text. Save it again as UTF-8."
UNREADABLE = "Python could not read the file, so nothing ran."
NO_INPUT = 'Nobody can type during a check. Put trial code under `if __name__ == "__main__":`.'
QUIT = "The code quit before the check could finish. Return a value or raise an error instead."
BLOCKED = "A check can reach no network, no other program and no file outside its own folder."
ALONE = (
    "An answer runs alone: it can import the course's libraries, but not a file beside it. "
    "If `{module}` is a file of yours, copy what you need from it into this one."
)


class MissingName(AttributeError):
    """A check asked for something that the answer does not define."""


def diagnose(error: BaseException, filename: str) -> Failure:
    """`filename` is the name under which the answer was compiled."""
    name, said = type(error).__name__, text_of(error)
    line = _student_line(error, filename)
    place = f" at {Path(filename).name}:{line}" if line else ""
    code = f"\n    {linecache.getline(filename, line).strip()[:200]}" if line else ""

    def failure(kind: Kind, got: str = "", advice: str = "") -> Failure:
        return Failure(got=tidy(got), advice=tidy(advice), kind=kind, error=name, line=line)

    match error:
        case MissingName():
            advice = f"Your file does not define `{said}`. Keep the names that the task gives."
            return failure("missing", advice=advice)
        case SyntaxError() | ValueError() if not line and NULL_BYTES.search(said):
            return failure("unreadable", advice=NOT_TEXT)
        case SyntaxError() if error.filename == filename:
            where = f"{Path(filename).name}:{error.lineno}"
            got = f"{name} at {where}: {error.msg}\n    {(error.text or '').strip()}"
            return replace(failure("unreadable", got, UNREADABLE), line=error.lineno or 0)
        case MemoryError():
            return failure("limit", f"stopped{place}{code}", limits.TOO_BIG)
        case OutputFlood():
            return failure("limit", f"stopped{place}{code}", limits.TOO_LOUD)
        case InputRequested():
            return failure("input", f"a wait for input(){place}{code}", NO_INPUT)
        case _ if _is_exit(error):
            return failure("exit", f"an exit{place}{code}", QUIT)
        case NotImplementedError() if line and not said:
            return failure("unwritten", f"{name}{place}", "This part is still to be written.")
        case PermissionError() if error.errno:
            return failure("blocked", f"{name}{place}{code}\n{said}", BLOCKED)
        case ModuleNotFoundError():
            return failure("uninstalled", f"{name}{place}{code}\n{said}", _alone(error.name or ""))
        case ScriptError():
            said = error.problem  # the rest is about going live, which checks never do
        case AssertionError() if not said and not line:
            said = traceback.extract_tb(error.__traceback__)[-1].line or ""
    return failure("error", f"{name}{place}{code}\n{said}" if line else f"{name}: {said}")


def text_of(error: BaseException) -> str:
    """An error's own `__str__` may be broken too."""
    try:
        return str(error)
    except Exception:
        return "Its message cannot be shown."


def tidy(text: str) -> str:
    """Short and repeatable."""
    return printable(NOISE.sub("", text[: LONGEST * 4]).strip(), LONGEST)


def _is_exit(error: BaseException) -> bool:
    name = f"{type(error).__module__}.{type(error).__name__}"
    return isinstance(error, SystemExit | KeyboardInterrupt) or name in PYTEST_EXITS


def _alone(module: str) -> str:
    """A dotted name is part of a library, which the error index knows more about."""
    return ALONE.format(module=module) if module.isidentifier() else ""


def _student_line(error: BaseException, filename: str) -> int:
    """Where the error last passed through the answer, or 0."""
    frames = traceback.walk_tb(error.__traceback__)
    return next((n for frame, n in reversed(list(frames)) if frame.f_code.co_filename == filename), 0)
