"""The real Tavily client, over HTTP, against its stand-in."""

import asyncio

import pytest
from langchain_tavily import TavilySearch

from toolcourse.kit.standins import SAMPLE_KEY, client_for, keep_serving, serve
from toolcourse.kit.standins.tavily import TavilyService

OLD, NOTICE, METRO = "hangzhou-east-closed", "hangzhou-east", "hangzhou-metro"


def search(arguments, service=None, key=SAMPLE_KEY, **settings):
    with serve(service or TavilyService()) as address:
        return TavilySearch(tavily_api_key=key, api_base_url=address, **settings).invoke(arguments)


@pytest.mark.parametrize(
    ("arguments", "pages"),
    [
        ({}, [OLD, NOTICE, METRO]),
        ({"time_range": "week"}, [NOTICE]),
        ({"start_date": "2027-01-01", "end_date": "2027-03-05"}, [METRO]),
        ({"include_domains": ["rail.example"]}, [NOTICE]),
        ({"exclude_domains": ["rail.example"]}, [OLD, METRO]),
        ({"query": "西安北站施工"}, ["xian-north"]),
    ],
)
def test_filters(arguments, pages):
    results = search({"query": "Hangzhou East"} | arguments)["results"]
    assert [result["url"].rpartition("/")[2] for result in results] == pages


def test_settings():
    [result] = search("luggage", max_results=1, topic="news", include_raw_content=True)["results"]
    assert result["published_date"] == "Mon, 02 Nov 2026 00:00:00 GMT"
    assert "bicycle" in result["raw_content"]
    assert "bicycle" not in result["content"]


def test_async():
    with serve(TavilyService()) as address:
        tool = TavilySearch(tavily_api_key=SAMPLE_KEY, api_base_url=address)
        assert asyncio.run(tool.ainvoke("luggage")) == tool.invoke("luggage")


def test_nothing_found():
    assert search("piano").startswith("No search results")


def test_errors_come_back_as_a_result():
    assert "401: Unauthorized" in str(search("luggage", key="other")["error"])
    assert "429" in str(search("luggage", TavilyService(quota=0))["error"])
    both = {"query": "luggage", "start_date": "2027-01-01", "time_range": "day"}
    assert "400: When time_range is set" in str(search(both)["error"])
    assert "400: Invalid date" in str(search({"query": "luggage", "end_date": "today"})["error"])


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ({"time_range": "w", "max_results": 20, "topic": None}, 200),
        ({"time_range": "decade"}, 400),
        ({"topic": "trains"}, 400),
        ({"search_depth": "deep"}, 400),
        ({"max_results": -1}, 400),
        ({"query": "q" * 1501}, 400),
        ({"include_domains": "rail.example"}, 400),
        ({"exclude_domains": ["rail.example"] * 151}, 400),
        ({"start_date": "20270301"}, 400),
        ({"start_date": "2027-03-02", "end_date": "2027-03-01"}, 400),
    ],
)
def test_settings_are_validated(settings, status):
    client = client_for(TavilyService(), headers={"Authorization": f"Bearer {SAMPLE_KEY}"})
    response = client.post("https://tavily.invalid/search", json={"query": "luggage"} | settings)
    assert response.status_code == status


def test_a_kept_server_answers_after_another_is_started():
    first, second = keep_serving(TavilyService()), keep_serving(TavilyService(quota=0))
    replies = [
        TavilySearch(tavily_api_key=SAMPLE_KEY, api_base_url=address).invoke("Hangzhou")
        for address in (first, second)
    ]
    assert replies[0]["results"] and "429" in str(replies[1]["error"])
