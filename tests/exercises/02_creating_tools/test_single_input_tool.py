from langchain.tools import ToolException

from toolcourse.kit import rail
from toolcourse.kit.checks import attempt, invoke, run, spec, step

AS_BEFORE = "That is what the inherited function gives for this call."
IN_USE = "Other programs call this function, so it has to stay as it was."


def offered(tool, name):
    """The tool's arguments as the model sees them, once its name has been checked."""
    seen = spec(tool)
    seen.part("name", lambda s: s["name"]).equals(name, tip="Without `name`, a tool takes its function's.")
    return seen.part("arguments", lambda s: s["parameters"]["properties"])


def required(tool):
    return spec(tool).part("required", lambda s: sorted(s["parameters"].get("required", [])))


@step(1)
def test_the_argument_has_a_name_and_a_description(answer):
    arguments = offered(answer.translate, "translate")
    arguments.part("arguments", list).equals(["station"], tip="An `args_schema` can name the argument.")
    arguments.part("description of station", lambda a: a["station"].get("description", "")).contains(
        "English"
    )
    required(answer.translate).equals(["station"])


@step(1)
def test_both_ways_of_calling_work(answer):
    invoke(answer.translate, station="Xi'an").if_raised(
        TypeError,
        "A StructuredTool passes arguments by name, and the function's parameter is `s`.",
        saying="chinese_name() got an unexpected keyword argument 'station'",
    ).equals("西安")
    invoke(answer.translate, station="Lhasa").equals("No station Lhasa.", tip=AS_BEFORE)
    attempt('translate.invoke("Chengdu")', lambda: answer.translate.invoke("Chengdu")).equals("成都")
    run(answer.chinese_name, s="Suzhou").if_raised(TypeError, IN_USE, saying="argument").equals(
        "苏州", tip=IN_USE
    )


@step(2)
def test_offers_three_typed_arguments(answer):
    arguments = offered(answer.family_fare, "family_fare")
    arguments.part("types", lambda a: {name: about.get("type") for name, about in a.items()}).equals(
        {"train": "string", "adults": "integer", "children": "integer"},
        tip="The model is offered the function's parameters and their type hints, or else the `args_schema`.",
    )
    required(answer.family_fare).equals(["adults", "train"], tip="Only `children` has a default.")
    spec(answer.family_fare).part("description", lambda s: s["description"]).satisfies(
        bool, "a description"
    ).lacks("comma", tip="The model would be told to pack values that the schema asks for separately.")


@step(2)
def test_prices_a_family(answer):
    invoke(answer.family_fare, children=3, adults=1, train="G7502").if_raised(
        ToolException, "`Tool` takes one input, whatever its schema says.", saying="single-input tool"
    ).equals("181 yuan", tip=AS_BEFORE)
    invoke(answer.family_fare, train="G87", adults=2).equals("1156 yuan", tip="`children` defaults to 0.")
    invoke(answer.family_fare, train="G9", adults=2).equals("No train G9.", tip=AS_BEFORE)
    run(answer.price, packed="G1,1,3").if_raised(TypeError, IN_USE, saying="argument").equals(
        "1655 yuan", tip=IN_USE
    )


@step(3)
def test_takes_no_arguments(answer, monkeypatch):
    offered(answer.sold_out, "sold_out").part("arguments", list).equals(
        [], tip="`Tool` always has exactly one input. Which ways of making a tool allow none?"
    )
    first = invoke(answer.sold_out).if_raised(
        ToolException, "`Tool` refuses no input, just as it refuses two.", saying="single-input tool"
    )
    first.equals("G15")
    run(answer.full_trains).equals("G15", tip=IN_USE)

    monkeypatch.setattr(rail, "TRAINS", [{**train, "seats": 1} for train in rail.TRAINS])
    invoke(answer.sold_out).after(first, "a seat on G15 is returned").equals(
        "None are sold out.", tip=AS_BEFORE
    )
