"""Stop a tool from passing its failures off as answers.

Asked to share a fare of 662 yuan among no passengers, the assistant said that the trip was free. Somebody
had made `divide` "safe".

1. When `divisor` is zero, raise `ToolException` with a message that has the word "divisor" in it. Ordinary
   division still returns the quotient.
2. Floats fail silently too: `1e308 / 0.1` is `inf`. When the quotient is infinite or not a number, raise
   `ToolException` with a message that has the word "finite" in it.
3. Keep `ADVICE` out of the exceptions, and have the tool add it when it handles one: the model gets an error
   result with the exception's message and then `ADVICE`.

    divide.invoke({"dividend": 662, "divisor": 0})
    ->  "The divisor is zero. Check the numbers with the traveller before you try again."
"""

import math

from langchain.tools import ToolException, tool

ADVICE = "Check the numbers with the traveller before you try again."


@tool
def divide(dividend: float, divisor: float) -> float:
    """Divide one number by another, for instance to share a fare."""
    try:
        return dividend / divisor
    except Exception:
        return 0.0
