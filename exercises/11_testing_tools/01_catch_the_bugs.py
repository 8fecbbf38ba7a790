"""Write tests that catch planted faults.

This time you write the tests. They are run against correct versions of the refund tool, which they must pass,
and against versions with one fault each, which they must fail. Only what is promised here is fixed: correct
versions word their descriptions and errors differently. A test may use `parametrize`, and no fixture but
`quote`. You may add tests whose names start with one of these three.

1. `test_amounts`: the fee is 5% with 48 hours or more to go, 10% with 24 to 47, and 20% with 0 to 23. The
   result is the fare less the fee, rounded down, in the form shown below.
2. `test_errors`: with `hours` below 0, a tool call gets a `ToolMessage` with status "error". With a `fare`
   below 1, `invoke` raises `ValidationError`.
3. `test_spec`: the model is shown the name `quote_refund`, and two arguments, `fare` and `hours`. Both are
   required and both have a description.

    quote.invoke({"fare": 200, "hours": 72})  ->  "190 yuan"
"""

from typing import Annotated

import pytest
from langchain.tools import BaseTool, ToolException, tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import Field, ValidationError


@pytest.fixture
def quote() -> BaseTool:
    """A correct version, so that you can run `pytest` on this file. The checks pass in their own."""

    @tool
    def quote_refund(
        fare: Annotated[int, Field(ge=1, description="The fare paid, in yuan.")],
        hours: Annotated[int, Field(description="Whole hours until the train leaves.")],
    ) -> str:
        """Say how much a traveller would get back by cancelling."""
        if hours < 0:
            raise ToolException("The train has already left.")
        fee = 5 if hours >= 48 else 10 if hours >= 24 else 20
        return f"{fare * (100 - fee) // 100} yuan"

    quote_refund.handle_tool_error = True
    return quote_refund


def test_amounts(quote: BaseTool) -> None:
    assert quote.invoke({"fare": 200, "hours": 72}) == "190 yuan"


def test_errors(quote: BaseTool) -> None:
    pass


def test_spec(quote: BaseTool) -> None:
    pass
