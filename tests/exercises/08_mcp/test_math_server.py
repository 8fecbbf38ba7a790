import json

from jsonschema import Draft202012Validator

from toolcourse.kit.checks import attempt, step
from toolcourse.kit.checks.mcp import call_server, tools_of


def data(outcome):
    outcome.satisfies(lambda message: message.status == "success", "a result")
    return outcome.part("result", value_of)


def value_of(message):
    """A function with no return type sends a list only as JSON text."""
    return message.artifact["structured_content"]["result"] if message.artifact else json.loads(message.text)


def published(answer):
    async def list_tools():
        tools = await tools_of(answer.server)
        return {name: {"about": each.description, "schema": each.args_schema} for name, each in tools.items()}

    return attempt("the server's tools/list", list_tools)


def allowed(tool, name, values, **others):
    """Which of these values a client would find valid, however the schema words its limits."""
    validator = Draft202012Validator(tool["schema"])
    return [value for value in values if validator.is_valid({name: value, **others})]


@step(1)
def test_publishes_discount(answer):
    for fare, percent, expected in [(662, 25, 496), (73, 10, 65), (100, 90, 10)]:
        data(call_server(answer.server, "discount", fare=fare, percent=percent)).equals(
            expected, tip="Keep the arithmetic as it was."
        )


@step(2)
def test_splits_a_fare(answer):
    cases = [(662, 4, [166, 166, 165, 165]), (146, 2, [73, 73]), (11, 12, [1] * 11 + [0])]
    for total, people, shares in cases:
        data(call_server(answer.server, "split_fare", total=total, people=people)).equals(
            shares, tip="`divmod` gives the plain share, and how many people must pay one yuan more."
        )


@step(2)
def test_describes_split_fare(answer):
    published(answer).part("split_fare's description", lambda tools: tools["split_fare"]["about"]).satisfies(
        str.strip,
        "a description",
        tip="FastMCP accepts a function with no docstring. A model still needs one.",
    )


@step(3)
def test_the_schemas_have_limits(answer):
    tools = published(answer)
    tip = "The schema needs exactly the task's limits. They come from `Annotated[int, Field(...)]`."
    percents, sizes = [-1, -0.5, 0, 1, 99, 100, 100.5, 101], [-1, 0, 0.5, 1, 2, 500]
    tools.part(
        f"which of {percents} discount allows as percent",
        lambda got: allowed(got["discount"], "percent", percents, fare=73),
    ).equals([0, 1, 99, 100], tip=tip)
    tools.part(
        f"which of {sizes} split_fare allows as people",
        lambda got: allowed(got["split_fare"], "people", sizes, total=730),
    ).equals([1, 2, 500], tip=tip)
