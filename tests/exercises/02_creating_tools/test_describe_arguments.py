from toolcourse.kit.checks import invoke, spec, step


def description_of(tool, argument):
    return spec(tool).part(
        f"description of {argument}", lambda s: s["parameters"]["properties"][argument].get("description", "")
    )


@step(1)
def test_each_argument_is_described(answer):
    tip = "An `Args:` section is parsed only when you ask for that, and only after a blank line."
    description_of(answer.arrivals, "station").contains("English name", tip=tip)
    description_of(answer.arrivals, "before").contains("HH:MM", tip=tip)
    spec(answer.arrivals).part("description", lambda s: s["description"]).contains("arrive").lacks(
        "HH:MM", tip="The argument has this text now, so the tool's description does not need it."
    )


@step(1)
def test_arrivals_still_works(answer):
    invoke(answer.arrivals, station="Beijing").contains("G2", "G36", "G90")


@step(2)
def test_has_a_name_that_providers_accept(answer):
    spec(answer.cx_yp).part("name", lambda s: s["name"]).equals(
        "seats_left", tip="The decorator's first argument is the name that the model sees."
    )


@step(2)
def test_the_chinese_description_arrives(answer):
    description_of(answer.cx_yp, "train").contains(
        "车次", tip="Look closely at the colon after `train`. The parser knows only the ASCII one."
    )
    invoke(answer.cx_yp, train="G36").equals("余票 7 张。")


@step(3)
def test_the_class_reaches_the_function(answer):
    tip = "LangChain keeps the name `config` for itself. Rename it in the signature and in the body."
    invoke(answer.seat_price, train="G1", seat_class="first").equals("1324 yuan", tip=tip)
    invoke(answer.seat_price, train="G7214", seat_class="first").equals("80 yuan", tip=tip)
    invoke(answer.seat_price, train="G87").equals("578 yuan", tip="The default is second class.")


@step(3)
def test_the_classes_are_named(answer):
    description_of(answer.seat_price, "seat_class").contains(
        "second", "first", tip="`Annotated[str, ...]` attaches a description to a type hint."
    )
