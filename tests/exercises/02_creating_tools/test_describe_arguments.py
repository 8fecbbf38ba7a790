from toolcourse.kit.checks import invoke, spec, step


def arguments_of(tool):
    return spec(tool).part("arguments", lambda s: s["parameters"]["properties"])


def about(tool, argument, key):
    return arguments_of(tool).part(f"{key} of {argument}", lambda a: a[argument].get(key, ""))


@step(1)
def test_each_argument_is_described(answer):
    for argument, own, other in [("station", "English name", "HH:MM"), ("before", "HH:MM", "English name")]:
        about(answer.arrivals, argument, "description").satisfies(
            bool,
            "a description",
            tip="An `Args:` section is parsed only when you ask for that, and only after a blank line.",
        ).contains(own).lacks(other, tip="That is about the other argument.")
    spec(answer.arrivals).part("description", lambda s: s["description"]).contains("arriv").lacks(
        "HH:MM",
        "English name",
        tip="The argument has this text now, so the tool's description does not need it.",
    )


@step(1)
def test_arrivals_still_works(answer):
    spec(answer.arrivals).part("name", lambda s: s["name"]).equals("arrivals")
    invoke(answer.arrivals, station="Beijing").contains("G2", "G36", "G90")
    invoke(answer.arrivals, station="Beijing", before="14:00").contains("G2").lacks("G36", "G90")


@step(2)
def test_has_a_name_that_providers_accept(answer):
    spec(answer.cx_yp).part("name", lambda s: s["name"]).equals(
        "seats_left", tip="The decorator's first argument is the name that the model sees."
    )


@step(2)
def test_the_chinese_description_arrives(answer):
    about(answer.cx_yp, "train", "description").satisfies(
        bool, "a description", tip="An `Args:` line needs `parse_docstring=True`, and an ASCII colon."
    ).contains("车次", "G7502", tip="Keep the docstring's own words.")
    invoke(answer.cx_yp, train="G36").equals("余票 7 张。")


@step(3)
def test_the_argument_is_renamed(answer):
    spec(answer.seat_price).part("name", lambda s: s["name"]).equals("seat_price")
    arguments_of(answer.seat_price).part("arguments", sorted).equals(
        ["seat_class", "train"], tip="LangChain keeps the name `config` for itself."
    )
    about(answer.seat_price, "seat_class", "default").equals("second")
    about(answer.seat_price, "seat_class", "description").contains(
        "second", "first", tip="`Annotated[str, ...]` attaches a description to a type hint."
    )


@step(3)
def test_the_class_reaches_the_function(answer):
    invoke(answer.seat_price, train="G1", seat_class="first").if_raised(
        NameError, "Rename the argument in the body too.", saying="'config'"
    ).equals("1324 yuan")
    invoke(answer.seat_price, train="G7214", seat_class="second").equals("40 yuan")
    invoke(answer.seat_price, train="G87").equals("578 yuan", tip="The default is second class.")
