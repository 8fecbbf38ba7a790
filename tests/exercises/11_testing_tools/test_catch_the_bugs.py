import inspect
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
    form="{amount} yuan",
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
                    return form.format(amount=amount)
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


CORRECT = version()
REWORDED = version(late="列车已发车。", outage="银行没有响应。")
EDGE = "This fault shows at one value of `hours` only. Each boundary has two sides."
ONLY_PAY = "The result looks right here. Only what `pay` is given shows the fault."
STATUS = "Only a whole tool call gets a `ToolMessage`, which has a `status`."
# Each fault, with the options that plant it and a tip for a test that misses it.
AMOUNTS = {
    "charges 10% at exactly 48 hours": ({"bands": ((49, 5), (24, 10), (0, 20))}, EDGE),
    "charges 5% at 47 hours": ({"bands": ((47, 5), (24, 10), (0, 20))}, EDGE),
    "charges 20% at exactly 24 hours": ({"bands": ((48, 5), (25, 10), (0, 20))}, EDGE),
    "charges 10% at 23 hours": ({"bands": ((48, 5), (23, 10), (0, 20))}, EDGE),
    "refuses at 0 hours": ({"bands": ((48, 5), (24, 10), (1, 20))}, EDGE),
    "rounds up": ({"rounding": math.ceil}, "This shows only with a fare that does not divide evenly."),
    "answers '190.0 yuan'": ({"form": "{amount}.0 yuan"}, "The task fixes the whole form of the result."),
    "answers '-190 yuan'": ({"form": "-{amount} yuan"}, "The right result is a part of this wrong one."),
}
PAYMENTS = {
    "reports a refund and pays nothing": ({"payments": lambda fare, amount: []}, ONLY_PAY),
    "pays the whole fare": ({"payments": lambda fare, amount: [fare]}, ONLY_PAY),
    "pays twice": ({"payments": lambda fare, amount: [amount, amount]}, ONLY_PAY),
    "pays for a departed train, and then refuses": ({"pays_when_late": True}, ONLY_PAY),
    "gives a refund at -1 hours": ({"bands": ((48, 5), (24, 10), (-1, 20))}, EDGE),
    "reports a departed train as a success": ({"reported_as_success": ["late"]}, STATUS),
    "lets its ToolException end the run": ({"handled": False}, "A late call must get a result."),
}
OUTAGES = {
    "lets the ConnectionError end the run": ({"catches": ()}, "This shows only if `pay` raises one."),
    "reports an outage as a success": ({"reported_as_success": ["outage"]}, STATUS),
    "passes on the exception's text": (
        {"outage": "The bank did not answer: {error}"},
        "This shows only if the error has a text, and the test looks for it within the result.",
    ),
    "tries the payment again": ({"tries": 2}, "Only the number of calls to `pay` shows this."),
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


def collect(answer, prefix):
    """A function that runs, on one `make_refund`, every test whose name starts like this."""
    tests = [test for name, test in vars(answer).items() if name.startswith(prefix) and callable(test)]
    cases = [(test, arguments) for test in tests for arguments in cases_of(test)]

    def run_tests(make_refund):
        for test, arguments in cases:
            wanted = "make_refund" in inspect.signature(test).parameters
            try:
                test(**arguments, **({"make_refund": make_refund} if wanted else {}))
            except pytest.fail.Exception as failure:  # from pytest.raises, and not an Exception
                raise AssertionError(str(failure)).with_traceback(failure.__traceback__) from None

    return run_tests


def judge(answer, prefix, faults):
    run_tests = attempt(f"collecting {prefix}", lambda: collect(answer, prefix)).value

    def run_on(which, make_refund):
        return attempt(f"{prefix} on {which}", lambda: run_tests(make_refund))

    def expect_pass(which, make_refund, tip):
        run_on(which, make_refund).if_raised(AssertionError, tip).satisfies(lambda _: True, "it to pass")

    expect_pass("a correct tool", CORRECT, "This tool keeps every promise that the task makes.")
    expect_pass(
        "a correct tool whose errors are in Chinese",
        REWORDED,
        "It passed on the first correct tool. Only the errors' words differ, and this is its second run.",
    )
    for fault, (options, tip) in faults.items():
        outcome = run_on(f"a tool that {fault}", version(**options))
        if outcome.error is None:
            raise Mismatch(outcome.called, "it passed", "it to fail", tip)
    expect_pass("a correct tool, after the faulty ones", CORRECT, "A test must keep nothing between runs.")


@step(1)
def test_catches_wrong_amounts(answer):
    judge(answer, "test_amounts", AMOUNTS)


@step(2)
def test_catches_wrong_payments(answer):
    judge(answer, "test_payments", PAYMENTS)


@step(3)
def test_catches_a_mishandled_outage(answer):
    judge(answer, "test_outage", OUTAGES)
