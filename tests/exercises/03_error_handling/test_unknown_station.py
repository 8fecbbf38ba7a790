from langchain.tools import ToolException

from toolcourse.kit import rail
from toolcourse.kit.checks import invoke, refused, step, unhandled

RAISE_IT = "Raise `ToolException` for a failure that the model can put right."


def complaint(answer, station):
    outcome = unhandled(answer.departures, station=station)
    return outcome.if_raised(KeyError, RAISE_IT, saying=repr(station)).raises(
        ToolException, tip=f"{station!r} is no station's name. {RAISE_IT}"
    )


def expect_suggestion(answer, typed, meant):
    others = [station for station in rail.STATIONS if station != meant]
    tip = f"{meant} is the best match, and close enough. Name it alone."
    return complaint(answer, typed).contains(meant, tip=tip).lacks(*others, tip=tip)


def expect_trains(answer, typed, station):
    unhandled(answer.departures, station=typed).if_raised(
        ToolException, f"{typed!r} is no mistake: `TIMETABLE` has it as {station!r}."
    ).contains(*map(rail.describe, rail.trains_from(station)))


@step(1)
def test_names_the_closest_station(answer):
    for typed, meant in [
        ("Hangzou", "Hangzhou"),
        ("Nanking", "Nanjing"),
        ("Sanghzhou", "Hangzhou"),  # Suzhou is close too
        ("Beij", "Beijing"),
        ("Peking", "Beijing"),  # only just within the default cutoff
        ("Chengdu East", "Chengdu"),
    ]:
        expect_suggestion(answer, typed, meant)


@step(1)
def test_only_an_unknown_station_is_an_error(answer, monkeypatch):
    expect_trains(answer, "Xi'an", "Xi'an")
    monkeypatch.setitem(answer.TIMETABLE, "Suzhou", [])
    unhandled(answer.departures, station="Suzhou").after("Suzhou's trains are cancelled").if_raised(
        ToolException, "A station with no trains is still a known station."
    ).satisfies(lambda got: isinstance(got, str), "an ordinary result")


@step(2)
def test_the_error_reaches_the_model(answer):
    for typed in ("Chengdoo", "Nanking"):
        text = refused(answer.departures, {"station": typed}, tip=RAISE_IT)
        text.contains(str(complaint(answer, typed).value), tip="The model needs the exception's own message.")


@step(2)
def test_a_bug_still_ends_the_run(answer, monkeypatch):
    def describe(train):
        raise KeyError("departs")

    monkeypatch.setattr(rail, "describe", describe)
    invoke(answer.departures, station="Nanjing").after("a bug is planted in rail.describe").raises(
        KeyError,
        tip="That is a bug, not an unknown station. Does an `except` catch more than you meant it to?",
    )


@step(3)
def test_lists_the_stations_when_none_is_close(answer):
    tip = "With its default cutoff, `get_close_matches` returns an empty list here."
    for typed in ("Paris", "广州", "", "Kunming"):  # Kunming only just misses Nanjing
        unhandled(answer.departures, station=typed).if_raised(IndexError, tip).raises(ToolException).contains(
            *rail.STATIONS, tip=f"{tip} What can the model send?"
        )


@step(4)
def test_another_way_of_writing_a_name_is_no_error(answer):
    for typed, station in [("xi'an", "Xi'an"), ("XI'AN", "Xi'an"), ("BeiJing", "Beijing")]:
        expect_trains(answer, typed, station)
    for station, chinese in rail.CHINESE_NAMES.items():
        expect_trains(answer, chinese, station)


@step(4)
def test_a_near_miss_in_any_writing_gets_the_timetables_spelling(answer):
    for typed, meant in [
        ("BEIJIN", "Beijing"),
        ("xian", "Xi'an"),
        ("上海虹桥", "Shanghai"),
        ("南京南", "Nanjing"),
    ]:
        expect_suggestion(answer, typed, meant).satisfies(
            lambda error, meant=meant: meant in str(error), f"a suggestion of {meant!r}, spelt so"
        )
