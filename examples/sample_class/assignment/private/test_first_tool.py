# ruff: noqa: ANN001, ANN201
from toolcourse.kit import rail
from toolcourse.kit.checks import invoke, step


@step(3)
def test_a_large_group(answer):
    train = rail.TRAINS[-1]
    invoke(answer.ticket_price, train=train["number"], passengers=40).equals(
        f"40 x {train['number']}: {train['fare'] * 40} yuan"
    )
