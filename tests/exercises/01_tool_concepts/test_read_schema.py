from langchain.tools import tool
from langchain_core.tools import StructuredTool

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


def from_json(name, description, properties, required):
    """A tool that is only its JSON, as one from another service is. It has no function to inspect."""
    schema = {"type": "object", "properties": properties, "required": required}
    return StructuredTool(name=name, description=description, args_schema=schema)


book = from_json(
    "book-seat",
    "Book a seat: pay within\nten minutes.",
    {"to": {"default": "Xi'an"}, "train": {}, "note": {"default": ""}, "day": {}, "bags": {"default": []}},
    required=["train", "day"],
)
refund = from_json("refund", "Refund an order.", {"order": {}, "reason": {}}, required=["order"])


@step(1)
def test_required_arguments_in_order(answer):
    tip = "The JSON has a key that lists the required arguments, already in order."
    run(answer.required_arguments, search).equals(["origin", "destination"], tip=tip)
    run(answer.required_arguments, book).equals(["train", "day"], tip=tip)
    run(answer.required_arguments, refund).equals(
        ["order"], tip="`reason` has no default, and yet the JSON does not list it as required."
    )


@step(1)
def test_nothing_required(answer):
    tip = "When nothing is required, the JSON has no `required` key at all."
    for each in (delays, stations):
        run(answer.required_arguments, each).if_raised(KeyError, tip, saying="required").equals([], tip=tip)


@step(2)
def test_defaults(answer):
    run(answer.defaults, search).if_raised(
        KeyError, "A required argument has no `default` key.", saying="default"
    ).equals({"seat": "second", "limit": 5})
    run(answer.defaults, stations).equals({})


@step(2)
def test_defaults_that_look_false(answer):
    run(answer.defaults, delays).equals(
        {"minutes": 0, "cancelled": False, "station": None},
        tip="0, False and None are defaults too. Ask whether the key is there, not what its value is.",
    )
    run(answer.defaults, book).equals({"to": "Xi'an", "note": "", "bags": []})


@step(3)
def test_help_line(answer):
    run(answer.help_line, search).equals(
        "search(origin, destination, seat='second', limit=5): Find trains between two stations."
    )
    run(answer.help_line, stations).equals("stations(): 列出所有车站。")


@step(3)
def test_help_line_keeps_the_whole_first_line(answer):
    run(answer.help_line, delays).equals(
        "delays(minutes=0, cancelled=False, station=None): List late trains. Covers today only."
    )


@step(3)
def test_help_line_keeps_the_order_of_the_arguments(answer):
    run(answer.help_line, book).equals(
        """book-seat(to="Xi'an", train, note='', day, bags=[]): Book a seat: pay within""",
        tip="In this tool's JSON, an optional argument comes first, and a sentence runs on to a second line.",
    )
