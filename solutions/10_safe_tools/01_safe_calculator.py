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
# --- answer
SIGNS = {ast.UAdd: operator.pos, ast.USub: operator.neg}
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,  # unlike `**`, it never gives a huge integer or a complex number
}


def evaluate(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=number) if type(number) in (int, float):
            value = float(number)
        case ast.Name(id=name) if name in CONSTANTS:
            value = CONSTANTS[name]
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in SIGNS:
            value = SIGNS[type(sign)](evaluate(operand))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
            value = OPERATORS[type(op)](evaluate(left), evaluate(right))
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if name in FUNCTIONS:
            value = FUNCTIONS[name](evaluate(argument))
        case _:
            raise ToolException(f"Use only numbers, + - * / ** and {', '.join([*CONSTANTS, *FUNCTIONS])}.")
    if not math.isfinite(value):
        raise OverflowError
    return value


# --- end


@tool
def calculator(expression: Annotated[str, Field(max_length=200)]) -> float:
    """Work out a sum with + - * / **, pi, e, sqrt, sin, asin, log and exp."""
    # --- answer
    try:
        return evaluate(ast.parse(expression.strip(), mode="eval").body)
    except (SyntaxError, ValueError, ArithmeticError):
        raise ToolException("That sum is malformed, too big, or has no real answer.") from None
    # --- stub
    # for name in ["pi", "sqrt", "sin", "asin", "log", "exp"]:
    #     expression = expression.replace(name, f"math.{name}")
    # return eval(expression)
    # --- end


calculator.handle_tool_error = True
