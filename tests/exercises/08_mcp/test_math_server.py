from toolcourse.kit.checks import attempt, step
from toolcourse.kit.checks.mcp import call_server, tools_of


def data(outcome):
    return outcome.part("result", lambda message: message.artifact["structured_content"]["result"])


def published(answer):
    return attempt("the server's tools/list", lambda: tools_of(answer.server))


def whole_number_range(schema):
    """The least and the greatest whole number that a schema allows, however it words its limits."""
    least = schema["exclusiveMinimum"] + 1 if "exclusiveMinimum" in schema else schema.get("minimum")
    greatest = schema["exclusiveMaximum"] - 1 if "exclusiveMaximum" in schema else schema.get("maximum")
    return least, greatest


@step(1)
def test_publishes_discount(answer):
    for fare, percent, expected in [(662, 25, 496), (73, 10, 65)]:
        data(call_server(answer.server, "discount", fare=fare, percent=percent)).equals(
            expected, tip="Keep the arithmetic and the return type as they were."
        )


@step(2)
def test_splits_a_fare(answer):
    for total, people, shares in [(662, 4, [166, 166, 165, 165]), (146, 2, [73, 73]), (2, 3, [1, 1, 0])]:
        data(call_server(answer.server, "split_fare", total=total, people=people)).equals(
            shares, tip="`divmod` gives the plain share, and how many people must pay one yuan more."
        )


@step(2)
def test_describes_split_fare(answer):
    published(answer).part("split_fare's description", lambda t: t["split_fare"].description).satisfies(
        str.strip,
        "a description",
        tip="FastMCP accepts a function with no docstring. A model still needs one.",
    )


@step(3)
def test_the_schemas_have_limits(answer):
    tools = published(answer)
    tip = "A test in the body is invisible to a client. Use `Annotated[int, Field(...)]`."
    tools.part("the range of percent", lambda t: whole_number_range(t["discount"].args["percent"])).equals(
        (0, 100), tip=tip
    )
    tools.part("the fewest people", lambda t: whole_number_range(t["split_fare"].args["people"])[0]).equals(
        1, tip=tip
    )
