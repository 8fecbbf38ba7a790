from collections.abc import Set
from typing import Annotated

import pytest
from langchain.tools import ToolRuntime, tool
from langchain_core.tools import InjectedToolArg, StructuredTool

from toolcourse.kit.checks import attempt, describe, step


def named(name, description="A tool.", /, **properties):
    schema = {"type": "object", "properties": properties}
    return StructuredTool(name=name, description=description, args_schema=schema)


@tool
def get_fare(train: Annotated[str, "A train number."], passengers: int, child: bool = False) -> str:
    """Give the fare for some passengers on a train."""


@tool
def list_orders(
    status: Annotated[str, "Such as paid."], user: Annotated[str, InjectedToolArg], runtime: ToolRuntime
) -> str:
    """List the traveller's orders."""


find_hotels = named(
    "find_hotels",
    city={"description": "城市名"},
    stars={"description": " "},
    floor={"description": "\t\n"},
    view={"description": "", "title": "View"},
)
find_films = named("find_films", runtime={"type": "integer"}, description={"type": "string"})


def finds(function, given, expected, tip, note=""):
    """Expect a function to return the set of these names."""

    def look():
        found = function(given)
        return sorted(found or ()), "set" if isinstance(found, Set) else type(found).__name__

    outcome = attempt(f"{function.__name__}({describe(given)}){note}", look)
    outcome.part("names", lambda got: got[0]).equals(sorted(expected), tip=tip)
    outcome.part("type", lambda got: got[1]).equals("set", tip="Each function returns a set.")


@step(1)
@pytest.mark.parametrize(
    ("good", "bad", "tip"),
    [
        (
            ["get_fare", "get_fares", "find_the_last_train", "list_a"],
            ["search", "get", "get_"],
            "A name needs a verb and at least one more word.",
        ),
        (
            ["book_seat"],
            ["fetch_fare", "getaway_plan", "forget_it", "Book_seat", "_get_fare"],
            "The first word must be exactly one of VERBS.",
        ),
        (
            ["cancel_order"],
            ["get_Fare", "get__fare", "get_fare_", "get_v2", "get_票价", "get_café", "get-fare"],
            "The whole name must fit, to its last character.",
        ),
    ],
)
def test_finds_names_out_of_style(answer, good, bad, tip):
    finds(answer.bad_names, [named(name) for name in good + bad], bad, tip)


@step(1)
def test_finds_every_name_that_is_shared(answer):
    names = ["book_seat", "get_fare", "list_stops", "search", "get_fare", "list_stops", "get_fare"]
    tools = [named(name, f"Tool {number}.") for number, name in enumerate(names)]
    tip = "Of several tools with one name, an agent silently keeps only the last."
    finds(answer.bad_names, tools, ["get_fare", "list_stops", "search"], tip)


@step(2)
@pytest.mark.parametrize(
    ("checked", "missing", "tip"),
    [
        (get_fare, ["child", "passengers"], "Only `train` is described. An optional argument counts too."),
        (list_orders, [], "The model is never shown `user` or `runtime`. Read the spec that it is sent."),
        (
            find_hotels,
            ["floor", "stars", "view"],
            "White space describes nothing. This tool has a plain JSON Schema, as MCP tools do.",
        ),
        (find_films, ["description", "runtime"], "The model is shown both arguments, whatever their names."),
        (named("get_time"), [], "A tool with no arguments has nothing to describe."),
    ],
)
def test_finds_undescribed_arguments(answer, checked, missing, tip):
    finds(answer.undescribed, checked, missing, tip)


@step(3)
@pytest.mark.parametrize(
    ("description", "dead", "tip"),
    [
        (
            "Use get_fare, `find_bus`,\nget_far, get_fare_table or book_a_taxi.",
            ["book_a_taxi", "find_bus", "get_far", "get_fare_table"],
            "Of these five names, only get_fare is a tool's.",
        ),
        (
            "退票请用cancel_order办理。",
            ["cancel_order"],
            r"To `\w` and `\b`, a Chinese character is a letter.",
        ),
        (
            "Set budget_limit to get a seat_class: get_price2, get_seatMap, old_get_time, Get_help.",
            [],
            "Only a whole name that is in style counts.",
        ),
    ],
)
def test_finds_dead_pointers(answer, description, dead, tip):
    tools = [named("list_stops"), named("list_trains", description), named("get_fare")]
    finds(answer.dead_pointers, tools, dead, tip, f" with list_trains described as {description!r}")


@step(3)
def test_reads_each_description_by_itself(answer):
    descriptions = {"get_fare": "See find_bus", "search": "book_taxi is dearer. Or use get_fare"}
    tools = [named(name, description) for name, description in descriptions.items()]
    tip = "Every tool's description counts, and a name may be its first or last word."
    finds(answer.dead_pointers, tools, ["book_taxi", "find_bus"], tip, f" described as {descriptions}")
