"""Turn whatever a check raised into feedback: the student's own line, and no pytest internals."""

import linecache
import re
import traceback
from dataclasses import replace
from pathlib import Path

import pytest

from toolcourse.course.mistakes import recognise
from toolcourse.grading.process import limits
from toolcourse.grading.results import Failure, printable
from toolcourse.grading.streams import InputRequested, OutputFlood
from toolcourse.kit.checks import CannotCheck, Mismatch
from toolcourse.kit.display import HELP_LINK
from toolcourse.kit.script import ScriptError

LONGEST = 600
# What `compile` says of such a file. Before Python 3.11.4, null bytes give a ValueError.
NOT_TEXT = re.compile(
    r"source code .*null bytes|\(unicode error\) 'utf-8'|Non-UTF-8|encoding problem|unknown encoding"
)
NOISE = re.compile(rf"{HELP_LINK}| at 0x[0-9a-fA-F]+")


class MissingName(AttributeError):
    """A check asked for something that the answer does not define."""


def explain(error: BaseException, filename: str) -> Failure:
    """Explain a check's error. `filename` is the name under which the answer was compiled."""
    failure = _describe(error, filename)
    if known := recognise(failure.got):
        return replace(failure, advice=f"{failure.advice}\n{known.explanation}".strip())
    return failure


def _describe(error: BaseException, filename: str) -> Failure:
    if not isinstance(error, Mismatch):
        return _explain_error(error, filename)
    if isinstance(error.got, str):
        return Failure(tidy(error.called), tidy(error.got), tidy(error.expected), error.tip)
    cause = _explain_error(error.got, filename)
    advice = cause.advice or error.tip
    return replace(cause, called=tidy(error.called), expected=tidy(error.expected), advice=advice)


def tidy(text: str) -> str:
    """Short and repeatable."""
    return printable(NOISE.sub("", text[: LONGEST * 4]).strip(), LONGEST)


def _explain_error(error: BaseException, filename: str) -> Failure:
    kind, said = type(error).__name__, str(error)
    place, code = _student_line(error, filename)
    match error:
        case CannotCheck():
            return Failure(advice=tidy(said), kind="unchecked")
        case MissingName():
            advice = f"Your file does not define `{said}`. Keep the names that the task gives."
            return Failure(advice=advice, kind="missing")
        case SyntaxError() | ValueError() if not place and NOT_TEXT.search(said):
            return Failure(advice="The file is not UTF-8 text. Save it again as UTF-8.", kind="SyntaxError")
        case SyntaxError() if error.filename == filename:
            where = f"{Path(filename).name}:{error.lineno}"
            got = f"{kind} at {where}: {error.msg}\n    {(error.text or '').strip()}"
            return Failure(got=tidy(got), advice="Python could not read the file, so nothing ran.", kind=kind)
        case MemoryError() | OutputFlood():
            advice = limits.TOO_BIG if isinstance(error, MemoryError) else limits.TOO_LOUD
            return Failure(got=tidy(f"stopped{place}{code}"), advice=advice, kind="limit")
        case InputRequested():
            advice = 'Nobody can type during a check. Put trial code under `if __name__ == "__main__":`.'
            return Failure(got=tidy(f"a wait for input(){place}{code}"), advice=advice, kind=kind)
        case SystemExit() | KeyboardInterrupt() | pytest.exit.Exception() | pytest.skip.Exception():
            advice = "The code quit before the check could finish. Return a value or raise an error instead."
            return Failure(got=tidy(f"an exit{place}{code}"), advice=advice, kind="exit")
        case NotImplementedError() if place and not said:
            return Failure(got=tidy(f"{kind}{place}"), advice="This part is still to be written.", kind=kind)
        case PermissionError() if error.errno:
            advice = "A check can reach no network, no other program and no file outside its own folder."
            return Failure(got=tidy(f"{kind}{place}{code}\n{said}"), advice=advice, kind=kind)
        case ScriptError():
            said = said.partition("\n")[0]  # the rest is about going live, which checks never do
        case AssertionError() if not said and not place:
            said = traceback.extract_tb(error.__traceback__)[-1].line or ""
    return Failure(got=tidy(f"{kind}{place}{code}\n{said}" if place else f"{kind}: {said}"), kind=kind)


def _student_line(error: BaseException, filename: str) -> tuple[str, str]:
    """Where the error last passed through the answer, and that line's code, each ready to append."""
    numbers = [
        n for frame, n in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == filename
    ]
    if not numbers:
        return "", ""
    code = linecache.getline(filename, numbers[-1]).strip()[:200]
    return f" at {Path(filename).name}:{numbers[-1]}", f"\n    {code}"
