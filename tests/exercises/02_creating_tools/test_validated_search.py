from pydantic import ValidationError

from toolcourse.kit import rail
from toolcourse.kit.checks import attempt, in_agent, invoke, spec, step


def search(answer, origin="Shanghai", destination="Hangzhou", **options):
    return invoke(answer.search, origin=origin, destination=destination, **options)


@step(1)
def test_the_model_is_shown_the_rules(answer):
    arguments = spec(answer.search).part("arguments", lambda s: s["parameters"]["properties"])
    arguments.part("choices for kind", lambda a: sorted(a["kind"].get("enum", []))).equals(
        ["D", "G", "any"], tip="A `Literal` becomes an `enum`. A validator would not be shown."
    )
    arguments.part("default limit", lambda a: a["limit"].get("default")).equals(3)
    arguments.part("lowest limit", lambda a: a["limit"].get("minimum")).equals(1, tip="Use `Field(ge=...)`.")
    arguments.part("highest limit", lambda a: a["limit"].get("maximum")).equals(5, tip="Use `Field(le=...)`.")


@step(1)
def test_the_rules_are_enforced(answer):
    search(answer).equals("G7311, D3125", tip="`kind`, `limit` and `window` may all be left out.")
    search(answer, seat="first").raises(
        ValidationError, tip="Unknown arguments are dropped in silence, unless `model_config` forbids them."
    )


@step(2)
def test_searches_within_a_window(answer):
    tip = "`window` is a `Window` or None. Both 0 and 23 are hours."
    search(answer, window={"earliest": 8, "latest": 23}).equals("D3125", tip=tip)
    search(answer, window={"earliest": 0, "latest": 0}).equals("No train matches.", tip=tip)
    search(answer, window={"earliest": 23, "latest": 23}).equals("No train matches.", tip=tip)
    search(answer, window=None).equals("G7311, D3125", tip=tip)


@step(2)
def test_the_hours_are_described(answer):
    for part in ("earliest", "latest"):
        field = attempt(f"Window.model_fields[{part!r}]", lambda part=part: answer.Window.model_fields[part])
        field.part("description", lambda f: f.description).satisfies(
            bool, "a description", tip="A bare number could be an hour of leaving or of arriving."
        )


@step(2)
def test_refuses_a_bad_window(answer):
    for part, other in [("earliest", "latest"), ("latest", "earliest")]:
        search(answer, window={part: 9}).raises(ValidationError, tip="Both parts are required.")
        for hour in (-1, 24, 9.5):
            search(answer, window={part: hour, other: 9}).raises(
                ValidationError, tip="Each part is a whole number from 0 to 23."
            )


@step(3)
def test_understands_both_languages(answer):
    tip = "Return the name as rail.STATIONS spells it, for both fields. Beware of `.title()` on Xi'an."
    search(answer, "北京", "xi'an").equals("G87", tip=tip)
    search(answer, "NANJING", "苏州").equals("G7005", tip=tip)


@step(3)
def test_the_model_is_told_that_chinese_will_do(answer):
    for name in ("origin", "destination"):
        spec(answer.search).part(
            f"description of {name}",
            lambda s, name=name: s["parameters"]["properties"][name].get("description", ""),
        ).contains("Chinese", tip="Use `Field(description=...)`.")


@step(3)
def test_an_unknown_station_gets_the_list(answer):
    for origin, destination in [("Atlantis", "Suzhou"), ("Suzhou", "京")]:
        search(answer, origin, destination).raises(
            ValidationError, tip="Raise `ValueError`. A refused field is then absent from `info.data`."
        ).contains(*rail.STATIONS, tip="The message is the model's only way to learn the valid names.")


@step(4)
def test_the_model_hears_why_it_was_refused(answer):
    in_agent(answer.search, {"origin": "Suzhou", "destination": "Suzhou"}).contains(
        "must differ", tip="An agent passes on only the errors that belong to a field."
    )


@step(4)
def test_compares_stations_and_not_spellings(answer):
    search(answer, "beijing", "北京").raises(ValidationError, tip="Compare the names after tidying them.")
