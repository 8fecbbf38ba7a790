from toolcourse.kit import rail
from toolcourse.kit.checks import invoke, spec, step


@step(1)
def test_is_a_described_tool(answer):
    seen = spec(answer.ticket_price)
    seen.part("name", lambda s: s["name"]).equals("ticket_price")
    seen.part("description", lambda s: s["description"]).contains(
        "price", tip="A model chooses a tool by its description, which comes from the docstring."
    )


@step(2)
def test_arguments_have_types(answer):
    spec(answer.ticket_price).part(
        "types", lambda s: {name: about.get("type") for name, about in s["parameters"]["properties"].items()}
    ).equals({"train": "string", "passengers": "integer"}, tip="The types come from the type hints.")


@step(2)
def test_only_the_train_is_required(answer):
    seen = spec(answer.ticket_price)
    seen.part("required", lambda s: s["parameters"].get("required", [])).equals(
        ["train"], tip="An argument is required unless the signature gives it a default."
    )
    seen.part("default", lambda s: s["parameters"]["properties"]["passengers"].get("default")).equals(1)


@step(3)
def test_multiplies_the_fare(answer):
    for passengers, train in enumerate(rail.TRAINS[:5], start=1):
        invoke(answer.ticket_price, train=train["number"], passengers=passengers).equals(
            f"{passengers} x {train['number']}: {train['fare'] * passengers} yuan",
            tip="Return the text, with the fare multiplied by the number of passengers.",
        )


@step(3)
def test_unknown_train(answer):
    for number in ("G9", "K512", "G750", "G10", "g1"):
        invoke(answer.ticket_price, train=number, passengers=2).if_raised(
            KeyError, "A model can ask for any number. Is it in FARES?", saying=number
        ).equals(f"No train {number}.", tip=f"{number!r}, exactly as it is written, is not in FARES.")
