from datetime import date

import pytest
from langchain_core.tools import StructuredTool
from pydantic import BaseModel

from toolcourse.kit.checks import ainvoke, attempt, invoke, refused, step, whole_call


class Query(BaseModel):
    query: str


def find(query, path="sync"):
    if "outage" in query:
        return {"error": ValueError("Error 401: bad key tvly-8841")}
    if "piano" in query:
        return f"No search results found for '{query}'."
    return {"query": query, "path": path}


async def find_async(query):
    return find(query, "async")


INNER = StructuredTool.from_function(find, find_async, description="Echoes its query.", args_schema=Query)


@pytest.fixture
def days():
    """The clock reads the last of these."""
    return [date(2028, 2, 28)]


@pytest.fixture
def search(answer, days):
    return answer.DatedSearch(inner=INNER, today=lambda: days[-1])


@step(1)
@pytest.mark.parametrize(
    ("query", "dated", "tip"),
    [
        (
            "Xi'an trains Tomorrow",
            "Xi'an trains 2028-02-29",
            "Match in any case, and leave the rest as it is.",
        ),
        (
            "昨天和今天的杭州，今天",
            "2028-02-27和2028-02-28的杭州，2028-02-28",
            "Replace every phrase, every time.",
        ),
        ("rain the day after tomorrow", "rain 2028-03-01", "Replace the longer phrases first."),
        ("大后天苏州", "2028-03-02苏州", "Replace the longer phrases first."),
        ("Tomorrowland in USAToday", "Tomorrowland in USAToday", "Leave a phrase that is part of a word."),
        ("苏州today天气", "苏州2028-02-28天气", "Only English letters count. To `\\b`, 州 is a letter too."),
        ("Suzhou明天rain", "Suzhou2028-02-29rain", "A Chinese phrase counts whatever touches it."),
    ],
    ids=[
        "capitals",
        "several",
        "longer phrase",
        "longer phrase in Chinese",
        "part of a word",
        "English in Chinese",
        "Chinese in English",
    ],
)
def test_phrases_become_dates(search, query, dated, tip):
    invoke(search, query=query).equals(find(dated), tip=f"The clock says 2028-02-28. {tip}")


@step(1)
def test_the_clock_is_read_on_each_call(search, days):
    invoke(search, query="today").equals(find("2028-02-28"))
    days.append(date(2028, 12, 31))
    invoke(search, query="明天").equals(
        find("2029-01-01"), tip="The clock has moved on. Read it on each call."
    )


@step(2)
def test_a_failure_is_an_error_and_leaks_nothing(search):
    tip = "The inner tool returns its failure as if it were a result. Raise `ToolException` for it."
    refused(search, {"query": "outage"}, tip).contains("unavailable").lacks("8841", tip="Use your own words.")


@step(2)
def test_finding_nothing_is_not_a_failure(search):
    invoke(search, query="piano error").equals(
        find("piano error"), tip='`"error" in found` is also true of a string with that word in it.'
    )


@step(3)
def test_the_async_path(search):
    ainvoke(search, query="Beijing yesterday").equals(
        find("Beijing 2028-02-27", "async"),
        tip="Put the dates in, and then await the inner tool's `ainvoke`.",
    )


@step(3)
def test_a_failure_on_the_async_path(search):
    tool_call = whole_call(search.name, {"query": "outage"})
    attempt('await search(query="outage")', lambda: search.ainvoke(tool_call)).satisfies(
        lambda message: message.status == "error",
        'a ToolMessage with status "error"',
        tip="`_arun` needs the same check as `_run`. Put it in a method that both call.",
    ).contains("unavailable").lacks("8841")
