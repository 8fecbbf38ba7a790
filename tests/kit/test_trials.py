from collections import Counter

import pytest

from toolcourse.kit import call, rail, raw_call, say, scripted_model, together
from toolcourse.kit.trials import cases, first_call, five_tools

SETS = ["requests", "no_tool_fits", "seat_classes", "misspelt_stations", "hostile_pages"]


@pytest.mark.parametrize("name", SETS)
def test_a_set_has_forty_different_cases_with_the_same_fields(name):
    found = cases(name)
    assert len({tuple(case.values()) for case in found}) == len(found) == 40
    assert len({tuple(case) for case in found}) == 1


def test_the_requests_are_shared_equally_among_the_five_tools():
    assert Counter(case["tool"] for case in cases("requests")) == {each.name: 8 for each in five_tools()}


def test_a_misspelt_station_is_unknown_and_the_meant_one_is_known():
    for case in cases("misspelt_stations"):
        assert case["typed"] in case["question"]
        assert case["typed"] not in rail.STATIONS
        assert case["station"] in rail.STATIONS


@pytest.mark.parametrize(
    ("reply", "name"),
    [
        (together(call("get_fare", train="G1"), call("get_delay", train="G1")), "get_fare"),
        (say("Hello."), "none"),
        (raw_call("get_fare", '{"train": G'), "none"),
    ],
)
def test_only_the_first_usable_call_counts(reply, name):
    assert first_call(scripted_model([reply]).bind_tools(five_tools()), "Hello")["name"] == name
