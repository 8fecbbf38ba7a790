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


@pytest.fixture
def days():
    """The clock reads the last of these."""
    return [date(2028, 2, 28)]


@pytest.fixture
def searches():
    """The path by which each search reached the inner tool."""
    return []


@pytest.fixture
def search(answer, days, searches):
    def by_sync(query):
        searches.append("sync")
        return find(query)

    async def by_async(query):
        searches.append("async")
        return find(query, "async")

    inner = StructuredTool.from_function(by_sync, by_async, description="Echoes a query.", args_schema=Query)
    return attempt("DatedSearch(...)", lambda: answer.DatedSearch(inner=inner, today=lambda: days[-1])).value


@step(1)
def test_phrases_become_dates(search):
    for query, dated, tip in [
        (
            "Xi'an  trains ToMorrow ",
            "Xi'an  trains 2028-02-29 ",
            "Match in any case, and change nothing else.",
        ),
        (
            "昨天和今天的杭州，今天",
            "2028-02-27和2028-02-28的杭州，2028-02-28",
            "Every phrase counts, every time.",
        ),
        (
            "today, TODAY's (yesterday)",
            "2028-02-28, 2028-02-28's (2028-02-27)",
            "Punctuation may touch a phrase.",
        ),
        ("rain The Day After Tomorrow", "rain 2028-03-01", "The longer phrase wins."),
        (
            "大后天苏州，后天杭州",
            "2028-03-02苏州，2028-03-01杭州",
            "The longer phrase wins where it is present.",
        ),
        ("Tomorrowland in USAToday", "Tomorrowland in USAToday", "Leave a phrase that is part of a word."),
        ("Tomorrowland tomorrow", "Tomorrowland 2028-02-29", "Judge each place where a phrase appears."),
        ("bathe day after tomorrow", "bathe day after 2028-02-29", "A letter touches the longer phrase."),
        ("苏州today天气", "苏州2028-02-28天气", "Only English letters count. To `\\b`, 州 is a letter too."),
        ("Suzhou明天rain", "Suzhou2028-02-29rain", "A Chinese phrase counts whatever touches it."),
    ]:
        invoke(search, query=query).equals(find(dated), tip=f"The clock says 2028-02-28. {tip}")


@step(1)
def test_each_call_reads_the_clock_and_searches_once(search, days, searches):
    first = invoke(search, query="明天").equals(find("2028-02-29"), tip="The clock says 2028-02-28.")
    first.part("searches made", lambda _: len(searches)).equals(1, tip="Each search costs a credit.")
    days.append(date(2028, 12, 31))
    invoke(search, query="明天").after(first).equals(
        find("2029-01-01"), tip="The clock has moved on to 2028-12-31."
    )


@step(2)
def test_a_failure_is_an_error_and_leaks_nothing(search):
    tip = "The inner tool returns its failure as if it were a result. Raise `ToolException` for it."
    reply = refused(search, {"query": "outage"}, tip).contains("unavailable")
    reply.lacks("8841", "bad key", tip="Use your own words.")


@step(2)
def test_the_word_error_is_not_a_failure(search):
    for query in ["piano error", "ticket machine error"]:
        invoke(search, query=query).equals(
            find(query), tip='Only a dict with the key "error" is a failure. This result just has the word.'
        )


@step(3)
def test_the_async_path(search, days, searches):
    found = ainvoke(search, query="Beijing yesterday")
    found.part("calls to the inner tool", lambda _: list(searches)).equals(
        ["async"], tip="Await the inner tool's `ainvoke`, once."
    )
    found.equals(find("Beijing 2028-02-27", "async"), tip="The clock says 2028-02-28.")
    days.append(date(2028, 12, 31))
    ainvoke(search, query="piano error 明天").after(found).equals(
        find("piano error 2029-01-01"),
        tip="The clock has moved on to 2028-12-31, and this search finds nothing.",
    )


@step(3)
def test_a_failure_on_the_async_path(search):
    tool_call = whole_call(search.name, {"query": "outage"})
    attempt('await search(query="outage")', lambda: search.ainvoke(tool_call)).satisfies(
        lambda message: message.status == "error",
        'a ToolMessage with status "error"',
        tip='The inner tool returned a dict with an "error" key, on its async path.',
    ).contains("unavailable").lacks("8841", "bad key")
