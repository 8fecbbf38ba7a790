"""The real Wikipedia client, over HTTP, against its stand-in."""

import os

import pytest
import wikipedia

from toolcourse.kit.standins import as_proxy, client_for
from toolcourse.kit.standins.wikipedia import ARTICLES, WikipediaService

API = "http://en.wikipedia.org/w/api.php"


@pytest.fixture
def service():
    wikipedia.set_lang("en")  # which also empties the client's cache
    with as_proxy(stand_in := WikipediaService()):
        yield stand_in


@pytest.mark.parametrize(
    ("language", "words", "titles"),
    [("en", "Hangzhou", ["Hangzhou", "West Lake"]), ("zh", "西湖", ["西湖", "杭州市"])],
)
def test_search_then_read(service, language, words, titles):
    wikipedia.set_lang(language)
    assert wikipedia.search(words) == titles
    page = wikipedia.page(titles[0], auto_suggest=False)
    assert page.summary == page.content == ARTICLES[language][titles[0]]
    assert page.url.startswith(f"https://{language}.wikipedia.org/wiki/")


def test_nothing_found(service):
    assert wikipedia.search("西湖") == []
    with pytest.raises(wikipedia.PageError):
        wikipedia.page("Atlantis", auto_suggest=False)


def test_errors(service):
    with pytest.raises(wikipedia.WikipediaException, match="srsearch"):
        wikipedia.search("")
    service.quota = 0
    with pytest.raises(ValueError, match="Expecting value"):
        wikipedia.search("Suzhou")


def test_search_continues():
    client = client_for(WikipediaService(), headers={"User-Agent": "test/1.0"})
    params = {"action": "query", "list": "search", "srsearch": "Hangzhou", "srlimit": 1, "format": "json"}
    second = client.get(API, params=params | client.get(API, params=params).json()["continue"]).json()
    assert [found["title"] for found in second["query"]["search"]] == ["West Lake"]
    assert "continue" not in second


def test_an_anonymous_client_is_refused():
    assert client_for(WikipediaService()).get(API).status_code == 403


def test_the_proxy_setting_is_put_back():
    before = dict(os.environ)
    with as_proxy(WikipediaService()):
        assert os.environ["http_proxy"].startswith("http://127.0.0.1:")
    assert dict(os.environ) == before


def test_json_must_be_asked_for():
    client = client_for(WikipediaService(), headers={"User-Agent": "test/1.0"})
    params = {"action": "query", "titles": "west_Lake"}
    assert client.get(API, params=params).headers["Content-Type"].startswith("text/html")
    [page] = client.post(API, data=params | {"format": "json"}).json()["query"]["pages"].values()
    assert (page["title"], "missing" in page) == ("West Lake", False)
