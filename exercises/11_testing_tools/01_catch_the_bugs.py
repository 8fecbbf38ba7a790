"""Write tests that catch planted faults.

This time you write the tests, for a tool that moves money. `make_refund(pay)` builds it, and it pays by
calling `pay(amount)`. What to pass as `pay` is up to you. Your tests are run against correct versions, which
they must pass, and against versions with one fault each, which they must fail. Only what is promised here is
fixed: correct versions word their errors differently. A test may use `parametrize`, and no fixture but
`make_refund`. You may add tests whose names start with one of these three. Each is run many times, so it
must keep nothing from one run to the next.

1. `test_amounts`: the fee is 5% with 48 hours or more to go, 10% with 24 to 47, and 20% with 0 to 23. The
   result is the fare less the fee, rounded down, in the form shown below.
2. `test_payments`: a refund pays the amount that it reports, once. With `hours` below 0 nothing is paid, and
   a tool call gets a `ToolMessage` with status "error".
3. `test_outage`: if `pay` raises `ConnectionError`, a tool call gets status "error" too. The exception's
   text, which may hold a key, is not passed on. The payment may have gone through, so it is not tried again.

    make_refund(print).invoke({"fare": 200, "hours": 72})  ->  "190 yuan", having printed 190
"""

from collections.abc import Callable

import pytest
from langchain.tools import BaseTool, ToolException, tool

MakeRefund = Callable[[Callable[[int], object]], BaseTool]


@pytest.fixture
def make_refund() -> MakeRefund:
    """A correct version, so that you can run `pytest` on this file. The checks pass in their own."""

    def make(pay: Callable[[int], object]) -> BaseTool:
        @tool
        def refund(fare: int, hours: int) -> str:
            """Refund a fare, given the whole hours until the train leaves."""
            if hours < 0:
                raise ToolException("The train has already left.")
            fee = 5 if hours >= 48 else 10 if hours >= 24 else 20
            amount = fare * (100 - fee) // 100
            try:
                pay(amount)
            except ConnectionError:
                raise ToolException("The bank did not answer. Do not try again.") from None
            return f"{amount} yuan"

        refund.handle_tool_error = True
        return refund

    return make


def test_amounts(make_refund: MakeRefund) -> None:
    refund = make_refund(lambda amount: None)
    assert refund.invoke({"fare": 200, "hours": 72}) == "190 yuan"


def test_payments(make_refund: MakeRefund) -> None:
    pass


def test_outage(make_refund: MakeRefund) -> None:
    pass
