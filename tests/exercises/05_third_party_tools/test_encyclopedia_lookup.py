from io import BytesIO
from itertools import groupby

import httpx
import pytest
import requests
import wikipedia
from jsonschema import Draft202012Validator

from toolcourse.kit.checks import attempt, invoke, refused, spec, step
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
        except httpx.TimeoutException:
            raise requests.Timeout("timed out") from None
        return response

    monkeypatch.setattr(requests, "get", get)
    attempt("emptying the client's cache", lambda: wikipedia.search.clear_cache())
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


@pytest.fixture(autouse=True)
def events(answer, monkeypatch):
    """What happens to the lock. One that is never released then fails a check, and does not hang the next."""
    noted = []
    monkeypatch.setattr(answer, "LOCK", NotingLock(noted), raising=False)
    return noted


def page(language, title):
    return f"Page: {title}\nSummary: {ARTICLES[language][title]}"[:150]


@step(1)
def test_one_page_as_the_wrapper_gives_it(answer):
    for query, expected, tip in [
        ("Terracotta Army", page("en", "Terracotta Army"), "This English page is longer than MAX_CHARS."),
        ("Suzhou", page("en", "Suzhou"), "Two pages match, and only the best is wanted."),
        ("Atlantis", "No good Wikipedia Search Result was found", "That is what the API wrapper gives."),
    ]:
        invoke(answer.encyclopedia, query=query).equals(expected, tip)


@step(2)
def test_the_schema_offers_two_languages(answer):
    def allowed(told):
        language = Draft202012Validator(told["parameters"]["properties"]["language"])
        return [code for code in ["en", "zh", "fr", "ZH", "zh-yue", "x.en", ""] if language.is_valid(code)]

    spec(answer.encyclopedia).part("values of language that the schema allows", allowed).equals(
        ["en", "zh"], tip="The language becomes part of a host name, so limit it with `Literal`."
    )


@step(2)
def test_languages_can_alternate(answer):
    earlier = []
    for arguments, expected in [
        ({"query": "兵马俑", "language": "zh"}, page("zh", "兵马俑")),
        ({"query": "Hangzhou", "language": "en"}, page("en", "Hangzhou")),
        ({"query": "Hangzhou", "language": "zh"}, "No good Wikipedia Search Result was found"),
        ({"query": "杭州市", "language": "zh"}, page("zh", "杭州市")),
        ({"query": "Suzhou"}, page("en", "Suzhou")),
    ]:
        asked = invoke(answer.encyclopedia, **arguments)
        tip = f"This is what the {arguments.get('language', 'en')!r} Wikipedia gives."
        asked.after(*earlier[-1:]).equals(expected, tip)
        earlier.append(asked)


@step(2)
def test_no_other_call_can_change_the_language_midway(answer, events, monkeypatch):
    def noted(event, function):
        return lambda *args, **options: events.append(event) or function(*args, **options)

    def in_one_hold(happened):
        work = ["lock", "set the language", "ask Wikipedia"]
        return happened in ([*work, "unlock"], [*work, "set the language", "unlock"])

    monkeypatch.setattr(wikipedia, "set_lang", noted("set the language", wikipedia.set_lang))
    monkeypatch.setattr(requests, "get", noted("ask Wikipedia", requests.get))
    for query, language in [("兵马俑", "zh"), ("Suzhou", "en")]:
        events.clear()
        invoke(answer.encyclopedia, query=query, language=language).part(
            "what happened", lambda _: [event for event, _ in groupby(events)]
        ).satisfies(
            in_one_hold,
            "lock, set the language, ask Wikipedia, unlock",
            tip="A parallel call could change the language. Make and run the wrapper in one `with LOCK:`.",
        )


@step(3)
def test_a_failure_is_an_error(answer, service, events):
    for fault, quota, tip in [
        (None, 0, "Wikipedia answered HTTP 429, and not in JSON."),
        ("html", None, "Wikipedia answered with a web page."),
        ("unreachable", None, "The connection to Wikipedia failed."),
        ("timeout", None, "The request to Wikipedia timed out."),
    ]:
        service.fault, service.quota = fault, quota
        tip += " Raise `ToolException` for any `RequestException`."
        reply = refused(answer.encyclopedia, {"query": "Suzhou"}, tip, escapes=requests.RequestException)
        reply.contains("unavailable").part(
            "LOCK is still held", lambda _: events.count("lock") > events.count("unlock")
        ).equals(False, tip="Every later lookup would wait for ever. `with LOCK:` always lets go.")


@step(3)
def test_a_bug_is_not_passed_off_as_an_outage(answer, monkeypatch):
    def broken(url, **options):
        raise KeyError("a bug")

    monkeypatch.setattr(requests, "get", broken)
    invoke(answer.encyclopedia, query="Suzhou").raises(
        KeyError, tip="A bug raised this, and not the network. Catch `RequestException` alone."
    )
