import re
from collections import Counter

import pytest

from toolcourse.kit import ScriptedModel, call, tool_catalog

CHINESE = re.compile(r"[\u4e00-\u9fff]")


def test_a_provider_accepts_the_whole_catalog():
    tools = tool_catalog.tools()
    model = ScriptedModel([call("get_delay", train="G87")])
    model.bind_tools(tools).invoke("Is the G87 late?")
    assert len(model.requests[0].tool_names) == len({each.description for each in tools}) >= 100


def test_a_result_says_that_it_is_a_stand_in():
    results = {each.name: each.invoke({"city": "杭州"}) for each in tool_catalog.tools()}
    assert results["get_weather"] == '(stand-in result of get_weather(city="杭州"))'


def test_descriptions_are_in_the_languages_asked_for():
    assert all(CHINESE.search(each.description) for each in tool_catalog.tools())
    assert not any(CHINESE.search(each.description) for each in tool_catalog.tools(["en"]))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_tool_has_its_own_question(language):
    labelled = tool_catalog.questions(language)
    assert [each.tool for each in labelled] == [each.name for each in tool_catalog.tools()]
    assert len({each.question for each in labelled}) == len(labelled)
    assert {bool(CHINESE.search(each.question)) for each in labelled} == {language == "zh"}


def test_alternate_desk_questions_make_balanced_halves():
    labelled = tool_catalog.desk_questions()
    assert len({each.question for each in labelled}) == 72
    for half in (labelled[::2], labelled[1::2]):
        assert set(Counter(each.tool for each in half).values()) == {6}
        assert sum(bool(CHINESE.search(each.question)) for each in half) == 6
