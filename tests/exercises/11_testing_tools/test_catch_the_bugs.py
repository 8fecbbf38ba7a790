import itertools
import math

import pytest
from langchain_core.tools import StructuredTool, ToolException
from pydantic import Field, create_model

from toolcourse.kit.checks import Mismatch, attempt, step


def version(
    name="quote_refund",
    bands=((48, 5), (24, 10), (0, 20)),  # from how many hours, and the fee
    rounding=math.floor,
    lowest_fare=1,
    described=("fare", "hours"),
    hours_default=...,
    raises=True,
    handled=True,
    wording="The train has already left.",
):
    """The refund tool. The defaults make a correct one."""

    def quote_refund(fare, hours):
        for start, fee in bands:
            if hours >= start:
                return f"{rounding(fare * (100 - fee) / 100)} yuan"
        if raises:
            raise ToolException(wording)
        return wording

    about = {argument: f"The {argument}, as a whole number." for argument in described}
    schema = create_model(
        "Refund",
        fare=(int, Field(ge=lowest_fare, description=about.get("fare"))),
        hours=(int, Field(hours_default, description=about.get("hours"))),
    )
    return StructuredTool(
        name=name,
        description="Quote a refund.",
        func=quote_refund,
        args_schema=schema,
        handle_tool_error=handled,
    )


CORRECT = [version(), version(wording="列车已发车。").model_copy(update={"description": "试算退款。"})]
AMOUNTS = {
    "charges 10% at exactly 48 hours": version(bands=((49, 5), (24, 10), (0, 20))),
    "charges 5% at 47 hours": version(bands=((47, 5), (24, 10), (0, 20))),
    "charges 20% at exactly 24 hours": version(bands=((48, 5), (25, 10), (0, 20))),
    "charges 10% at 23 hours": version(bands=((48, 5), (23, 10), (0, 20))),
    "refuses at 0 hours": version(bands=((48, 5), (24, 10), (1, 20))),
    "rounds up": version(rounding=math.ceil),
}
ERRORS = {
    "lets its ToolException end the run": version(handled=False),
    "reports a departed train as a success": version(raises=False),
    "gives a refund at -1 hours": version(bands=((48, 5), (24, 10), (-1, 20))),
    "accepts a fare of 0": version(lowest_fare=0),
}
SPECS = {
    "is named refund": version(name="refund"),
    "makes hours optional": version(hours_default=0),
    "does not describe fare": version(described=["hours"]),
    "does not describe hours": version(described=["fare"]),
}


def cases_of(test):
    """The arguments with which pytest would call a test, from its `parametrize` marks."""
    tables = []
    for mark in getattr(test, "pytestmark", []):
        if mark.name == "parametrize":
            given = dict(zip(["argnames", "argvalues"], mark.args, strict=False)) | mark.kwargs
            names, rows = given["argnames"], given["argvalues"]
            single = isinstance(names, str) and "," not in names
            names = names.replace(",", " ").split() if isinstance(names, str) else names
            rows = [row.values if hasattr(row, "marks") else [row] if single else row for row in rows]
            tables.append([list(zip(names, row, strict=True)) for row in rows])
    return [dict(itertools.chain(*rows)) for rows in itertools.product(*tables)]


def run_tests(answer, prefix, quote):
    for name, test in list(vars(answer).items()):
        if name.startswith(prefix) and callable(test):
            for arguments in cases_of(test):
                try:
                    test(quote=quote.model_copy(), **arguments)
                except pytest.fail.Exception as failure:  # from pytest.raises, and not an Exception
                    raise AssertionError(str(failure)).with_traceback(failure.__traceback__) from None


def judge(answer, prefix, faulty, tip):
    for quote in CORRECT:
        attempt(f"{prefix} on a correct tool", lambda q=quote: run_tests(answer, prefix, q)).satisfies(
            lambda _: True, "it to pass", "Test what the task promises, and leave the wording free."
        )
    for fault, quote in faulty.items():
        outcome = attempt(f"{prefix} on a tool that {fault}", lambda q=quote: run_tests(answer, prefix, q))
        if outcome.error is None:
            raise Mismatch(outcome.called, "it passed", "it to fail", tip)


@step(1)
def test_catches_wrong_amounts(answer):
    tip = "Faults gather at the edges. Test both sides of each, with a fare that does not divide evenly."
    judge(answer, "test_amounts", AMOUNTS, tip)


@step(2)
def test_catches_wrong_errors(answer):
    tip = "Try the first value that is out of range. Only a whole tool call gives a result with a status."
    judge(answer, "test_errors", ERRORS, tip)


@step(3)
def test_catches_wrong_specs(answer):
    judge(answer, "test_spec", SPECS, "Assert each promise on what `convert_to_openai_tool` gives.")
