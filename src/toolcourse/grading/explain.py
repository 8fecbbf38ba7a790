"""Turn whatever a check raised into feedback: what was called, got and expected, and advice that fits."""

from dataclasses import replace

from toolcourse.course.mistakes import recognise
from toolcourse.grading.diagnosis import diagnose, tidy
from toolcourse.grading.results import Failure, printable
from toolcourse.kit.checks import CannotCheck, Mismatch


class Diagnosed(BaseException):
    """An error that brings its own feedback, such as one whose traceback is in another process."""

    _failure: Failure  # private, since any other name may be one of the student's own


def explain(error: BaseException, filename: str) -> Failure:
    """Explain a check's error. `filename` is the name under which the answer was compiled."""
    failure = describe_error(error, filename)
    if not (known := recognise(failure.got)):
        return failure
    # Where the index knows the module, the guess that it is the student's own file is wrong.
    general = "" if failure.kind == "uninstalled" else failure.advice
    return replace(failure, advice=f"{general}\n{known.explanation}".strip(), mistake=known.title)


def describe_error(error: BaseException, filename: str) -> Failure:
    """The feedback, without what the error index has to add."""
    match error:
        case Diagnosed():
            return error._failure
        case CannotCheck():
            return Failure(advice=tidy(str(error)), kind="unchecked")
        case Mismatch(called=called, got=str(got), expected=expected, tip=tip):
            return Failure(tidy(called), tidy(got), tidy(expected), printable(tip))
        case Mismatch(called=called, got=Exception() as raised, expected=expected, tip=tip):
            cause = describe_error(raised, filename)
            return replace(
                cause, called=tidy(called), expected=tidy(expected), advice=cause.advice or printable(tip)
            )
    return diagnose(error, filename)
