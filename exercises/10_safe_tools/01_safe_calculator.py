"""Replace a calculator that runs whatever it is given.

This one patches a few names and calls `eval`. It can read your files, and it cannot even do `asin(1)`.
Rewrite it without `eval`. To refuse an expression, give the model an error result. Each of steps 2 to 4
also needs ordinary sums to work.

1. Work out numbers, brackets, `+ - * / **`, a `+` or `-` sign, the names in `CONSTANTS`, and the functions in
   `FUNCTIONS` with exactly one argument each. Spaces before or after the sum do not matter.
2. Refuse everything else without running it: attributes, imports, other names, text, `True`, keywords.
   When you refuse a name, list the functions that there are.
3. Refuse a sum that is malformed or has no real answer, such as `2 +`, `1/0`, `sqrt(-1)` or `(-8)**0.5`.
4. Refuse a sum in which any value, even along the way, is too big for a float. Do so at once: never set about
   computing `9**9**9`.

    calculator.invoke({"expression": "2**10 + sqrt(4)"})  ->  1026.0
"""

import ast
import math
import operator
from typing import Annotated

from langchain.tools import ToolException, tool
from pydantic import Field

CONSTANTS = {"pi": math.pi, "e": math.e}
FUNCTIONS = {"sqrt": math.sqrt, "sin": math.sin, "asin": math.asin, "log": math.log, "exp": math.exp}


@tool
def calculator(expression: Annotated[str, Field(max_length=200)]) -> float:
    """Work out a sum with + - * / **, pi, e, sqrt, sin, asin, log and exp."""
    for name in ["pi", "sqrt", "sin", "asin", "log", "exp"]:
        expression = expression.replace(name, f"math.{name}")
    return eval(expression)


calculator.handle_tool_error = True
