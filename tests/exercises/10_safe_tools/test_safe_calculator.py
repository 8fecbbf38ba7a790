import math
import operator
import random
from contextlib import chdir, suppress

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
    "(-1)**10001": -1,
    "9**0.5 - 2**3**2": -509,
    "+-3 - -3": 0,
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


def expect_value(answer, expression, value, tip="This sum uses only what step 1 allows, and fits a float."):
    invoke(answer.calculator, expression=expression).if_raised(
        IndentationError, "`ast.parse` takes a leading space for an indent."
    ).satisfies(lambda got: float(got) == pytest.approx(value), f"{value:.10g}", tip)


def expect_refusals(answer, expressions, tip, escapes=()):
    for expression in expressions:
        refused(answer.calculator, {"expression": expression}, tip, escapes=escapes)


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
    expect_value(answer, " 6 * 7 ", 42, tip="`ast.parse` takes a leading space for an indent.")


@step(2)
def test_refuses_what_is_not_on_the_list(answer):
    expect_value(answer, "sqrt(81) - 2", 7)
    expect_refusals(
        answer,
        ["(1).real", "().__class__", "__import__('math').tau", "math.sqrt(4)", "[1][0]", "(lambda: 1)()"]
        + ["'7'", "True", "sqrt(True)", "None", "2j", "1, 2", "1 if 1 else 2"],
        "This has a part that step 1 does not list. Accept what is listed, and refuse the rest.",
    )
    expect_refusals(
        answer,
        ["7 % 2", "7 // 2", "2 ^ 3", "1 << 3", "~1", "not 1", "1 < 2"],
        "This operator is not among those of step 1.",
        escapes=KeyError,
    )
    expect_refusals(answer, ["sqrt", "pi(2)"], "Only a function can be called, and a function must be.")


@step(2)
def test_says_which_functions_there_are(answer):
    for expression in ["cosh(1)", "abs(-1)", "2 * tau", "PI"]:
        refused(
            answer.calculator,
            {"expression": expression},
            "This name is in neither `CONSTANTS` nor `FUNCTIONS`.",
            escapes=KeyError,
        ).contains(*answer.FUNCTIONS, tip="Tell the model what it can use instead.")


@step(2)
def test_a_function_takes_one_argument(answer):
    expect_refusals(
        answer,
        ["sqrt()", "log(8, 2)", "sqrt(4, x=1)", "sqrt(x=4)"],
        "A call needs exactly one entry in `args`, and none in `keywords`.",
        escapes=IndexError,
    )


@step(2)
def test_nothing_runs_before_the_refusal(answer, tmp_path):
    expression = "open('mark', 'w').close()"

    def files_left():
        with chdir(tmp_path), suppress(Exception):  # an error is reported below, if nothing worse happened
            answer.calculator.invoke({"expression": expression})
        return [file.name for file in tmp_path.iterdir()]

    attempt(f"calculator(expression={expression!r})", files_left).part("files created", list).equals(
        [], tip="The expression ran. By the time there is a result to inspect, the damage is done."
    )
    expect_refusals(answer, [expression], "`open` is not in `FUNCTIONS`.")


@step(3)
def test_sums_with_no_answer(answer):
    expect_value(answer, "5 / (4 - 2)", 2.5)
    expect_refusals(
        answer,
        ["5 / (2 - 2)", "asin(2)", "log(0)", "sqrt(-4)", "0**-1"],
        "This sum has no real answer. The model must hear that as a `ToolException`.",
        escapes=(ZeroDivisionError, ValueError),
    )
    expect_refusals(
        answer,
        ["3 *", "(1 + 2", "", "import math", "1; 2"],
        "This is not a sum. The model must hear that as a `ToolException`.",
        escapes=SyntaxError,
    )
    expect_refusals(
        answer,
        ["(-4)**0.5", "sqrt((-4)**0.5)", "((-4)**0.5)**0"],
        "Python's `**` gives a complex number for (-4)**0.5. `math.pow` raises.",
        escapes=TypeError,
    )


@step(4)
def test_enormous_values(answer):
    expect_value(answer, "1e300 * 10", 1e301)
    # The cheap ones come first, so that an answer with no guard gets a tip and not a timeout.
    expect_refusals(
        answer,
        ["10**400", "2**5000 / 2**4999", "10**200 * 10**200 / 10**300", "exp(1000)"],
        "A value here is too big for a float. The model must hear that as a `ToolException`.",
        escapes=OverflowError,
    )
    expect_refusals(
        answer,
        ["1e308 * 10", "-1e308 - 1e308", "1 / (1e308 * 10)", "1 / (1e308 / 0.1)", "1e999", "1 / 1e999"],
        "A float can turn into `inf` in silence, at any step.",
    )
    expect_refusals(answer, ["9**9**9", "((99**99)**99)**99"], "A value here is too big for a float.")
