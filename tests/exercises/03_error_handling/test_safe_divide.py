from langchain.tools import ToolException

from toolcourse.kit.checks import refused, step, unhandled


def complaint(answer, dividend, divisor, tip=""):
    return (
        unhandled(answer.divide, dividend=dividend, divisor=divisor)
        .if_raised(ZeroDivisionError, "A tool handles only `ToolException`. Test the divisor first.")
        .raises(ToolException, tip=tip)
    )


@step(1)
def test_a_zero_divisor_raises(answer):
    for dividend, zero in [(662, 0), (-5, -0.0), (0, 0)]:
        complaint(answer, dividend, zero, "Whatever you return will be taken for the answer.").contains(
            "divisor", tip="Name the argument, so that the model knows which one to change."
        )


@step(1)
def test_ordinary_division_still_works(answer):
    tip = "This division has an ordinary answer."
    for dividend, divisor in [
        (73, 2),
        (0, 4),
        (9, -3),
        (1, 0.5),
        (100, 3),
        (1, 1e-300),
        (1e308, 1),
        (1e-300, 7),
    ]:
        quotient = dividend / divisor
        unhandled(answer.divide, dividend=dividend, divisor=divisor).if_raised(ToolException, tip).equals(
            quotient, tip="Return the quotient as a number, without rounding it."
        )


@step(2)
def test_a_result_that_is_not_finite_raises(answer):
    tip = "Python raises nothing here, so look at the quotient. It can be `inf`, `-inf` or `nan`."
    # Pydantic accepts the text "nan" for a float, so a model really can send it.
    for dividend, divisor in [
        (1e308, 0.1),
        (-1e200, 1e-200),
        ("nan", 2),
        (2, "nan"),
        ("inf", 2),
        ("inf", "inf"),
    ]:
        complaint(answer, dividend, divisor, tip).contains("finite")


@step(3)
def test_the_model_gets_the_message_and_then_the_advice(answer):
    for dividend, divisor in [(118, 0), (1e300, 1e-300)]:
        text = refused(
            answer.divide,
            {"dividend": dividend, "divisor": divisor},
            tip="Raise `ToolException`, and set `handle_tool_error`.",
            escapes=ZeroDivisionError,
        )
        raised = complaint(answer, dividend, divisor).lacks(
            answer.ADVICE, tip="Add the advice in one place, where the exception is handled."
        )
        text.satisfies(
            lambda got, said=str(raised.value): 0 <= got.find(said) < got.find(answer.ADVICE),
            "the exception's message, and then ADVICE",
            tip="`True` sends only the message, and a text sends only itself. A function can send both.",
        ).satisfies(lambda got: got.count(answer.ADVICE) == 1, "ADVICE only once")
