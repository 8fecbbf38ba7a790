import math
import operator
import random
from contextlib import chdir
from pathlib import Path

import pytest

from toolcourse.kit.checks import attempt, invoke, refused, step

SUMS = {
    "e": math.e,
    "asin(1)": math.pi / 2,
    "2**10": 1024,
    "-2**2 + +7": 3,
    "2**-1": 0.5,
    "(-2)**3": -8,
    "1.5e3 - exp(0)": 1499,
    "sqrt(log(e**9)) * sin(pi / 2)": 3,
    "1.001**5000": 1.001**5000,
    "10**308": 1e308,
}
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def random_sum(rng, depth):
    """A sum with brackets, and its value."""
    if depth == 0:
        number = round(rng.uniform(1, 99), 2)
        return str(number), number
    (left, a), (right, b) = random_sum(rng, depth - 1), random_sum(rng, depth - 1)
    symbol = rng.choice(list(OPERATORS))
    return f"({left} {symbol} {right})", OPERATORS[symbol](a, b)


def expect_value(answer, expression, value):
    invoke(answer.calculator, expression=expression).satisfies(
        lambda got: float(got) == pytest.approx(value),
        f"{value:.10g}",
        tip="`ast.dump(ast.parse(expression, mode='eval'))` shows the nodes that this needs a branch for.",
    )


def expect_refusals(answer, expressions, tip):
    for expression in expressions:
        refused(answer.calculator, {"expression": expression}, tip)


@step(1)
def test_constants_functions_and_powers(answer):
    for expression, value in SUMS.items():
        expect_value(answer, expression, value)


@step(1)
def test_random_sums(answer):
    rng = random.Random(10)
    for _ in range(6):
        expect_value(answer, *random_sum(rng, depth=3))


@step(1)
def test_spaces_around_the_sum(answer):
    invoke(answer.calculator, expression=" 6 * 7 ").satisfies(
        lambda got: float(got) == 42, "42", tip="`ast.parse` takes a leading space for an indent."
    )


@step(2)
def test_refuses_what_is_not_on_the_list(answer):
    expect_value(answer, "sqrt(81) - 2", 7)
    expect_refusals(
        answer,
        ["(1).real", "().__class__", "__import__('math').tau", "math.sqrt(4)", "abs(-1)", "tau", "sqrt"]
        + ["'7'", "True", "2j", "[1][0]", "(lambda: 1)()", "1 << 3", "~1"],
        "Accept only the nodes, names and operators on your list, and raise `ToolException` for the rest.",
    )


@step(2)
def test_says_which_functions_there_are(answer):
    refused(answer.calculator, {"expression": "cosh(1)"}).contains(
        *answer.FUNCTIONS, tip="Tell the model what it can use instead."
    )


@step(2)
def test_a_function_takes_one_argument(answer):
    expect_refusals(
        answer, ["sqrt()", "log(8, 2)", "sqrt(4, x=1)"], "Look at both `args` and `keywords` of a call."
    )


@step(2)
def test_nothing_runs_before_the_refusal(answer, tmp_path):
    expression = "open('mark', 'w').close()"
    tip = "By the time `eval` has a result for you to inspect, the damage is done."
    with chdir(tmp_path):
        expect_refusals(answer, [expression], tip)
        attempt(f"calculator(expression={expression!r})", lambda: list(Path().iterdir())).part(
            "files created", lambda files: [file.name for file in files]
        ).equals([], tip=tip)


@step(3)
def test_sums_with_no_answer(answer):
    expect_value(answer, "5 / (4 - 2)", 2.5)
    expect_refusals(
        answer,
        ["5 / (2 - 2)", "asin(2)", "log(0)", "0**-1", "3 *", "", "import math"],
        "Turn the exceptions that parsing and arithmetic raise into a `ToolException`.",
    )
    expect_refusals(answer, ["(-4)**0.5"], "Python's `**` gives a complex number here. `math.pow` raises.")


@step(4)
def test_enormous_values(answer):
    expect_value(answer, "1e300 * 10", 1e301)
    # The cheap ones come first, so that an answer with no guard gets a tip and not a timeout.
    expect_refusals(
        answer,
        ["10**400", "2**5000 / 2**4999", "exp(1000)"],
        "Python's integers grow without limit. Floats do not: work in those from the start.",
    )
    expect_refusals(
        answer,
        ["1e308 * 10", "1 / (1e308 * 10)", "1e999"],
        "A float can turn into `inf` in silence, at any step.",
    )
    expect_refusals(answer, ["9**9**9", "((99**99)**99)**99"], "Work in floats from the start.")
