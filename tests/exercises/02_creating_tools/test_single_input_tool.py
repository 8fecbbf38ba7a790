from toolcourse.kit.checks import attempt, invoke, spec, step


def offered(tool, name):
    """The tool's arguments as the model sees them, once its name has been checked."""
    seen = spec(tool)
    seen.part("name", lambda s: s["name"]).equals(name, tip="Without `name`, a tool takes its function's.")
    return seen.part("arguments", lambda s: s["parameters"]["properties"])


@step(1)
def test_the_argument_has_a_name_and_a_description(answer):
    arguments = offered(answer.translate, "translate")
    arguments.part("arguments", list).equals(["station"], tip="`Tool` needs an `args_schema` to name it.")
    arguments.part("description of station", lambda a: a["station"].get("description", "")).contains(
        "English"
    )


@step(1)
def test_both_ways_of_calling_work(answer):
    invoke(answer.translate, station="Xi'an").equals(
        "西安", tip="A StructuredTool passes arguments by name, and the function's parameter is `s`."
    )
    attempt('translate.invoke("Chengdu")', lambda: answer.translate.invoke("Chengdu")).equals("成都")


@step(2)
def test_offers_three_typed_arguments(answer):
    offered(answer.family_fare, "family_fare").part(
        "types", lambda arguments: {name: about.get("type") for name, about in arguments.items()}
    ).equals(
        {"train": "string", "adults": "integer", "children": "integer"},
        tip="Write a function with these three parameters, and have it call `price`.",
    )
    spec(answer.family_fare).part("description", lambda s: s["description"]).lacks(
        "comma", tip="The model would be told to pack values that the schema asks for separately."
    )


@step(2)
def test_prices_a_family(answer):
    tip = "`Tool` takes one input whatever its schema says, and `price` still takes one string."
    invoke(answer.family_fare, train="G1", adults=1, children=3).equals("1655 yuan", tip=tip)
    invoke(answer.family_fare, train="G87", adults=2).equals("1156 yuan", tip="`children` defaults to 0.")


@step(3)
def test_takes_no_arguments(answer):
    offered(answer.sold_out, "sold_out").part("arguments", list).equals(
        [], tip="`Tool` always has exactly one input. Which ways of making a tool allow none?"
    )
    invoke(answer.sold_out).equals("G15", tip="`Tool` refuses no input, just as it refuses two.")
