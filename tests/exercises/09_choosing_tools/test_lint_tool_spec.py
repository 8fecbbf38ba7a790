from typing import Annotated

import pytest
from langchain.tools import ToolRuntime, tool
from langchain_core.tools import StructuredTool

from toolcourse.kit.checks import attempt, run, step


def named(name, description="A tool.", **properties):
    schema = {"type": "object", "properties": properties}
    return StructuredTool(name=name, description=description, args_schema=schema)


@tool
def get_fare(train: Annotated[str, "A train number."], passengers: int, child: bool = False) -> str:
    """Give the fare for some passengers on a train."""


@tool
def list_orders(status: Annotated[str, "Such as paid."], runtime: ToolRuntime) -> str:
    """List the traveller's orders."""


find_hotels = named("find_hotels", city={"description": "城市名"}, stars={"description": " "})


@step(1)
@pytest.mark.parametrize(
    ("good", "bad", "tip"),
    [
        (
            ["get_fare", "find_last_train"],
            ["search", "get"],
            "A name needs a verb and at least one more word.",
        ),
        (["book_seat"], ["fetch_fare", "getaway_plan", "forget_it"], "The first word must be one of VERBS."),
        (
            ["cancel_order"],
            ["get_Fare", "get__fare", "get_fare_", "get_v2", "get_票价"],
            "Match the whole name.",
        ),
    ],
)
def test_finds_names_out_of_style(answer, good, bad, tip):
    tools = [named(name) for name in good + bad]
    run(answer.bad_names, tools).part("names", sorted).equals(sorted(bad), tip=tip)


@step(1)
def test_finds_a_name_used_twice(answer):
    tools = [named("get_fare"), named("list_stops"), named("get_fare", "Another tool.")]
    run(answer.bad_names, tools).part("names", sorted).equals(
        ["get_fare"], tip="Of two tools with one name, an agent silently keeps only the last."
    )


@step(2)
@pytest.mark.parametrize(
    ("checked", "missing", "tip"),
    [
        (get_fare, ["child", "passengers"], "Look at every argument, optional ones included."),
        (list_orders, [], "The model is never shown `runtime`. Read the spec that it is sent."),
        (
            find_hotels,
            ["stars"],
            "Spaces describe nothing. This tool has a plain JSON Schema, as MCP tools do.",
        ),
        (named("get_time"), [], "A tool with no arguments has nothing to describe."),
    ],
)
def test_finds_undescribed_arguments(answer, checked, missing, tip):
    run(answer.undescribed, checked).part("arguments", sorted).equals(missing, tip=tip)


@step(3)
@pytest.mark.parametrize(
    ("description", "dead", "tip"),
    [
        ("Use get_fare, `find_bus` or book_a_taxi.", ["book_a_taxi", "find_bus"], "get_fare is a tool."),
        (
            "退票请用cancel_order办理。",
            ["cancel_order"],
            r"To `\w` and `\b`, a Chinese character is a letter.",
        ),
        ("Set budget_limit to get a seat_class.", [], "Only a whole name that is in style counts."),
    ],
)
def test_finds_dead_pointers(answer, description, dead, tip):
    tools = [named("list_stops"), named("list_trains", description), named("get_fare")]
    called = (
        f"dead_pointers([list_stops, list_trains, get_fare]) with list_trains described as {description!r}"
    )
    attempt(called, lambda: answer.dead_pointers(tools)).part("names", sorted).equals(dead, tip=tip)
