import itertools
import math

import pytest
from langchain_core.tools import StructuredTool, ToolException
from pydantic import BaseModel

from toolcourse.kit.checks import Mismatch, attempt, step


class Refund(BaseModel):
    fare: int
    hours: int


def version(
    bands=((48, 5), (24, 10), (0, 20)),  # from how many hours, and the fee
    rounding=math.floor,
    payments=lambda fare, amount: [amount],
    pays_when_late=False,
    tries=1,
    catches=ConnectionError,
    late="The train has already left.",
    outage="The bank did not answer.",
    reported_as_success=(),
    handled=True,
):
    """A `make_refund`. The defaults make a correct one."""

    def fail(text, cause):
        if cause in reported_as_success:
            return text
        raise ToolException(text)

    def make_refund(pay):
        def refund(fare, hours):
            fee = next((fee for start, fee in bands if hours >= start), None)
            if fee is None:
                if pays_when_late:
                    pay(fare)
                return fail(late, "late")
            amount = rounding(fare * (100 - fee) / 100)
            for _ in range(tries):
                try:
                    for payment in payments(fare, amount):
                        pay(payment)
                    return f"{amount} yuan"
                except catches as error:
                    text = outage.format(error=error)
            return fail(text, "outage")

        return StructuredTool(
            name="refund",
            description="Refund a fare.",
            func=refund,
            args_schema=Refund,
            handle_tool_error=handled,
        )

    return make_refund


CORRECT = [version(), version(late="列车已发车。", outage="银行没有响应。")]
AMOUNTS = {
    "charges 10% at exactly 48 hours": version(bands=((49, 5), (24, 10), (0, 20))),
    "charges 5% at 47 hours": version(bands=((47, 5), (24, 10), (0, 20))),
    "charges 20% at exactly 24 hours": version(bands=((48, 5), (25, 10), (0, 20))),
    "charges 10% at 23 hours": version(bands=((48, 5), (23, 10), (0, 20))),
    "refuses at 0 hours": version(bands=((48, 5), (24, 10), (1, 20))),
    "rounds up": version(rounding=math.ceil),
}
PAYMENTS = {
    "reports a refund and pays nothing": version(payments=lambda fare, amount: []),
    "pays the whole fare": version(payments=lambda fare, amount: [fare]),
    "pays twice": version(payments=lambda fare, amount: [amount, amount]),
    "pays for a departed train, and then refuses": version(pays_when_late=True),
    "gives a refund at -1 hours": version(bands=((48, 5), (24, 10), (-1, 20))),
    "reports a departed train as a success": version(reported_as_success=["late"]),
    "lets its ToolException end the run": version(handled=False),
}
OUTAGES = {
    "lets the ConnectionError end the run": version(catches=()),
    "reports an outage as a success": version(reported_as_success=["outage"]),
    "passes on the exception's text": version(outage="The bank did not answer: {error}"),
    "tries the payment again": version(tries=2),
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


def run_tests(answer, prefix, make_refund):
    for name, test in list(vars(answer).items()):
        if name.startswith(prefix) and callable(test):
            for arguments in cases_of(test):
                try:
                    test(make_refund=make_refund, **arguments)
                except pytest.fail.Exception as failure:  # from pytest.raises, and not an Exception
                    raise AssertionError(str(failure)).with_traceback(failure.__traceback__) from None


def judge(answer, prefix, faulty, tip):
    for make in CORRECT:
        attempt(f"{prefix} on a correct tool", lambda m=make: run_tests(answer, prefix, m)).satisfies(
            lambda _: True, "it to pass", "Test what the task promises, and leave the wording free."
        )
    for fault, make in faulty.items():
        outcome = attempt(f"{prefix} on a tool that {fault}", lambda m=make: run_tests(answer, prefix, m))
        if outcome.error is None:
            raise Mismatch(outcome.called, "it passed", "it to fail", tip)


@step(1)
def test_catches_wrong_amounts(answer):
    tip = "Faults gather at the edges. Test both sides of each, with a fare that does not divide evenly."
    judge(answer, "test_amounts", AMOUNTS, tip)


@step(2)
def test_catches_wrong_payments(answer):
    tip = "Pass a `pay` that records each amount. Try a refund, and a whole tool call that is just too late."
    judge(answer, "test_payments", PAYMENTS, tip)


@step(3)
def test_catches_a_mishandled_outage(answer):
    tip = "Pass a `pay` that counts its calls, and raises with a text that you can look for in the result."
    judge(answer, "test_outage", OUTAGES, tip)
