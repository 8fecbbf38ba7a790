from io import BytesIO
from itertools import groupby

import httpx
import pytest
import requests
import wikipedia

from toolcourse.kit.checks import invoke, refused, spec, step
from toolcourse.kit.standins import client_for
from toolcourse.kit.standins.wikipedia import ARTICLES, WikipediaService


@pytest.fixture(autouse=True)
def service(monkeypatch):
    """The real client, with its one call to `requests.get` answered by the stand-in."""
    stand_in = WikipediaService()

    def get(url, **options):
        response = requests.Response()
        try:
            response.raw = BytesIO(client_for(stand_in).get(url, **options).content)
        except httpx.ConnectError:
            raise requests.ConnectionError("connection refused") from None
        return response

    monkeypatch.setattr(requests, "get", get)
    wikipedia.search.clear_cache()
    return stand_in


class NotingLock:
    """Notes when it is taken and released, which shows a race without running any threads."""

    def __init__(self, events):
        self.events = events

    def acquire(self, *_, **__):
        self.events.append("lock")
        return True

    def release(self, *_):
        self.events.append("unlock")

    __enter__, __exit__ = acquire, release


def page(language, title):
    return f"Page: {title}\nSummary: {ARTICLES[language][title]}"[:150]


@step(1)
def test_a_long_page_is_cut(answer):
    invoke(answer.encyclopedia, query="Terracotta Army").equals(
        page("en", "Terracotta Army"),
        tip="The API wrapper has a setting for the most characters it may return.",
    )


@step(1)
def test_only_the_best_page(answer):
    invoke(answer.encyclopedia, query="Suzhou").equals(
        page("en", "Suzhou"), tip="Two pages match. The API wrapper has a setting for how many it reads."
    )


@step(2)
def test_the_schema_offers_two_languages(answer):
    spec(answer.encyclopedia).part(
        "the choices for language", lambda got: sorted(got["parameters"]["properties"]["language"]["enum"])
    ).equals(["en", "zh"], tip="The language becomes part of a host name, so limit it with `Literal`.")


@step(2)
def test_languages_can_alternate(answer):
    for language, title in [("zh", "兵马俑"), ("en", "Hangzhou"), ("zh", "杭州市")]:
        invoke(answer.encyclopedia, query=title, language=language).equals(
            page(language, title), tip="The language is set for the whole process by each new API wrapper."
        )
    invoke(answer.encyclopedia, query="Suzhou").equals(page("en", "Suzhou"), tip="The default is English.")


@step(2)
def test_no_other_call_can_change_the_language_midway(answer, monkeypatch):
    events = []

    def noted(event, function):
        return lambda *args, **options: events.append(event) or function(*args, **options)

    monkeypatch.setattr(answer, "LOCK", NotingLock(events))
    monkeypatch.setattr(wikipedia, "set_lang", noted("set the language", wikipedia.set_lang))
    monkeypatch.setattr(requests, "get", noted("ask Wikipedia", requests.get))
    invoke(answer.encyclopedia, query="兵马俑", language="zh").part(
        "what happened", lambda _: [event for event, _ in groupby(events)]
    ).equals(
        ["lock", "set the language", "ask Wikipedia", "unlock"],
        tip="A parallel call could change the language. Make the API wrapper and run it in one `with LOCK:`.",
    )


@step(3)
def test_rate_limited(answer, service):
    service.quota = 0
    tip = "Wikipedia answered HTTP 429. Raise `ToolException`, and have the tool handle it."
    refused(answer.encyclopedia, {"query": "Suzhou"}, tip).contains("unavailable")


@step(3)
def test_unreachable(answer, service):
    service.fault = "unreachable"
    tip = "`RequestException` covers a failed connection as well as a reply that is not JSON."
    refused(answer.encyclopedia, {"query": "Hangzhou"}, tip).contains("unavailable")
