from langchain.tools import tool

from toolcourse.kit.checks import run, step


@tool
def search(origin: str, destination: str, seat: str = "second", limit: int = 5) -> str:
    """Find trains between two stations.

    Only direct trains are listed.
    """


@tool
def delays(minutes: int = 0, cancelled: bool = False, station: str | None = None) -> str:
    """List late trains. Covers today only."""


@tool
def stations() -> str:
    """列出所有车站。"""


@step(1)
def test_required_arguments_in_order(answer):
    run(answer.required_arguments, search).equals(
        ["origin", "destination"], tip="`properties` has every argument. Which key has the required ones?"
    )


@step(1)
def test_nothing_required(answer):
    for each in (delays, stations):
        run(answer.required_arguments, each).equals(
            [], tip="When nothing is required, the JSON has no `required` key at all."
        )


@step(2)
def test_defaults(answer):
    run(answer.defaults, search).equals({"seat": "second", "limit": 5}, tip="Required arguments have none.")
    run(answer.defaults, stations).equals({})


@step(2)
def test_defaults_that_look_false(answer):
    run(answer.defaults, delays).equals(
        {"minutes": 0, "cancelled": False, "station": None},
        tip="0, False and None are defaults too. Ask whether the key is there, not what its value is.",
    )


@step(3)
def test_help_line(answer):
    run(answer.help_line, search).equals(
        "search(origin, destination, seat='second', limit=5): Find trains between two stations.",
        tip="Use only the description's first line, and `repr` for each default.",
    )
    run(answer.help_line, stations).equals("stations(): 列出所有车站。")


@step(3)
def test_help_line_keeps_the_whole_first_line(answer):
    run(answer.help_line, delays).equals(
        "delays(minutes=0, cancelled=False, station=None): List late trains. Covers today only.",
        tip="Show every default, and the whole first line.",
    )
