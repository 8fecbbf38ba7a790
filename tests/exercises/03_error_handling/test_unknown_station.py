from langchain.tools import ToolException

from toolcourse.kit import rail
from toolcourse.kit.checks import in_agent, invoke, step, unhandled


def complaint(answer, station):
    return unhandled(answer.departures, station=station).raises(
        ToolException, tip="Raise `ToolException` for a failure that the model can put right."
    )


@step(1)
def test_names_the_closest_station(answer):
    for typed, meant in [("Hangzou", "Hangzhou"), ("Nanking", "Nanjing"), ("Sanghzhou", "Hangzhou")]:
        others = [station for station in rail.STATIONS if station != meant]
        complaint(answer, typed).contains(meant, tip="`get_close_matches` puts the best match first.").lacks(
            *others, tip="One good suggestion is easier to act on than a list."
        )


@step(1)
def test_only_an_unknown_station_is_an_error(answer):
    unhandled(answer.departures, station="Xi'an").contains("D1911", "G90", tip="This station is known.")


@step(2)
def test_the_error_reaches_the_model(answer):
    in_agent(answer.departures, {"station": "Chengdoo"}).satisfies(
        lambda message: message.status == "error",
        'a ToolMessage with status "error"',
        tip="Raising is half of it. What does the tool do with a ToolException by default?",
    ).contains("Chengdu", tip="The model needs the exception's own message, with the suggestion in it.")


@step(2)
def test_a_bug_still_ends_the_run(answer, monkeypatch):
    monkeypatch.setitem(answer.TIMETABLE, "Suzhou", [{"number": "G7214"}])
    invoke(answer.departures, station="Suzhou").raises(
        KeyError,
        tip="This check damaged Suzhou's record. That is a bug, not an unknown station: does your "
        "`except` catch more than you meant it to?",
    )


@step(3)
def test_lists_the_stations_when_none_is_close(answer):
    for typed in ("Paris", "广州", ""):
        complaint(answer, typed).contains(
            *rail.STATIONS, tip="`get_close_matches` returns an empty list here. What can the model send?"
        )


@step(4)
def test_another_way_of_writing_a_name_is_no_error(answer):
    for typed, train in [("xi'an", "D1911"), ("SUZHOU", "G7214"), ("成都", "D1902"), ("南京", "G7005")]:
        unhandled(answer.departures, station=typed).contains(
            train, tip="Work out which station this is before you refuse it. Beware of `.title()` on Xi'an."
        )


@step(4)
def test_a_near_miss_in_any_writing_gets_the_timetables_spelling(answer):
    for typed, meant in [("BEIJIN", "Beijing"), ("xian", "Xi'an"), ("上海虹桥", "Shanghai")]:
        others = [station for station in rail.STATIONS if station != meant]
        tip = "Look for a close match among all the ways of writing a name, then turn it back into English."
        complaint(answer, typed).lacks(*others, tip=tip).satisfies(
            lambda error, meant=meant: meant in str(error), f"a suggestion of {meant!r}, spelt so", tip=tip
        )
