import math
import re

from pydantic import ValidationError

from toolcourse.kit import rail
from toolcourse.kit.checks import in_agent, invoke, spec, step

FIELDS_ONLY = "An agent passes on only the errors that belong to a field."


def search(answer, origin="Shanghai", destination="Hangzhou", **options):
    return invoke(answer.search, origin=origin, destination=destination, **options).if_raised(
        KeyError, "A field that was refused is absent from `info.data`.", saying="'origin'"
    )


def shown(answer):
    return spec(answer.search).part("arguments", lambda s: s["parameters"]["properties"])


def forms(schema):
    """The alternatives that a schema offers. Most schemas are their own only one."""
    return schema.get("anyOf", [schema])


def allows(form, value):
    """Whether one alternative allows a word or a number, however it writes its rules."""
    if value not in form.get("enum", [form.get("const", value)]) or form.get("type") == "null":
        return False
    if isinstance(value, str):
        return bool(re.search(form.get("pattern", ""), value))
    inclusive = form.get("minimum", -math.inf) <= value <= form.get("maximum", math.inf)
    return inclusive and form.get("exclusiveMinimum", -math.inf) < value < form.get(
        "exclusiveMaximum", math.inf
    )


def allowed(schema, candidates):
    return [value for value in candidates if any(allows(form, value) for form in forms(schema))]


def parts(schema):
    return next(form["properties"] for form in forms(schema) if "properties" in form)


@step(1)
def test_the_model_is_shown_the_rules(answer):
    arguments = shown(answer)
    kinds = ["G", "D", "any", "C", "K", "GD", "all", ""]
    arguments.part(f"kinds allowed, of {kinds}", lambda a: allowed(a["kind"], kinds)).equals(
        ["G", "D", "any"], tip="A `Literal` becomes an `enum`. A validator would not be shown."
    )
    arguments.part("limits allowed, of -1 to 9", lambda a: allowed(a["limit"], range(-1, 10))).equals(
        [1, 2, 3, 4, 5], tip="The model is shown the bounds in a `Field`, such as `ge` and `le`."
    )
    arguments.part("defaults", lambda a: {name: a[name].get("default") for name in ("kind", "limit")}).equals(
        {"kind": "any", "limit": 3}
    )


@step(1)
def test_the_rules_are_enforced(answer):
    search(answer).if_raised(
        ValidationError, "`kind`, `limit` and `window` may all be left out.", saying="Field required"
    ).equals("G7311, D3125")
    search(answer, kind="any", limit=1).equals("G7311")
    search(answer, kind="D", limit=5).equals("D3125")
    for broken in ({"kind": "K"}, {"limit": 0}, {"limit": 6}, {"limit": 2.5}):
        search(answer, **broken).raises(ValidationError)
    search(answer, seat="first").raises(
        ValidationError, tip="Unknown arguments are dropped in silence, unless `model_config` forbids them."
    )


@step(2)
def test_searches_within_a_window(answer):
    search(answer, window={"earliest": 8, "latest": 23}).if_raised(
        AttributeError, "`search` needs `window` to arrive as a `Window`.", saying="'dict' object"
    ).equals("D3125")
    search(answer, window={"earliest": 0, "latest": 0}).equals("No train matches.")
    search(answer, window={"earliest": 23, "latest": 23}).equals("No train matches.")
    search(answer, window=None).equals("G7311, D3125")


@step(2)
def test_the_hours_are_described(answer):
    hours = shown(answer).part("the parts of window", lambda a: parts(a["window"]))
    for part in ("earliest", "latest"):
        hours.part(part, lambda both, part=part: both[part]).satisfies(
            lambda about: about.get("description"),
            "a description",
            tip="A bare number could be an hour of leaving or of arriving.",
        )


@step(2)
def test_refuses_a_bad_window(answer):
    for part, other, sound in [("earliest", "latest", 23), ("latest", "earliest", 0)]:
        search(answer, window={part: 9}).raises(ValidationError, tip="Both parts are required.")
        for hour in (-1, 24, 9.5):
            search(answer, window={part: hour, other: sound}).raises(
                ValidationError, tip="Each part is a whole number from 0 to 23."
            )


@step(3)
def test_understands_both_languages(answer):
    tip = "`search` needs both names as rail.STATIONS spells them. `.title()` would spoil Xi'an."
    for origin, destination, trains in [
        ("北京", "xi'an", "G87"),
        ("XI'AN", "成都", "D1911"),
        ("NANJING", "苏州", "G7005"),
        ("hAngZhou", "Shanghai", "G7502"),
    ]:
        search(answer, origin, destination).equals(trains, tip=tip)


@step(3)
def test_the_model_is_told_that_chinese_will_do(answer):
    for name in ("origin", "destination"):
        shown(answer).part(
            f"description of {name}", lambda a, name=name: a[name].get("description", "")
        ).contains("Chinese", tip="Use `Field(description=...)`.")


@step(3)
def test_an_unknown_station_gets_the_list(answer):
    for origin, destination in [
        ("Atlantis", "Suzhou"),
        ("Suzhou", "京"),
        ("Shang", "Suzhou"),
        ("Suzhou", "Nanjing South"),
        ("上海虹桥", "Suzhou"),
        ("Suzhou", "Hangzou"),
        ("", "Suzhou"),
    ]:
        search(answer, origin, destination).raises(
            ValidationError, tip="One of these is not the whole name of any station."
        ).contains(*rail.STATIONS, tip="The message is the model's only way to learn the valid names.")
    in_agent(answer.search, {"origin": "Suzhou", "destination": "Lhasa"}).contains(
        *rail.STATIONS, tip=FIELDS_ONLY
    )


@step(3)
def test_a_station_must_be_given_as_text(answer):
    search(answer, origin=7).if_raised(
        AttributeError, "A validator that runs before the type is checked can get anything.", saying="'int'"
    ).raises(ValidationError)
    invoke(answer.search, origin="Suzhou").raises(ValidationError)
    invoke(answer.search, destination="Suzhou").raises(ValidationError)


@step(4)
def test_the_model_hears_why_it_was_refused(answer):
    search(answer, "Suzhou", "Suzhou").raises(ValidationError).contains("must differ")
    in_agent(answer.search, {"origin": "Suzhou", "destination": "Suzhou"}).contains(
        "must differ", tip=FIELDS_ONLY
    )


@step(4)
def test_compares_stations_and_not_spellings(answer):
    for origin, destination in [("beijing", "北京"), ("西安", "XI'AN")]:
        search(answer, origin, destination).raises(
            ValidationError, tip="These are two ways of writing one station."
        ).contains("must differ")
